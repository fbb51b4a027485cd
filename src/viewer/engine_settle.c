// What follows once the user pauses: the findings, the probe and the lobe.
#include "check/check.h"
#include "image/color.h"
#include "jobs/probe.h"
#include "render/probe.h"
#include "viewer/engine_state.h"

#define LOBE_INCIDENCE 45.0

static void find_findings(Engine *engine) {
  Error error;
  g_autoptr(Document) findings = check_scene(engine->session->renderer, engine_scene(engine), &error);
  g_autoptr(GString) text = g_string_new("");
  for (size_t i = 0; findings && i < findings->root.count; i++) {
    g_autofree char *line = finding_to_text(&findings->root.items[i]);
    g_string_append_printf(text, "%s%s", i ? "\n" : "", line);
  }
  g_free(engine->findings);
  engine->findings = text->len ? g_strdup(text->str) : NULL;
}

static void probe(Engine *engine) {
  g_clear_pointer(&engine->probe, g_free);
  if (!engine->has_probe) return;
  g_autoptr(Settings) settings = engine_settings(engine, 1);
  Error error;
  g_autoptr(Document) table = renderer_probe(engine->session->renderer, engine_scene(engine), settings,
                                             (int)(engine->probe_place[0] * settings->size[0]),
                                             (int)(engine->probe_place[1] * settings->size[1]), &error);
  engine->probe = table ? probe_to_text(&table->root) : error_describe(&error);
}

void engine_plot_lobe(Engine *engine) {
  const Material *material = engine_selected_material(engine);
  LobePlot *plot = &engine->lobe;
  double cosine = cos(radians(LOBE_INCIDENCE));
  BrdfSample samples[LOBE_POINTS];
  for (int i = 0; i < LOBE_POINTS; i++) {
    double angle = radians(clamp(i - 90, -89.5, 89.5));
    samples[i] = (BrdfSample){v3(-sin(radians(LOBE_INCIDENCE)), 0, cosine), v3(sin(angle), 0, cos(angle))};
  }
  Error shown_by_the_view;
  engine->lobe_is_stale = false;
  plot->incidence = LOBE_INCIDENCE;
  plot->known = material &&
                renderer_brdf(engine->session->renderer, engine_scene(engine), material, samples, LOBE_POINTS,
                              &shown_by_the_view) &&
                renderer_furnace(engine->session->renderer, engine_scene(engine), material, cosine, &plot->furnace,
                                 &shown_by_the_view);
  for (int i = 0; plot->known && i < LOBE_POINTS; i++) {
    plot->diffuse[i] = color_luminance(samples[i].diffuse) / cosine;
    plot->whole[i] = plot->diffuse[i] + color_luminance(samples[i].specular) / cosine;
  }
}

void engine_settle(Engine *engine) {
  engine->settled = g_get_monotonic_time();
  if (!engine_scene(engine) || !engine->view_size[0]) return;
  engine_plot_lobe(engine);
  probe(engine);
  find_findings(engine);
  engine->has_news = true;
}
