#include "viewer/engine/inspector.h"

#include "check/check.h"
#include "image/color.h"
#include "jobs/probe.h"
#include "viewer/edits/save.h"

#define LOBE_INCIDENCE 45.0

void inspector_clear(Inspector *inspector) {
  g_free(inspector->findings);
  g_free(inspector->probe);
  *inspector = (Inspector){0};
}

void inspector_select(Inspector *inspector, Identity *selection) {
  if (selection != inspector->selection) inspector->lobe.known = false;
  inspector->selection = selection;
  inspector->grab.thing = NULL;
  inspector->lobe_is_stale = true;
}

Material *inspector_material(const Inspector *inspector, const Session *session) {
  Thing *thing = identity_find(inspector->selection, session->scene);
  if (!thing && session->subject.kind == SUBJECT_MATERIAL) thing = scene_find_thing(session->scene, "material");
  if (thing && thing->type->fields == object_types[0].fields) return object_material((const Object *)thing);
  return thing && thing->type == &material_type ? (Material *)thing : NULL;
}

// The model that a part belongs to; any other node is its own whole.
static const Node *whole_of(const Node *node) {
  while (node && node->thing.type == &object_types[OBJECT_PART] && node->parent) node = node->parent;
  return node;
}

bool inspector_pick(Inspector *inspector, const Sight *sight, Renderer *renderer, Identities *identities, Spot spot,
                    Error *error) {
  const Object *object = NULL;
  Vec3 point;
  if (!sight_pick(sight, renderer, spot, &object, &point, error)) return false;
  const Thing *selected = identity_find(inspector->selection, sight->own);
  const Node *node = object ? &object->node : NULL;
  if (node && whole_of(node) != whole_of(selected ? thing_node(selected) : NULL)) node = whole_of(node);
  inspector_select(inspector, node ? identity_of(identities, &node->thing) : NULL);
  inspector->has_probe = spot.x >= 0 && spot.x <= 1 && spot.y >= 0 && spot.y <= 1;
  inspector->probe_place = spot;
  inspector->is_stale = true;
  return true;
}

void inspector_plot_lobe(Inspector *inspector, const Session *session) {
  const Material *material = inspector_material(inspector, session);
  LobePlot *plot = &inspector->lobe;
  double cosine = cos(radians(LOBE_INCIDENCE));
  BrdfSample samples[LOBE_POINTS];
  for (int i = 0; i < LOBE_POINTS; i++) {
    double angle = radians(clamp(i - 90, -89.5, 89.5));
    samples[i] = (BrdfSample){.to_light = v3(-sin(radians(LOBE_INCIDENCE)), 0, cosine),
                              .to_viewer = v3(sin(angle), 0, cos(angle))};
  }
  Error shown_by_the_view;
  inspector->lobe_is_stale = false;
  plot->incidence = LOBE_INCIDENCE;
  plot->known =
      material &&
      renderer_brdf(session->renderer, session->scene, material, samples, LOBE_POINTS, &shown_by_the_view) &&
      renderer_furnace(session->renderer, session->scene, material, cosine, &plot->furnace, &shown_by_the_view);
  for (int i = 0; plot->known && i < LOBE_POINTS; i++) {
    plot->diffuse[i] = color_luminance(samples[i].diffuse) / cosine;
    plot->whole[i] = plot->diffuse[i] + color_luminance(samples[i].specular) / cosine;
  }
}

// A lesson that shows a fault says so itself, and the finding would cover its formula.
static char *describe_findings(const Session *session) {
  Error error;
  g_autoptr(Document) findings = check_scene(session->renderer, session->scene, &error);
  GString *text = g_string_new("");
  for (size_t i = 0; findings && i < findings->root.count; i++) {
    const Value *finding = &findings->root.items[i];
    if (g_str_equal(value_get(finding, "code")->string, "fault_active") && subject_is_shipped(&session->subject))
      continue;
    g_autofree char *line = finding_to_text(finding);
    g_string_append_printf(text, "%s%s", text->len ? "\n" : "", line);
  }
  return g_string_free(text, !text->len);
}

// The probe counts in the script's pixels, so that `moonlit probe` gives the same table.
void inspector_settle(Inspector *inspector, const Session *session, const Sight *sight) {
  Error error;
  Sight own_size = *sight;
  g_autoptr(Settings) settings = own_size.settings = settings_with(sight->settings, NULL, &error);
  memcpy(settings->size, session->scene->settings->size, sizeof settings->size);
  g_autoptr(Document) table =
      inspector->has_probe ? sight_probe(&own_size, session->renderer, inspector->probe_place, &error) : NULL;
  g_free(inspector->probe);
  inspector->probe = table ? probe_to_text(&table->root) : inspector->has_probe ? error_describe(&error) : NULL;
  g_free(inspector->findings);
  inspector->findings = describe_findings(session);
  inspector_plot_lobe(inspector, session);
  inspector->is_stale = false;
}
