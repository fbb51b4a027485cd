// Save to file: a material's edits go into its file, and stop being edits.
#include "base/file.h"
#include "base/json5.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/value_text.h"
#include "import/material_save.h"
#include "import/presets.h"
#include "viewer/engine_state.h"

// A file names others from its own folder.
static void make_paths_relative(Value *value, const char *file, Arena *arena) {
  g_autofree char *absolute = g_canonicalize_filename(file, NULL);
  g_autofree char *folder = g_path_get_dirname(absolute);
  Value *path = value->kind == VALUE_TABLE ? (Value *)value_get(value, "file") : value;
  if (!path || path->kind != VALUE_STRING) return;
  g_autoptr(GString) relative = g_string_new("");
  for (; folder[0] && !path_is_within(path->string, folder); g_string_append(relative, "../"))
    *strrchr(folder, '/') = '\0';
  if (strlen(folder) > 1)
    *path = value_keyed(path->key, value_string(arena_string(
                                       arena, g_string_append(relative, path->string + strlen(folder) + 1)->str)));
}

static void put_field(const Material *material, int row, const char *file, Arena *arena, Value *changes) {
  const Field *field = &material_type.fields[row];
  Value value = thing_get(&material->thing, field, arena);
  value = value_copy(arena, &value);
  if (field->type->names_files) make_paths_relative(&value, file, arena);
  if (!value_get(changes, field->name)) value_put(arena, changes, field->name, value);
}

// The edited fields; and, so that the picture stays as it is, a twin or a shading that followed from them and is in
// use.
static Value gather_changes(const Engine *engine, const Material *material, const char *file, Arena *arena,
                            GPtrArray *pin_names) {
  Value changes = value_table(), uniforms = value_table();
  bool physical = shading_is_physical((Shading)material->shading) || material->shading == SHADING_UNLIT;
  for (guint i = 0; i < engine->edits->len; i++) {
    const Pin *pin = engine->edits->pdata[i];
    const char *detail = NULL;
    const Field *field = pin_field(pin->name, &material->thing, &detail);
    if (!field) continue;
    int row = (int)(field - material_type.fields);
    g_ptr_array_add(pin_names, g_strdup(pin->name));
    if (row == MATERIAL_UNIFORMS && detail[0])
      value_put(arena, &uniforms, arena_string(arena, detail), value_from_option(arena, pin->text));
    if (row != MATERIAL_UNIFORMS) put_field(material, row, file, arena, &changes);
    if (row == MATERIAL_DIFFUSE || row == MATERIAL_BASE_COLOR)
      put_field(material, physical ? MATERIAL_BASE_COLOR : MATERIAL_DIFFUSE, file, arena, &changes);
    if (row == MATERIAL_SHININESS || row == MATERIAL_ROUGHNESS)
      put_field(material, physical ? MATERIAL_ROUGHNESS : MATERIAL_SHININESS, file, arena, &changes);
    if (row == MATERIAL_METALLIC && material->has_physical_twin)
      put_field(material, MATERIAL_SHADING, file, arena, &changes);
  }
  if (!thing_has(&material->thing, MATERIAL_SHADING) && (int)shading_inferred(material->given) != material->shading)
    put_field(material, MATERIAL_SHADING, file, arena, &changes);
  if (uniforms.count) value_put(arena, &changes, "uniforms", uniforms);
  return changes;
}

// In materials/ beside the script, where the lookup of its name finds it before the preset.
static char *local_copy_path(const Engine *engine, const Material *material) {
  g_autofree char *name = g_path_get_basename(material->path);
  g_autofree char *relative = g_build_filename("materials", name, NULL);
  return path_beside(engine_scene(engine)->script, relative);
}

static void say_outcome(Engine *engine, const Value *changes, const char *path) {
  g_auto(Arena) arena = {0};
  const Material *material = engine_selected_material(engine);
  for (const Value *change = changes->items; material && change < changes->items + changes->count; change++) {
    const Field *field = type_find_field(&material_type, change->key);
    Value now = thing_get(&material->thing, field, &arena);
    if (field->type->holds == HOLDS_RESOURCE || value_equal(&now, change)) continue;
    engine_notice(engine, "Saved %s, but the script or --set gives %s another value.", path, change->key);
    return;
  }
  engine_notice(engine, "Saved %s", path);
}

static bool save(Engine *engine, const Material *material, bool as_local_copy, Error *error) {
  if (!material || !material->path)
    return fail(error, "Select a material that came from a file; Copy as Lua carries other edits.");
  if (!as_local_copy && preset_is_installed(material->path))
    return fail(error, "This preset belongs to the installation; save a local copy instead.");
  g_autofree char *from = g_strdup(material->path);
  g_autofree char *to = as_local_copy ? local_copy_path(engine, material) : g_strdup(from);
  if (as_local_copy && file_stamp(to)) return fail(error, "'%s' exists already.", to);
  g_auto(Arena) arena = {0};
  g_autoptr(GPtrArray) pin_names = g_ptr_array_new_with_free_func(g_free);
  Value changes = gather_changes(engine, material, to, &arena, pin_names);
  if (!changes.count && !as_local_copy) return fail(error, "This material has no unsaved edits.");
  const Document *baseline = as_local_copy ? NULL : g_hash_table_lookup(engine->baselines, from);
  bool saved = material_file_save(from, to, &changes, baseline ? &baseline->root : NULL, error);
  Error unreadable;
  Document *seen = json5_read_file(from, LIMIT_MATERIAL_BYTES, &unreadable);
  if (seen) g_hash_table_insert(engine->baselines, g_strdup(from), seen);
  if (!saved) return false;
  for (guint i = 0; i < pin_names->len; i++) pins_remove(engine->edits, pin_names->pdata[i]);
  if (as_local_copy && engine->session->subject.kind == SUBJECT_MATERIAL) {
    g_free(engine->session->subject.path);
    engine->session->subject.path = g_strdup(to);
  }
  engine->gesture = 0;
  engine->needs_load = true;
  engine_load(engine);
  say_outcome(engine, &changes, to);
  return true;
}

void edits_save_material(Engine *engine, bool as_local_copy) {
  Error error;
  if (!save(engine, engine_selected_material(engine), as_local_copy, &error)) engine_notice_error(engine, &error);
}
