#include "render/readable.h"

#include "base/hash.h"
#include "image/color.h"

static Bounds range_on_objects(const Image *data) {
  Bounds range = bounds_empty();
  for (const float *p = data->pixels, *end = p + image_bytes(data) / sizeof *p; p < end; p += 4)
    if (p[3] > 0 && isfinite(p[0] + p[1] + p[2])) range = bounds_add(range, v3_from_floats(p));
  return range;
}

// From dark violet through blue, green and yellow to red, with green in the middle.
static Vec3 heat(double t) {
  static const Vec3 stops[] = {{{0.12, 0.04, 0.25}}, {{0.15, 0.3, 0.85}},  {{0.1, 0.7, 0.8}}, {{0.25, 0.75, 0.3}},
                               {{0.95, 0.88, 0.2}},  {{0.97, 0.55, 0.12}}, {{0.85, 0.1, 0.1}}};
  double place = clamp(t, 0, 0.99999) * (G_N_ELEMENTS(stops) - 1);
  return v3_lerp(stops[(int)place], stops[(int)place + 1], place - floor(place));
}

static Vec3 color_of_id(double id) {
  double hue = 2 * M_PI * id * 0.6180339887, shade = 0.55 + 0.1 * hash_fraction(hash_word(0, (uint64_t)id));
  return v3(shade + 0.35 * cos(hue), shade + 0.35 * cos(hue - 2.094), shade + 0.35 * cos(hue + 2.094));
}

static Vec3 encoded(Vec3 linear) {
  return v3(srgb_nearest_code((float)linear.x) / 255.0, srgb_nearest_code((float)linear.y) / 255.0,
            srgb_nearest_code((float)linear.z) / 255.0);
}

static Vec3 shown_as(View view, Vec3 value, Bounds range) {
  switch (view) {
    case VIEW_ALBEDO:
    case VIEW_BRDF_F:
    case VIEW_TERMS: return encoded(value);
    case VIEW_NORMAL:
    case VIEW_CAMERA_NORMAL: return v3_step(v3_all(0.5), value, 0.5);
    case VIEW_POSITION:
      return v3_step(v3_all(0.5), v3_sub(value, bounds_centre(range)),
                     1 / greater(v3_largest(bounds_size(range)), 1e-30));
    case VIEW_UV:
      return v3(value.x - (value.x == 1 ? 0 : floor(value.x)), value.y - (value.y == 1 ? 0 : floor(value.y)), 0);
    case VIEW_DEPTH:
      return v3_all(1 - 0.85 * log(value.x / range.min.x) / greater(log(range.max.x / range.min.x), 1e-3));
    case VIEW_ID: return color_of_id(value.x);
    case VIEW_BRDF_D:
    case VIEW_BRDF_VIS: return encoded(v3_all(value.x / (1 + value.x)));
    case VIEW_LIGHT_COUNT: return heat(value.x / greater(range.max.x, 4));
    case VIEW_FALSE_COLOR:
      return heat(0.5 + log2(greater(value.x, 1e-9) / 0.18) / 12);  // six stops each way from mid grey
    default: return value;
  }
}

bool readable_finish(Picture *picture, View view, bool wants_display, Error *error) {
  g_autoptr(Image) data = g_steal_pointer(&picture->linear);
  picture->linear = image_new(data->width, data->height, view_channels(view), PIXELS_F32, error);
  if (wants_display) picture->display = image_new(data->width, data->height, 3, PIXELS_U8, error);
  if (!picture->linear || (wants_display && !picture->display)) return false;
  Bounds range = wants_display ? range_on_objects(data) : bounds_empty();
  for (int y = 0; y < data->height; y++) {
    for (int x = 0; x < data->width; x++) {
      const float *value = image_at(data, x, y);
      float shown[4] = {0};
      image_set(picture->linear, x, y, value);
      if (!wants_display || value[3] == 0) continue;
      v3_store(shown_as(view, v3_from_floats(value), range), shown);
      image_set(picture->display, x, y, shown);
    }
  }
  return true;
}
