#include "check/check.h"

#include "base/value_text.h"

enum { MAX_OF_A_CODE = 5 };

void check_report(Check *check, const char *code, const Thing *about, const char *format, ...) {
  int alike = 0, line = about->line ? about->line : 1;
  for (const Value *finding = check->findings.items; finding < check->findings.items + check->findings.count;
       finding++) {
    if (!g_str_equal(value_get(finding, "code")->string, code)) continue;
    Value file = value_string(about->file);
    bool is_of_this_line =
        value_get(finding, "line")->number == line && value_equal(value_get(finding, "file"), &file);
    if (++alike == MAX_OF_A_CODE || is_of_this_line) return;
  }
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  Value finding = value_table();
  value_put(&check->arena, &finding, "code", value_string(code));
  value_put(&check->arena, &finding, "file", value_string(about->file));
  value_put(&check->arena, &finding, "line", value_number(line));
  value_put(&check->arena, &finding, "message", value_string(arena_string(&check->arena, message)));
  value_push(&check->arena, &check->findings, finding);
}

bool check_has(const Check *check, const char *code) {
  for (size_t i = 0; i < check->findings.count; i++)
    if (g_str_equal(value_get(&check->findings.items[i], "code")->string, code)) return true;
  return false;
}

const char *check_name(Check *check, const Thing *thing) {
  const char *name = thing_name(thing);
  g_autofree char *text = name ? g_strdup_printf("the %s '%s'", thing->type->name, name)
                               : g_strconcat("this ", thing->type->name, NULL);
  return arena_string(&check->arena, text);
}

const char *check_point(Check *check, Vec3 point, double scale) {
  point = v3_round(point, scale / 100);
  g_autofree char *text = g_strdup_printf("{ %.15g, %.15g, %.15g }", point.x, point.y, point.z);
  return arena_string(&check->arena, text);
}

const Thing *check_ambient_source(const Check *check) {
  if (check_is_traced(check)) return NULL;
  if (v3_largest(check->scene->settings->ambient) > 0) return &check->scene->settings->thing;
  for (guint i = 0; i < check->layout.lights->len; i++)
    if (v3_largest(layout_light(&check->layout, i)->light->ambient) > 0)
      return &layout_light(&check->layout, i)->light->node.thing;
  return NULL;
}

bool material_needs_light(const Material *material) {
  return (material->shading != SHADING_UNLIT || shader_has_shade(material->shader)) &&
         v3_largest(material->emission) == 0 && !shader_sets(material->shader, MATERIAL_EMISSION) &&
         !(material->shader && material->shader->defines_ambient);
}

bool check_has_glow(const Check *check) {
  for (guint i = 0; check_is_traced(check) && i < check->layout.objects->len; i++)
    if (!material_needs_light(layout_object(&check->layout, i)->material)) return true;
  return false;
}

Document *check_scene(Renderer *renderer, Scene *scene, Error *error) {
  g_autoptr(Survey) survey = survey_new(scene, renderer_derived(renderer), error);
  return survey && survey_draw(survey, renderer, error) ? check_surveyed_scene(survey, scene) : NULL;
}

Document *check_surveyed_scene(const Survey *survey, Scene *scene) {
  Check check = {.scene = scene, .findings = value_list()};
  layout_fill(&check.layout, scene);
  g_autoptr(Settings) compared = settings_compared(scene->settings);
  const char *fault = settings_fault(scene->settings) ? settings_fault(scene->settings)
                      : compared                      ? settings_fault(compared)
                                                      : NULL;
  if (fault)
    check_report(&check, "fault_active", &scene->settings->thing,
                 "the fault '%s' is on, so the picture is wrong on purpose; remove it from ml.settings", fault);
  check_lights(&check);
  check_materials(&check);
  check_brdfs(&check);
  check_shapes(&check);
  check_fogs(&check);
  check_picture(&check, survey);
  Document *findings = document_new(&check.findings);
  layout_clear(&check.layout);
  arena_clear(&check.arena);
  return findings;
}

char *finding_to_text(const Value *finding) {
  const Value *file = value_get(finding, "file");
  const char *code = value_get(finding, "code")->string, *message = value_get(finding, "message")->string;
  if (file->kind == VALUE_NIL) return g_strdup_printf("%s: %s", code, message);
  return g_strdup_printf("%s:%.0f: %s: %s", file->string, value_get(finding, "line")->number, code, message);
}

void findings_print(const Value *findings, FILE *stream) {
  for (size_t i = 0; i < findings->count; i++) {
    g_autofree char *text = finding_to_text(&findings->items[i]);
    fprintf(stream, "%s\n", text);
  }
}

bool findings_have_mistake(const Value *findings) {
  for (size_t i = 0; i < findings->count; i++)
    if (!g_str_equal(value_get(&findings->items[i], "code")->string, ADVICE_MISSING_BOUNCE)) return true;
  return false;
}

// Nearly all of it is dark, or the colour of its corner.
static bool looks_blank(const Image *image, double exposure, double most_lit) {
  enum { GRID = 64 };
  float corner[4], pixel[4];
  double dark = image->format == PIXELS_F32 ? 0.01 / exp2(exposure) : 0.1;
  int lit = 0;
  image_get(image, image->width - 1, image->height - 1, corner);
  for (int i = 0; i < GRID * GRID; i++) {
    image_get(image, i % GRID * image->width / GRID, i / GRID * image->height / GRID, pixel);
    lit += v3_largest(v3_from_floats(pixel)) > dark &&
           v3_distance(v3_from_floats(pixel), v3_from_floats(corner)) > 0.008;
  }
  return lit <= most_lit * GRID * GRID;
}

void check_explain_blank(Session *session, const Picture *picture) {
  Scene *scene = session->scene;
  double most_lit = scene->captions->len ? 0.03 : 0.002;
  if (scene->settings->view != VIEW_COLOR ||
      !looks_blank(picture->display ? picture->display : picture->linear, scene->settings->exposure, most_lit))
    return;
  Error error;
  g_autoptr(Document) findings = check_scene(session->renderer, scene, &error);
  if (!findings && !renderer_lacks_context(session->renderer)) error_print(&error);
  if (findings) findings_print(&findings->root, stderr);
}
