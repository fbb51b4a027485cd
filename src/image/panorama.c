#include "image/panorama.h"

#include "image/noise.h"

enum { WIDTH = 512, HEIGHT = WIDTH / 2 };

Vec3 panorama_direction(double u, double v) {
  double around = (u - 0.5) * 2 * M_PI, down = v * M_PI;
  return v3(sin(down) * cos(around), cos(down), sin(down) * sin(around));
}

typedef struct Softbox {
  Vec3 toward;
  double half_width, half_height;  // as tangents
  Vec3 radiance;
} Softbox;

static Vec3 softbox_radiance(const Softbox *box, Vec3 direction) {
  if (v3_dot(direction, box->toward) <= 0.7) return v3_all(0);
  Affine frame = affine_looking(v3_all(0), box->toward, v3(0, 1, 0));
  Vec3 p = frame_vector(&frame, direction);
  double x = fabs(p.x / p.z) / box->half_width, y = fabs(p.y / p.z) / box->half_height;
  double cloth = 1 - 0.25 * (x * x + y * y);  // a diffuser is brightest in its middle
  return v3_scale(box->radiance, smoothstep(1, 0.88, x) * smoothstep(1, 0.88, y) * greater(cloth, 0));
}

// A room with a warm key, a cool fill, a rim strip and a top light. A white ball in it shows as about 0.8.
static Vec3 studio(Vec3 direction) {
  static const Softbox boxes[] = {
      {.toward = {{-0.62, 0.55, 0.56}}, .half_width = 0.42, .half_height = 0.3, .radiance = {{7.4, 7.0, 6.4}}},
      {.toward = {{0.85, 0.18, 0.5}}, .half_width = 0.2, .half_height = 0.5, .radiance = {{1.9, 2.1, 2.4}}},
      {.toward = {{0.55, 0.35, -0.76}}, .half_width = 0.1, .half_height = 0.55, .radiance = {{4.2, 4.5, 5.0}}},
      {.toward = {{-0.1, 0.95, -0.3}}, .half_width = 0.4, .half_height = 0.22, .radiance = {{2.2, 2.2, 2.2}}},
  };
  double walls = 0.2 + 0.42 * exp(-14 * direction.y * direction.y) + 0.1 * direction.z;
  double floor = 0.14 + 0.34 * smoothstep(-0.1, -0.8, direction.y);  // a pool of light under the subject
  Vec3 radiance = v3_scale(v3(1.02, 1, 0.98), lerp(floor, walls, smoothstep(-0.1, 0.02, direction.y)));
  for (size_t i = 0; i < G_N_ELEMENTS(boxes); i++)
    radiance = v3_add(radiance, softbox_radiance(&boxes[i], direction));
  return radiance;
}

// A fair day without its sun, which ml.sun adds with a shadow.
static Vec3 sky(Vec3 direction) {
  double up = greater(direction.y, 0);
  Vec3 haze = v3(0.72, 0.8, 0.9), air = v3_lerp(v3(0.1, 0.24, 0.62), haze, exp(-4.5 * up));
  Vec3 ceiling = v3(direction.x / (up + 0.25), 0.5, direction.z / (up + 0.25));
  double cloud = noise_at(v3_scale(ceiling, 1.3)) + noise_at(v3_scale(ceiling, 2.9)) / 2 +
                 noise_at(v3_scale(ceiling, 6.7)) / 4;
  air = v3_lerp(air, v3_all(0.95), 0.8 * smoothstep(0.1, 0.75, cloud) * smoothstep(0.02, 0.25, up));
  return v3_lerp(air, v3(0.17, 0.16, 0.14), smoothstep(0.005, -0.08, direction.y));
}

const char *const panorama_names[] = {"studio", "sky", NULL};
static Vec3 (*const panoramas[])(Vec3 direction) = {studio, sky};

Image *panorama_make(int index, Error *error) {
  Image *image = image_new(WIDTH, HEIGHT, 3, PIXELS_F32, error);
  for (int y = 0; image && y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++)
      v3_store(panoramas[index](panorama_direction((x + 0.5) / WIDTH, (y + 0.5) / HEIGHT)), image_at(image, x, y));
  return image;
}
