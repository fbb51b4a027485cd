#include "render/looks.h"

#include <string.h>

#include "base/hash.h"
#include "render/faults.h"
#include "render/map_binding.h"

enum { MOST_SEPARATE_MATERIALS = 256 };

static MaterialRow row_of(const Material *m) {
  MaterialRow row = {.metallic = (float)m->metallic,
                     .roughness = (float)m->roughness,
                     .shininess = (float)m->shininess,
                     .opacity = (float)m->opacity,
                     .alpha_cutoff = (float)m->alpha_cutoff,
                     .height_scale = (float)m->height_scale,
                     .occlusion_strength = (float)m->occlusion_strength};
  v3_store(m->base_color, row.base_color);
  v3_store(m->emission, row.emission);
  v3_store(m->diffuse, row.diffuse);
  v3_store(m->specular, row.specular);
  v3_store(m->ambient, row.ambient);
  for (int i = 0; i < 2; i++) {
    row.uv_scale[i] = (float)m->uv_scale[i];
    row.uv_offset[i] = (float)m->uv_offset[i];
    row.normal_tilt[i] = (float)(i == 1 && m->normal_flip_y ? -m->normal_strength : m->normal_strength);
  }
  return row;
}

// An unset specular follows the colour and metalness of each texel, not only the material's factors.
static bool specular_follows(const Material *m) {
  return !thing_has(&m->thing, MATERIAL_SPECULAR) && !m->maps[MAP_SPECULAR] && (m->metallic > 0);
}

static uint64_t kind_of(const Look *look) {
  const Material *m = look->material;
  int switches[] = {look->shading,   look->interpolation, look->blended,  m->alpha,
                    m->double_sided, specular_follows(m), m->opacity == 0};
  uint64_t kind = hash_bytes(m->shader ? m->shader->text_hash : 0, switches, sizeof switches);
  for (MapRole role = 0; role < MAP_ROLE_COUNT; role++)
    kind = hash_word(kind, m->maps[role] ? map_fingerprint(m->maps[role]) : 0);
  for (guint i = 0; m->shader && i < m->shader->uniforms->len; i++) {
    double numbers[4];
    uniform_numbers_in(&g_array_index(m->shader->uniforms, Uniform, i), m->uniforms, numbers);
    kind = hash_bytes(kind, numbers, sizeof numbers);
  }
  return kind;
}

static Look look_of(const Frame *frame, const Material *material) {
  const Settings *settings = frame->settings;
  Look look = {material, (Shading)material->shading, (Interpolation)material->interpolation,
               material_blends(material)};
  bool lit = material->shading != SHADING_UNLIT;
  if (lit && thing_has(&settings->thing, SETTINGS_SHADING)) look.shading = (Shading)settings->shading;
  if (lit && thing_has(&settings->thing, SETTINGS_INTERPOLATION))
    look.interpolation = (Interpolation)settings->interpolation;
  look.kind = kind_of(&look);
  return look;
}

static size_t block_bytes(const Frame *frame) { return (size_t)frame->renderer->context->limits.block_bytes; }

// Either is a multiple of every driver's alignment.
static size_t page_stride(const Frame *frame) { return frame->draws_by_material ? 256 : block_bytes(frame); }

static int rows_per_page(const Frame *frame) {
  return frame->draws_by_material ? 1 : (int)(block_bytes(frame) / sizeof(MaterialRow));
}

int look_page(const Frame *frame, const Look *look) { return look->row / rows_per_page(frame); }

int look_row_on_page(const Frame *frame, const Look *look) { return look->row % rows_per_page(frame); }

// `numbers` leads from a row's fingerprint to its number, plus one.
static void add_row(GArray *rows, GHashTable *numbers, Look *look) {
  MaterialRow row = row_of(look->material);
  uint64_t values = hash_bytes(0, &row, sizeof row);
  void *key = GSIZE_TO_POINTER(values);
  if (!g_hash_table_contains(numbers, key))
    g_hash_table_insert(numbers, key, GUINT_TO_POINTER(g_array_append_val(rows, row)->len));
  look->row = GPOINTER_TO_INT(g_hash_table_lookup(numbers, key)) - 1;
  look->fingerprint = hash_word(look->kind, values);
}

static void upload_table(const Frame *frame, const GArray *rows) {
  size_t per_page = (size_t)rows_per_page(frame), last_page = rows->len / per_page * page_stride(frame);
  size_t size = last_page + rows->len % per_page * sizeof(MaterialRow);
  g_autofree char *pages = g_malloc0(size + 1);
  for (size_t i = 0; i < rows->len; i++)
    memcpy(pages + i / per_page * page_stride(frame) + i % per_page * sizeof(MaterialRow),
           &g_array_index(rows, MaterialRow, i), sizeof(MaterialRow));
  buffer_fill(&frame->renderer->materials, pages, size, last_page + block_bytes(frame));
}

void looks_gather(Frame *frame) {
  const Layout *layout = frame_layout(frame);
  g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) row_numbers = g_hash_table_new(NULL, NULL);
  g_autoptr(GArray) rows = g_array_new(false, false, sizeof(MaterialRow));
  frame->looks = g_array_new(false, false, sizeof(Look));
  frame->look_of_object = g_new(guint, layout->objects->len);
  for (guint i = 0; i < layout->objects->len; i++) {
    const Material *material = layout_object(layout, i)->material;
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(known, material));
    if (!number) {
      Look look = look_of(frame, material);
      add_row(rows, row_numbers, &look);
      number = g_array_append_val(frame->looks, look)->len;
      g_hash_table_insert(known, (void *)material, GUINT_TO_POINTER(number));
    }
    frame->look_of_object[i] = number - 1;
  }
  frame->draws_by_material = rows->len <= MOST_SEPARATE_MATERIALS && frame->settings->object_culling;
  upload_table(frame, rows);
}

Look look_alone(Frame *frame, const Material *material) {
  MaterialRow row = row_of(material);
  buffer_fill(&frame->renderer->materials, &row, sizeof row, block_bytes(frame));
  return look_of(frame, material);
}

bool look_needs_tangents(const Look *look) {
  const Material *m = look->material;
  return m->maps[MAP_NORMAL] || m->maps[MAP_HEIGHT] || m->shader;
}

bool look_lets_light_through(const Look *look) { return look->blended || material_has_cutouts(look->material); }

static unsigned maps_used(const Look *look, const LookUse *use) {
  unsigned maps = 0;
  for (MapRole role = 0; role < MAP_ROLE_COUNT; role++) maps |= look->material->maps[role] ? 1U << role : 0;
  return !use->for_shadow ? maps : look_lets_light_through(look) ? maps & 1U << MAP_DIFFUSE : 0;
}

static void define_surface(GString *defines, const Frame *frame, const Look *look, const LookUse *use) {
  const Material *m = look->material;
  unsigned maps = maps_used(look, use);
  define_number(defines, "MAPS", (int)maps);
  define_flag(defines, "MAPS_TRANSFORMED", maps_are_transformed(m, maps));
  define_flag(defines, "NORMAL_MAP_LACKS_Z", maps & 1U << MAP_NORMAL && m->maps[MAP_NORMAL]->compress);
  define_flag(defines, "SPECULAR_FOLLOWS", (maps || use->vertex_colors) && specular_follows(m));
  define_flag(defines, "DIFFUSE_MAP_PREMULTIPLIED",
              maps & 1U << MAP_DIFFUSE && map_is_premultiplied(m, MAP_DIFFUSE));
  define_flag(defines, "VERTEX_COLORS", use->vertex_colors);
  define_flag(defines, "ALPHA_MASKS", material_has_cutouts(m));
  define_flag(defines, "ALPHA_BLENDS", m->alpha == ALPHA_BLEND);
  define_flag(defines, "BLENDED", look->blended && (use->for_shadow || frame_shows_light(frame)));
  define_flag(defines, "SHARES_MATERIAL", frame->draws_by_material);
  define_flag(defines, "ORTHOGRAPHIC", frame->viewpoint.orthographic && !use->for_shadow);
}

static void define_shading(GString *defines, const Frame *frame, const Look *look, const LookUse *use) {
  const Shader *shader = look->material->shader;
  g_string_append(defines, frame->defines->str);
  define_name(defines, "VIEW", "view_", use->view);
  define_number(defines, "SHADING", look->shading);
  define_number(defines, "INTERPOLATION", look->interpolation);
  define_number(defines, "OWN_AMBIENT", shader && shader->defines_ambient);
  define_flag(defines, "SHOWS_BASE_COLOR", look->shading == SHADING_UNLIT && !shader);
  define_flag(defines, "TANGENTS", look_needs_tangents(look));
  // Clusters belong to pixels, and the other interpolations light other points.
  define_flag(defines, "CLUSTERED", frame->clustered && look->interpolation == INTERPOLATION_FRAGMENT);
}

static void set_uniforms(const Material *material, GLuint program) {
  for (guint i = 0; material->shader && i < material->shader->uniforms->len; i++) {
    const Uniform *uniform = &g_array_index(material->shader->uniforms, Uniform, i);
    double numbers[4];
    uniform_numbers_in(uniform, material->uniforms, numbers);
    GLint place = glGetUniformLocation(program, uniform->name);
    if (uniform->kind == UNIFORM_FLOAT) {
      const PFNGLUNIFORM1FVPROC setters[] = {glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv};
      setters[uniform->components - 1](
          place, 1, (float[]){(float)numbers[0], (float)numbers[1], (float)numbers[2], (float)numbers[3]});
    } else {
      const PFNGLUNIFORM1IVPROC setters[] = {glUniform1iv, glUniform2iv, glUniform3iv, glUniform4iv};
      setters[uniform->components - 1](place, 1,
                                       (int[]){(int)numbers[0], (int)numbers[1], (int)numbers[2], (int)numbers[3]});
    }
  }
}

GLuint look_bind(const Frame *frame, const Look *look, const LookUse *use, Error *error) {
  const Shader *shader = use->for_shadow ? NULL : look->material->shader;
  g_autoptr(GString) defines = g_string_sized_new(1024);
  g_autofree char *built_in = g_strconcat("shading/", shading_names[look->shading], ".glsl", NULL);
  define_surface(defines, frame, look, use);
  Recipe recipe = {use->vertex, use->fragment, .version = shader ? shader->text_hash : 0};
  if (!use->for_shadow) {
    define_shading(defines, frame, look, use);
    recipe.swaps[0] = (GlslSwap){"shading/chosen.glsl", shader ? shader->path : built_in};
  }
  if (!use->for_shadow || maps_used(look, use))
    recipe.swaps[use->for_shadow ? 0 : 1] = fault_swap(frame->settings, false);
  recipe.defines = defines->str;
  GLuint program = programs_use(frame->renderer->programs, &recipe, error);
  if (!program || !maps_bind(frame, look->material, maps_used(look, use), use->stored_texels, program, error))
    return 0;
  if (shader) set_uniforms(look->material, program);
  look_bind_row(frame, look);
  return program;
}

void look_bind_row(const Frame *frame, const Look *look) {
  GLintptr start = look_page(frame, look) * (GLintptr)page_stride(frame);
  glBindBufferRange(GL_UNIFORM_BUFFER, BLOCK_MATERIALS, frame->renderer->materials.name, start,
                    (GLsizeiptr)block_bytes(frame));
}
