#include "render/map_binding.h"

#include "base/hash.h"
#include "render/faults.h"

uint64_t map_fingerprint(const Map *map) {
  double all[] = {map->wrap,     map->wrap_v,    map->filter,    map->max_anisotropy, map->compress, map->scale[0],
                  map->scale[1], map->offset[0], map->offset[1], map->rotation,       map->uv_set};
  return hash_bytes(map->file->resource.serial, all, sizeof all);
}

bool maps_are_transformed(const Material *material, unsigned roles) {
  for (MapRole role = 0; role < MAP_ROLE_COUNT; role++) {
    const Map *map = roles & 1U << role ? material->maps[role] : NULL;
    if (map && (map->scale[0] != 1 || map->scale[1] != 1 || map->offset[0] != 0 || map->offset[1] != 0 ||
                map->rotation != 0 || map->uv_set))
      return true;
  }
  return false;
}

static void set_transforms(const Material *material, unsigned roles, GLuint program) {
  float rows[MAP_ROLE_COUNT][2][4] = {0};
  for (MapRole role = 0; role < MAP_ROLE_COUNT; role++) {
    if (!(roles & 1U << role)) continue;
    const Map *map = material->maps[role];
    double c = cos(radians(map->rotation)), s = sin(radians(map->rotation));
    v3_store(v3(c * map->scale[0], -s * map->scale[1], map->offset[0]), rows[role][0]);
    v3_store(v3(s * map->scale[0], c * map->scale[1], map->offset[1]), rows[role][1]);
    rows[role][0][3] = (float)map->uv_set;
    if (role != MAP_NORMAL) continue;
    double u = copysign(1, map->scale[0]), v = copysign(1, map->scale[1]);
    glUniformMatrix2fv(glGetUniformLocation(program, "normal_map_turn"), 1, GL_TRUE,
                       (float[]){(float)(u * c), (float)(u * s), (float)(-v * s), (float)(v * c)});
  }
  glUniform4fv(glGetUniformLocation(program, "map_uv_rows"), 2 * MAP_ROLE_COUNT, &rows[0][0][0]);
}

static void set_sampler(GLuint sampler, const Map *map, float most_anisotropy) {
  static const GLint wraps[] = {GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
  static const GLint filters[] = {GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR, GL_NEAREST};
  glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, wraps[map->wrap]);
  glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, wraps[map->wrap_v]);
  glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, filters[map->filter]);
  glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, map->filter == FILTER_NEAREST ? GL_NEAREST : GL_LINEAR);
  if (most_anisotropy > 1)
    glSamplerParameterf(sampler, GL_TEXTURE_MAX_ANISOTROPY_EXT, MIN((float)map->max_anisotropy, most_anisotropy));
}

bool image_fits_driver(const Frame *frame, const Image *image, Error *error) {
  int side = frame->renderer->context->limits.texture_side;
  return MAX(image->width, image->height) <= side ||
         fail(error, "'%s' is larger than this driver's limit of %d pixels a side",
              image->source ? image->source : "a texture", side);
}

bool maps_bind(const Frame *frame, const Material *material, unsigned roles, bool stored_texels, GLuint program,
               Error *error) {
  Renderer *renderer = frame->renderer;
  float most_anisotropy = renderer->context->limits.anisotropy;
  for (MapRole role = 0; role < MAP_ROLE_COUNT; role++) {
    if (!(roles & 1U << role)) continue;
    const Map *map = material->maps[role];
    if (!image_fits_driver(frame, map->file, error)) return false;
    if (map->max_anisotropy > 1 && most_anisotropy <= 1)
      return fail(error, "max_anisotropy needs anisotropic filtering, which this driver lacks");
    TextureForm form = {.decodes =
                            stored_texels && map_role_is_color(role) ? 0 : map_decodes(frame->settings, role)};
    form.premultiplies = map_is_premultiplied(material, role);
    if (map->compress) form.compressed_channels = role == MAP_NORMAL ? 2 : 1;
    if (map->compress) form.first_channel = role == MAP_ROUGHNESS ? 1 : role == MAP_METALLIC ? 2 : 0;
    glActiveTexture(GL_TEXTURE0 + role);
    copy_of_image(renderer->copies, map->file, form);
    set_sampler(renderer->map_samplers[role], map, most_anisotropy);
    glBindSampler(role, renderer->map_samplers[role]);
  }
  if (maps_are_transformed(material, roles)) set_transforms(material, roles, program);
  return true;
}
