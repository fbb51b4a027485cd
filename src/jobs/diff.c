// moonlit diff.
#include "image/codec.h"
#include "image/compare.h"
#include "jobs/jobs.h"

static Image *load_linear(const char *path, Error *error) {
  g_autoptr(Image) stored = image_load(path, error);
  return stored ? image_to_linear(stored, error) : NULL;
}

// For the eye the map is scaled, so that the largest error is white; float files keep the errors themselves.
static bool save_map(Image *map, const Difference *difference, const char *path, Error *error) {
  float *values = map->pixels;
  bool scales = image_file_kind(path, error) == IMAGE_FILE_CODES && difference->largest > 0;
  for (size_t i = 0; scales && i < image_bytes(map) / sizeof *values; i++) values[i] /= (float)difference->largest;
  return image_save(map, path, error);
}

bool job_diff(const Options *options, Error *error) {
  g_autoptr(Image) first = load_linear(options_operand(options, 0), error);
  g_autoptr(Image) second = first ? load_linear(options_operand(options, 1), error) : NULL;
  g_autoptr(Image) map = NULL;
  Difference difference;
  if (!second || !image_compare(first, second, &difference, options->output ? &map : NULL, error)) return false;
  printf("RMSE %.6g\nPSNR %.2f dB\nlargest error %.6g at %d,%d\n", difference.rmse, difference.psnr,
         difference.largest, difference.largest_x, difference.largest_y);
  if (map && !save_map(map, &difference, options->output, error)) return false;
  return options->max_rmse < 0 || difference.rmse <= options->max_rmse ||
         fail(error, "the RMSE is above --max-rmse %g", options->max_rmse);
}
