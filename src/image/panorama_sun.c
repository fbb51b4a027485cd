#include "image/panorama_sun.h"

#include "image/panorama.h"

#define WIDEST_DEGREES 3.0  // from its middle
#define OVER_MEAN 50        // what is dimmer than this stays
#define LEAST_SHARE 0.03
#define LEAST_FURTHER_SHARE 0.005  // once there is one, another costs little

static float *texel_of(Image *panorama, int x, int y) { return image_at(panorama, x, y); }

static double solid_angle_of_row(const Image *panorama, int y) {
  return 2 * M_PI / panorama->width *
         panorama_band_height((double)y / panorama->height, (y + 1.0) / panorama->height);
}

static Vec3 direction_of(const Image *panorama, int x, int y) {
  return panorama_direction((x + 0.5) / panorama->width, (y + 0.5) / panorama->height);
}

static PanoramaSun excess_around(Image *panorama, Vec3 middle, double cap, bool takes) {
  PanoramaSun sun = {0};
  for (int y = 0; y < panorama->height; y++) {
    for (int x = 0; x < panorama->width; x++) {
      Vec3 light = v3_from_floats(texel_of(panorama, x, y));
      if (v3_largest(light) <= cap || v3_dot(direction_of(panorama, x, y), middle) < cos(radians(WIDEST_DEGREES)))
        continue;
      Vec3 kept = v3_scale(light, cap / v3_largest(light));
      Vec3 excess = v3_scale(v3_sub(light, kept), solid_angle_of_row(panorama, y));
      sun.illuminance = v3_add(sun.illuminance, excess);
      sun.direction = v3_step(sun.direction, direction_of(panorama, x, y), v3_largest(excess));
      if (takes) v3_store(kept, texel_of(panorama, x, y));
    }
  }
  sun.direction = v3_normalize(sun.direction);
  return sun;
}

// Returns all of the light, too.
static double find_brightest(Image *panorama, Vec3 *direction) {
  double all = 0, brightest = 0;
  int column = 0, row = 0;
  for (int y = 0; y < panorama->height; y++) {
    double solid_angle = solid_angle_of_row(panorama, y);
    for (int x = 0; x < panorama->width; x++) {
      double light = v3_largest(v3_from_floats(texel_of(panorama, x, y)));
      all += light * solid_angle;
      if (light <= brightest) continue;
      brightest = light;
      column = x;
      row = y;
    }
  }
  *direction = direction_of(panorama, column, row);
  return all;
}

int panorama_take_suns(Image *panorama, PanoramaSun suns[MAX_PANORAMA_SUNS]) {
  Vec3 middle;
  double all = find_brightest(panorama, &middle), cap = OVER_MEAN * all / (4 * M_PI);
  for (int count = 0; count < MAX_PANORAMA_SUNS; count++) {
    if (count) find_brightest(panorama, &middle);
    if (!(v3_largest(excess_around(panorama, middle, cap, false).illuminance) >
          (count ? LEAST_FURTHER_SHARE : LEAST_SHARE) * all))
      return count;
    suns[count] = excess_around(panorama, middle, cap, true);
  }
  return MAX_PANORAMA_SUNS;
}
