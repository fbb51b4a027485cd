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

static void uniform_numbers_of(const Material *material, const Uniform *uniform, double numbers[4]) {
  Error stale;  // a value left from another shader gives way to the initial one
  if (!uniform_numbers(uniform, material->uniforms ? value_get(&material->uniforms->root, uniform->name) : NULL,
                       numbers, &stale))
    uniform_numbers(uniform, NULL, numbers, &stale);
}

static uint64_t kind_of(const Look *look) {
  const Material *m = look->material;
  int switches[] = {look->shading, look->interpolation, look->blended,
                    m->alpha,      m->double_sided,     specular_follows(m)};
  uint64_t kind = hash_bytes(m->shader ? m->shader->text_hash : 0, switches, sizeof switches);
  for (MapRole role = 0; role < MAP_ROLE_COUNT; role++)
    kind = hash_word(kind, m->maps[role] ? map_fingerprint(m->maps[role]) : 0);
  for (guint i = 0; m->shader && i < m->shader->uniforms->len; i++) {
    double numbers[4];
    uniform_numbers_of(m, &g_array_index(m->shader->uniforms, Uniform, i), numbers);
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

// Pages start at multiples of this, which suits every driver's alignment.
static size_t page_bytes(const Frame *frame) { return (size_t)frame->renderer->context->limits.block_bytes; }

static int rows_per_page(const Frame *frame) { return (int)(page_bytes(frame) / sizeof(MaterialRow)); }

int look_page(const Frame *frame, const Look *look) { return look->row / rows_per_page(frame); }

int look_row_on_page(const Frame *frame, const Look *look) { return look->row % rows_per_page(frame); }

typedef struct Table {
  GByteArray *pages;
  GHashTable *rows;  // from a row's fingerprint to its number, plus one
} Table;

static void add_row(const Frame *frame, Table *table, Look *look) {
  MaterialRow row = row_of(look->material);
  void *key = GSIZE_TO_POINTER(hash_bytes(0, &row, sizeof row));
  look->row = GPOINTER_TO_INT(g_hash_table_lookup(table->rows, key)) - 1;
  if (look->row >= 0) return;
  look->row = (int)g_hash_table_size(table->rows);
  g_hash_table_insert(table->rows, key, GINT_TO_POINTER(look->row + 1));
  static const guint8 padding = 0;
  while (table->pages->len < (size_t)look_page(frame, look) * page_bytes(frame))
    g_byte_array_append(table->pages, &padding, 1);
  g_byte_array_append(table->pages, (const guint8 *)&row, sizeof row);
}

void looks_gather(Frame *frame) {
  const Layout *layout = frame_layout(frame);
  g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) rows = g_hash_table_new(NULL, NULL);
  g_autoptr(GByteArray) pages = g_byte_array_new();
  frame->looks = g_array_new(false, false, sizeof(Look));
  frame->look_of_object = g_new(guint, layout->objects->len);
  for (guint i = 0; i < layout->objects->len; i++) {
    const Material *material = layout_object(layout, i)->material;
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(known, material));
    if (!number) {
      Look look = look_of(frame, material);
      add_row(frame, &(Table){pages, rows}, &look);
      number = g_array_append_val(frame->looks, look)->len;
      g_hash_table_insert(known, (void *)material, GUINT_TO_POINTER(number));
    }
    frame->look_of_object[i] = number - 1;
  }
  frame->draws_by_material = g_hash_table_size(rows) <= MOST_SEPARATE_MATERIALS && frame->settings->object_culling;
  buffer_fill(&frame->renderer->materials, pages->data, pages->len,
              (pages->len / page_bytes(frame) + 1) * page_bytes(frame));
}

Look look_alone(Frame *frame, const Material *material) {
  MaterialRow row = row_of(material);
  buffer_fill(&frame->renderer->materials, &row, sizeof row, page_bytes(frame));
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
  define_flag(defines, "VERTEX_COLORS", use->vertex_colors);
  define_flag(defines, "ALPHA_MASKS", material_has_cutouts(m));
  define_flag(defines, "ALPHA_BLENDS", m->alpha == ALPHA_BLEND);
  define_flag(defines, "BLENDED", look->blended && (use->for_shadow || frame_shows_light(frame)));
  define_flag(defines, "SHARES_MATERIAL", frame->draws_by_material);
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
    uniform_numbers_of(material, uniform, numbers);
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
  look_bind_row(frame, look, program);
  return program;
}

void look_bind_row(const Frame *frame, const Look *look, GLuint program) {
  GLintptr size = (GLintptr)page_bytes(frame);
  glBindBufferRange(GL_UNIFORM_BUFFER, BLOCK_MATERIALS, frame->renderer->materials.name,
                    look_page(frame, look) * size, size);
  if (frame->draws_by_material)
    glUniform1i(glGetUniformLocation(program, "shared_material_row"), look_row_on_page(frame, look));
}
