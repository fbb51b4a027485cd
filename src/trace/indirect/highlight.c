#include "trace/indirect/highlight.h"

#include "formulas/albedo_tables.h"
#include "trace/estimate/gloss.h"

// Few rays would find a narrower or a brighter one, and it would leave blotches.
#define MIN_ALPHA 0.15F
#define MAX_GAIN 128.0F

#define UNSEEN_GAIN 0.1F  // at its peak; that of plaster is no more, and not worth each ray's time

static float gloss_albedo(float alpha, float grazing_gain) {
  return formula_albedo_table(ALBEDO_WHITE, TYPICAL_COSINE, sqrtf(alpha)) +
         grazing_gain * formula_albedo_table(ALBEDO_BIAS, TYPICAL_COSINE, sqrtf(alpha));
}

static float sheen_albedo(float cosine, float roughness) {
  return minf(formula_albedo_table(ALBEDO_SHEEN, cosine, roughness), 1);
}

Highlight highlight_of(const Albedos *albedos, vec3 normal, const Incidence *incidence, float luminance) {
  float cosine = dot(incidence->direction, normal);
  vec3 thrown = albedos->thrown * incidence->thrown;
  if (!(cosine > 0 && total(albedos->gloss - thrown + albedos->sheen) > 0)) return (Highlight){0};
  vec3 scale = minf(incidence->sum / luminance, 1) / lanes_max(albedos->near - thrown, splat(1e-6F));
  vec3 gloss = (albedos->gloss - thrown) * scale, sheen = albedos->sheen * scale;
  float alpha = maxf(albedos->alpha, MIN_ALPHA), peak_over_mean = 0.25F / square(alpha * cosine);
  if (largest(gloss * peak_over_mean + sheen) < UNSEEN_GAIN) return (Highlight){0};
  Highlight highlight = {.alpha = alpha, .grazing_gain = albedos->grazing_gain};
  vec_store(highlight.normal, normal);
  vec_store(highlight.to_light, incidence->direction);
  vec_store(highlight.uneven, lanes_min(gloss + sheen, splat(1)));
  vec_store(highlight.gloss, gloss / gloss_albedo(highlight.alpha, highlight.grazing_gain));
  if (!(total(sheen) > 0)) return highlight;
  float roughness = highlight.sheen_roughness = maxf(albedos->sheen_roughness, LEAST_SHEEN_ROUGHNESS);
  vec_store(highlight.sheen, sheen * (sheen_albedo(cosine, roughness) / sheen_albedo(TYPICAL_COSINE, roughness)));
  return highlight;
}

vec3 highlight_gain(const Highlight *highlight, vec3 direction) {
  if (highlight->alpha == 0) return splat(1);
  vec3 N = vec_at(highlight->normal), L = vec_at(highlight->to_light), V = -direction;
  vec3 gain =
      1 - vec_at(highlight->uneven) +
      vec_at(highlight->gloss) * (PI * formula_ggx_brdf(N, V, L, highlight->alpha, highlight->grazing_gain));
  if (highlight->sheen_roughness > 0)
    gain += vec_at(highlight->sheen) *
            (PI * formula_sheen_response(N, L, V, highlight->sheen_roughness) / maxf(dot(N, V), 0.02F));
  return lanes_min(gain, splat(MAX_GAIN));
}
