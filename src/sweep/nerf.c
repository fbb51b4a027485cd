// --export nerf: transforms.json. Nerfstudio's camera space is ours: X right, Y up, and looking along -Z.
#include "base/file.h"
#include "base/value_text.h"
#include "sweep/sweep.h"

static const Output *color_output(const Plan *plan) {
  for (guint i = 0; i < plan->outputs->len; i++)
    if (g_str_has_prefix(plan_output(plan, i)->name, "color.") && !plan_output(plan, i)->is_linear)
      return plan_output(plan, i);
  return NULL;
}

static bool fail_on_projection(Error *error) {
  return fail(error, "--export nerf needs a perspective camera, and this one has an ortho_height");
}

bool sweep_check_nerf(const Sweep *sweep, Error *error) {
  if (!color_output(&sweep->plan)) return fail(error, "--export nerf needs color.png or color.jpg in --save");
  return sweep->session->scene->camera->ortho_height == 0 || fail_on_projection(error);
}

static void put_if_present(Arena *arena, Value *table, const char *key, const Value *member) {
  if (member) value_put(arena, table, key, *member);
}

static Value lens_of(const Value *camera, Arena *arena) {
  const Value *intrinsics = value_get(camera, "intrinsics");
  Value lens = value_table();
  put_if_present(arena, &lens, "fl_x", value_get(intrinsics, "fx"));
  put_if_present(arena, &lens, "fl_y", value_get(intrinsics, "fy"));
  put_if_present(arena, &lens, "cx", value_get(intrinsics, "cx"));
  put_if_present(arena, &lens, "cy", value_get(intrinsics, "cy"));
  put_if_present(arena, &lens, "w", value_get(camera, "width"));
  put_if_present(arena, &lens, "h", value_get(camera, "height"));
  return lens;
}

static void write_member(FILE *out, const char *before, const Value *value) {
  g_autofree char *text = value_to_text(value, NOTATION_JSON);
  fprintf(out, "%s%s", before, text);
}

// Every frame has its lens. Nerfstudio lets one at the top override them, so that is written only if all agree.
bool sweep_write_nerf(const Sweep *sweep, Error *error) {
  g_autofree char *path = sweep_path(sweep, SWEEP_NERF_FILE);
  g_autoptr(Document) first_lens = NULL;
  g_auto(Draft) draft = {0};
  bool one_lens = true;
  if (!sweep_check_nerf(sweep, error) || !draft_begin(&draft, path, error)) return false;
  fputs("{\n\"frames\": [", draft.stream);
  for (long index = 0; index < sweep->plan.cells; index++) {
    g_auto(Arena) arena = {0};
    Value cell = sweep_manifest_cell(sweep, index, &arena), perspective = value_string("perspective");
    const Value *camera = value_get(&cell, "camera"), *projection = value_get(camera, "projection"),
                *file = value_get(value_get(&cell, "files"), color_output(&sweep->plan)->name);
    if (!file || !projection) continue;
    if (!value_equal(projection, &perspective)) return fail_on_projection(error);
    Value frame = lens_of(camera, &arena);
    const char *before = first_lens ? ",\n" : "\n";
    if (!first_lens) first_lens = document_new(&frame);
    one_lens &= value_equal(&frame, &first_lens->root);
    value_put(&arena, &frame, "file_path", *file);
    put_if_present(&arena, &frame, "transform_matrix", value_get(camera, "camera_to_world"));
    write_member(draft.stream, before, &frame);
  }
  fputs("\n],\n", draft.stream);
  for (size_t i = 0; first_lens && one_lens && i < first_lens->root.count; i++) {
    fprintf(draft.stream, "\"%s\"", first_lens->root.items[i].key);
    write_member(draft.stream, ": ", &first_lens->root.items[i]);
    fputs(",\n", draft.stream);
  }
  fputs("\"camera_model\": \"OPENCV\", \"k1\": 0, \"k2\": 0, \"p1\": 0, \"p2\": 0\n}\n", draft.stream);
  return draft_commit(&draft, error);
}
