// A polar plot of the selected material's BRDF, in the plane of the light.
#include "viewer/panel/window.h"

static UiPoint polar(UiPoint origin, double angle, double radius) {
  return (UiPoint){origin.x + (float)(radius * sin(radians(angle))),
                   origin.y - (float)(radius * cos(radians(angle)))};
}

// The radius goes with the cube root, or a highlight would dwarf the matte part.
static void draw_curve(UiPoint origin, const double *values, double peak, float radius, UiColor color) {
  UiPoint points[LOBE_POINTS];
  for (int i = 0; i < LOBE_POINTS; i++)
    points[i] = polar(origin, i - 90, radius * cbrt(clamp(values[i] / peak, 0, 1)));
  ui_draw_lines(points, LOBE_POINTS, color, ui_em() / 10);
}

void lobe_draw(const LobePlot *lobe) {
  float width = ui_free_width(), radius = MIN(5.5F * ui_em(), width / 2);
  UiPoint corner = ui_reserve((UiPoint){width, radius + 0.3F * ui_em()}),
          origin = {corner.x + radius, corner.y + radius};
  if (!lobe->known) return;
  double peak = 1e-9, ones[LOBE_POINTS];
  for (int i = 0; i < LOBE_POINTS; i++) {
    peak = greater(peak, isfinite(lobe->whole[i]) ? lobe->whole[i] : 0);
    ones[i] = 1;
  }
  ui_tooltip("The BRDF for light from the left at 45°, by the cube root of its luminance; the dim curve is the "
             "diffuse part. "
             "The furnace is the share of a white surround's light that reaches a viewer at 45°. Above 1, the "
             "material makes light.");
  draw_curve(origin, ones, 1, radius, 0x303747ff);
  ui_draw_lines((UiPoint[]){polar(origin, -90, radius), polar(origin, 90, radius)}, 2, UI_DIM, 1);
  ui_draw_lines((UiPoint[]){origin, polar(origin, -lobe->incidence, radius)}, 2, UI_EDITED, 1);
  draw_curve(origin, lobe->diffuse, peak, radius, UI_DIM);
  draw_curve(origin, lobe->whole, peak, radius, UI_ACCENT);
  g_autofree char *figures = g_strdup_printf("peak %.3g /sr\nwhite furnace\n%.2f %.2f %.2f", peak, lobe->furnace.x,
                                             lobe->furnace.y, lobe->furnace.z);
  ui_draw_text((UiPoint){origin.x + radius + ui_em(), corner.y + ui_em()}, figures,
               v3_largest(lobe->furnace) > 1.02 ? UI_EDITED : UI_DIM);
}
