#include "raster/material_program.h"

#include "base/hash.h"
#include "gpu/texture.h"
#include "raster/faults.h"

// A material on its way into a program.
typedef struct Binder {
  const Painter *painter;
  const MaterialPass *pass;
  const StageMaterial *material;
  const Shader *shader;  // the material's, if the pass runs it
  unsigned roles;        // a bit for each map that the pass reads
  bool vertex_colors;
  NamedTexture textures[MAX_MATERIAL_TEXTURES];
  int texture_count;
  bool only_prepares;
} Binder;

#define SAMPLER_NAME(role, field, ...) [MAP_##role] = #field "_map_image",
static const char *const sampler_names[] = {MATERIAL_MAP_ROWS(SAMPLER_NAME)};

// Beside lighting, only a shadow map must know exactly where a surface is there.
static const Shader *shader_run(const MaterialPass *pass, const StageMaterial *material) {
  bool cuts = pass->use == USE_OUTLINE && pass->translucence == DRAWN_IF_MOSTLY_THERE &&
              shader_sets(material->shader, MATERIAL_OPACITY);
  return pass->use == USE_LIGHTING || cuts ? material->shader : NULL;
}

static const Uniform *sampler_numbered(const Shader *shader, int image) {
  const Uniform *uniform = &g_array_index(shader->uniforms, Uniform, 0);
  while (uniform->kind != TYPE_SAMPLER || uniform->image != image) uniform++;
  return uniform;
}

static unsigned roles_read(const MaterialPass *pass, const StageMaterial *material) {
  if (pass->use != USE_OUTLINE || shader_run(pass, material)) return material->map_roles;
  bool reads_alpha = material->has_cutouts || material->alpha == ALPHA_BLEND;
  return reads_alpha ? material->map_roles & (1U << MAP_DIFFUSE | 1U << MAP_OPACITY | 1U << MAP_HEIGHT) : 0;
}

static unsigned roles_where(const Binder *binder, size_t flag) {
  unsigned roles = 0;
  for (MapRole role = 0; binder->roles >> role; role++)
    if (binder->roles >> role & 1 && *(const bool *)((const char *)binder->material->maps[role] + flag))
      roles |= 1U << role;
  return roles;
}

static void define_surface(GString *defines, const Binder *binder) {
  const StageMaterial *m = binder->material;
  define_number(defines, "MAPS", (int)binder->roles);
  g_string_append(defines, "#define EACH_MAP(X)");
  for (MapRole role = 0; binder->roles >> role; role++)
    if (binder->roles >> role & 1) g_string_append_printf(defines, " X(%s, %d)", sampler_names[role], role);
  g_string_append_c(defines, '\n');
  define_number(defines, "COMPRESSED_MAPS", (int)roles_where(binder, offsetof(StageMap, compress)));
  define_number(defines, "PREMULTIPLIED_MAPS", (int)roles_where(binder, offsetof(StageMap, premultiplies)));
  define_flag(defines, "VERTEX_COLORS", binder->vertex_colors);
  define_number(defines, "ALPHA_MASKS", material_masks(m, binder->vertex_colors));
  define_flag(defines, "ALPHA_BLENDS", m->alpha == ALPHA_BLEND);
  define_flag(defines, "BLENDED", m->blends && binder->pass->translucence == DRAWN_BLENDED);
  define_flag(defines, "HALF_OPACITY_CUTS", m->blends && binder->pass->translucence == DRAWN_IF_MOSTLY_THERE);
  define_flag(defines, "SHARES_MATERIAL", binder->painter->materials->row_per_page);
  define_flag(defines, "ORTHOGRAPHIC", binder->painter->stage->viewpoint.orthographic);
}

static void define_shader(GString *defines, const Binder *binder) {
  const Shader *shader = binder->shader, *own = binder->material->shader;
  define_number(defines, "OWN_SHADER", shader != NULL);
  define_number(defines, "OWN_DERIVATIVES", shader && shader->needs_its_triangle);
  define_number(defines, "OWN_SURFACE", shader_has_surface(shader));
  define_number(defines, "OWN_SHADE", shader_has_shade(shader));
  define_number(defines, "OWN_AMBIENT", shader && shader->defines_ambient && !binder->painter->stage->is_indirect);
  define_flag(defines, "OWN_NORMAL", shader && shader->sets_normal);
  define_flag(defines, "OWN_OPACITY", shader_sets(own, MATERIAL_OPACITY));
  define_number(defines, "OBJECT_POSITIONS", own && own->reads_object_position);
}

static void define_shading(GString *defines, const Binder *binder) {
  const StageMaterial *m = binder->material;
  bool outline = binder->pass->use == USE_OUTLINE, lit = binder->pass->use == USE_LIGHTING;
  define_number(defines, "SHADING", outline ? SHADING_PBR : (int)m->shading);
  define_number(defines, "FEATURES", outline ? 0 : (int)m->features);
  define_number(defines, "INTERPOLATION",
                lit || m->interpolation == INTERPOLATION_FLAT ? (int)m->interpolation : INTERPOLATION_FRAGMENT);
  define_flag(defines, "MULTISCATTER", binder->painter->stage->settings->multiscatter);
  bool varies_specular = binder->roles & (1U << MAP_DIFFUSE | 1U << MAP_METALLIC) || binder->vertex_colors;
  define_flag(defines, "SPECULAR_FOLLOWS", varies_specular && m->specular_follows);
  define_flag(defines, "TANGENTS", m->needs_tangents);
  planes_define(defines, planes_of(m, binder->vertex_colors, binder->pass->needs));
  if (!lit) return;
  define_number(defines, "SURFEL_ROLES", (int)surfel_roles_of(m));
  define_flag(defines, "TRACED_GLASS", m->is_traced_glass);
  define_flag(defines, "TRACED_SUBSURFACE", m->has_traced_subsurface);
  define_flag(defines, "TRACED_SHEEN", m->has_traced_sheen);
  define_flag(defines, "CLUSTERED", binder->pass->clustered && material_takes_clusters(m));
  if (!binder->pass->refraction || !material_is_layered(m)) return;
  define_flag(defines, "REFRACTION_BLURS", binder->pass->refraction == REFRACTION_BLURRED);
  define_flag(defines, "REFRACTS_OWN_PIXEL", !refraction_looks_aside(binder->pass->refraction));
}

static void set_sampler(GLuint sampler, const StageMap *map, float max_anisotropy) {
  static const GLint wraps[] = {
      [WRAP_REPEAT] = GL_REPEAT, [WRAP_CLAMP] = GL_CLAMP_TO_EDGE, [WRAP_MIRROR] = GL_MIRRORED_REPEAT};
  static const GLint min_filters[] = {[MIN_NEAREST] = GL_NEAREST,
                                      [MIN_LINEAR] = GL_LINEAR,
                                      [MIN_NEAREST_MIPMAP_NEAREST] = GL_NEAREST_MIPMAP_NEAREST,
                                      [MIN_LINEAR_MIPMAP_NEAREST] = GL_LINEAR_MIPMAP_NEAREST,
                                      [MIN_NEAREST_MIPMAP_LINEAR] = GL_NEAREST_MIPMAP_LINEAR,
                                      [MIN_LINEAR_MIPMAP_LINEAR] = GL_LINEAR_MIPMAP_LINEAR};
  glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, wraps[map->wrap[0]]);
  glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, wraps[map->wrap[1]]);
  glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, min_filters[map->min_filter]);
  glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, map->filter == FILTER_NEAREST ? GL_NEAREST : GL_LINEAR);
  if (max_anisotropy > 1)
    glSamplerParameterf(sampler, GL_TEXTURE_MAX_ANISOTROPY_EXT, MIN(map->max_anisotropy, max_anisotropy));
}

static bool add_texture(Binder *binder, const char *name, const StageMap *map, Channel channel, Error *error) {
  Device *device = binder->painter->device;
  if (!device_fits_image(device, map->image, error)) return false;
  if (map->max_anisotropy > 1 && device->limits.anisotropy <= 1)
    return fail(error, "max_anisotropy needs anisotropic filtering, which this driver lacks");
  TextureForm form = {.is_color = map->is_color,
                      .decodes = binder->pass->stored_texels && map->is_color ? 0 : map->decodes,
                      .premultiplies = map->premultiplies,
                      .grey_as_alpha = map->grey_as_alpha,
                      .bottom_row_first = map->bottom_row_first};
  if (map->compress) form.compressed_channels = channel == CHANNEL_rgb ? 2 : 1;
  if (map->compress && channel != CHANNEL_rgb && !map->grey_as_alpha) form.first_channel = (int)channel;
  GLuint texture = gpu_texture(device->uploads, map->image, form, error),
         sampler = device->map_samplers[binder->texture_count];
  set_sampler(sampler, map, device->limits.anisotropy);
  binder->textures[binder->texture_count++] =
      (NamedTexture){.name = name, .kind = GL_TEXTURE_2D, .texture = texture, .sampler = sampler};
  return texture != 0;
}

static bool check_units(const Binder *binder, Error *error) {
  const StageMaterial *m = binder->material;
  int count = binder->pass->has_texels ? 0 : __builtin_popcount(binder->roles);
  int images = binder->shader ? binder->shader->image_count : 0;
  count += images;
  int room = MIN(binder->painter->device->limits.texture_units - binder->pass->inputs->texture_count,
                 MAX_MATERIAL_TEXTURES);
  if (count <= room) return true;
  fail(error,
       "the material has %d maps, and beside this scene's lights the driver has texture units for %d:", count,
       room);
  for (MapRole role = 0; role < MAP_ROLE_COUNT; role++)
    if (m->maps[role]) error_append(error, " %s", map_role_name(role));
  for (int i = 0; i < images; i++) error_append(error, " %s", sampler_numbered(binder->shader, i)->name);
  return false;
}

static bool gather_textures(Binder *binder, Error *error) {
  const StageMaterial *m = binder->material;
  if (!check_units(binder, error)) return false;
  for (MapRole role = 0; !binder->pass->has_texels && binder->roles >> role; role++) {
    if (!(binder->roles >> role & 1)) continue;
    bool is_normal = role == MAP_NORMAL || role == MAP_CLEARCOAT_NORMAL;
    Channel channel = map_role_channel(role) == CHANNEL_rgb && !is_normal ? CHANNEL_red : map_role_channel(role);
    if (!add_texture(binder, sampler_names[role], m->maps[role], channel, error)) return false;
  }
  for (int i = 0; binder->shader && i < binder->shader->image_count; i++)
    if (!add_texture(binder, sampler_numbered(binder->shader, i)->glsl_name, m->values.images[i], CHANNEL_red,
                     error))
      return false;
  return true;
}

static void set_map_transforms(const Binder *binder, const Program *program) {
  if (!binder->roles) return;
  float vectors[MAP_ROLE_COUNT][3][4] = {0};
  for (MapRole role = 0; binder->roles >> role; role++) {
    const StageMap *map = binder->material->maps[role];
    if (!map) continue;
    for (int i = 0; i < 2; i++) memcpy(vectors[role][i], map->uv_rows[i], sizeof map->uv_rows[i]);
    vectors[role][0][3] = (float)map->uv_set;
    memcpy(vectors[role][2], map->tangent_turn, sizeof map->tangent_turn);
  }
  glUniform4fv(program_uniform(program, "map_transforms"), 3 * MAP_ROLE_COUNT, &vectors[0][0][0]);
}

static void set_uniform(const Uniform *uniform, const Word *words, GLint place) {
  const PFNGLUNIFORM1FVPROC set_floats[] = {glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv};
  const PFNGLUNIFORM1IVPROC set_integers[] = {glUniform1iv, glUniform2iv, glUniform3iv, glUniform4iv};
  const PFNGLUNIFORM1UIVPROC set_unsigned[] = {glUniform1uiv, glUniform2uiv, glUniform3uiv, glUniform4uiv};
  const PFNGLUNIFORMMATRIX2FVPROC set_matrix[3][3] = {
      // by columns, then rows
      {glUniformMatrix2fv, glUniformMatrix2x3fv, glUniformMatrix2x4fv},
      {glUniformMatrix3x2fv, glUniformMatrix3fv, glUniformMatrix3x4fv},
      {glUniformMatrix4x2fv, glUniformMatrix4x3fv, glUniformMatrix4fv}};
  int last = uniform->components - 1;
  if (uniform->rows) return set_matrix[last - 1][uniform->rows - 2](place, 1, GL_FALSE, &words->f);
  if (uniform->kind == TYPE_FLOAT) set_floats[last](place, 1, &words->f);
  if (uniform->kind == TYPE_INT || uniform->kind == TYPE_BOOL) set_integers[last](place, 1, &words->i);
  if (uniform->kind == TYPE_UINT) set_unsigned[last](place, 1, &words->u);
}

// A matrix is set whole, with its first row.
static void set_own_uniforms(const StageMaterial *material, const Program *program) {
  const GArray *uniforms = material->shader->uniforms;
  for (guint i = 0; i < uniforms->len; i++) {
    const Uniform *uniform = &g_array_index(uniforms, Uniform, i);
    if (!uniform->row)
      set_uniform(uniform, material->values.globals + uniform->slot, program_uniform(program, uniform->glsl_name));
  }
  const OwnLobes *lobes = &material->own_lobes;
  glUniform1i(program_uniform(program, "own_highlight_is_diffuse"), lobes->is_all_diffuse);
  glUniform4f(program_uniform(program, "own_lobes"), lobes->alphas[0], lobes->alphas[1], lobes->follows,
              lobes->at_alpha);
}

static const Program *use_program(const Binder *binder, Error *error) {
  const MaterialPass *pass = binder->pass;
  const Shader *shader = binder->shader;
  bool is_lit = pass->use == USE_LIGHTING;
  g_autoptr(GString) defines = g_string_new(pass->inputs->defines->str);
  g_autofree char *built_in =
      g_strconcat("shading/", shading_names[is_lit ? binder->material->shading : SHADING_UNLIT], ".glsl", NULL);
  define_surface(defines, binder);
  define_shading(defines, binder);
  define_shader(defines, binder);
  Recipe recipe = {.vertex = pass->vertex,
                   .fragment = pass->fragment,
                   .defines = defines->str,
                   .version = shader ? shader->text_hash : 0};
  GlslSwap *swap = recipe.swaps;
  *swap++ = (GlslSwap){"shading/chosen.glsl", shader ? "own/on_gpu.glsl" : built_in};
  if (shader) *swap++ = (GlslSwap){"own/file.glsl", shader->path};
  if (shader) *swap++ = (GlslSwap){"shading/built_in.glsl", shader_has_shade(shader) ? "surface.glsl" : built_in};
  if (shader && !is_lit) *swap++ = (GlslSwap){"light/environment.glsl", "own/no_environment.glsl"};
  *swap = fault_swap(binder->painter->stage->settings);
  if (binder->only_prepares) programs_prepare(binder->painter->device->programs, &recipe);
  return binder->only_prepares ? NULL : programs_use(binder->painter->device->programs, &recipe, error);
}

static Binder binder_of(const Painter *painter, const MaterialPass *pass, guint material, bool vertex_colors) {
  const StageMaterial *own = &painter->stage->materials[material];
  return (Binder){.painter = painter,
                  .pass = pass,
                  .material = own,
                  .shader = shader_run(pass, own),
                  .roles = roles_read(pass, own),
                  .vertex_colors = vertex_colors};
}

void material_prepare(const Painter *painter, const MaterialPass *pass, guint material, bool vertex_colors) {
  Binder binder = binder_of(painter, pass, material, vertex_colors);
  binder.only_prepares = true;
  use_program(&binder, NULL);
}

static bool bind_program(Binder *binder, BoundMaterial *bound, Error *error) {
  const MaterialPass *pass = binder->pass;
  const Program *program = gather_textures(binder, error) ? use_program(binder, error) : NULL;
  if (!program) return error_at(error, binder->material->file, binder->material->line);
  program_bind_textures(program, pass->inputs->textures, pass->inputs->texture_count);
  program_bind_textures(program, binder->textures, binder->texture_count);
  set_map_transforms(binder, program);
  bound->placed = binder->material->shader && binder->material->shader->reads_object_position ? program : NULL;
  if (binder->shader) set_own_uniforms(binder->material, program);
  if (pass->set_uniforms) pass->set_uniforms(program, pass->user);
  return true;
}

bool material_bind(const Painter *painter, const MaterialPass *pass, guint material, bool vertex_colors,
                   BoundMaterial *bound, Error *error) {
  material_table_bind_page(painter->materials, material);
  uint64_t kind = hash_word(painter->materials->entries[material].kind, vertex_colors);
  if (bound->is_bound && bound->kind == kind) return true;
  Binder binder = binder_of(painter, pass, material, vertex_colors);
  *bound = (BoundMaterial){.kind = kind};
  return bound->is_bound = bind_program(&binder, bound, error);
}

void material_place(const BoundMaterial *bound, const StageObject *object) {
  if (!bound->placed) return;
  glUniform3fv(program_uniform(bound->placed, "own_space_scale"), 1, object->own_scale);
  glUniform3fv(program_uniform(bound->placed, "own_space_origin"), 1, object->own_origin);
}
