// The shadow of a whole light, or of the environment: the mean of its sources' shadows, each weighed by what it would
// add. The light itself is worked out without them, so it stays exact where nothing blocks it (Heitz et al. 2018).
#include "light/shadow_filter.glsl"

// Light that passes through a thin surface arrives on its far side.
const bool IS_LIT_FROM_BEHIND = (FEATURES & (FEATURE_TRANSLUCENCY | FEATURE_THIN)) != 0;

Receiver facing_light(Receiver receiver, vec3 L) {
  bool turns = IS_LIT_FROM_BEHIND && dot(receiver.normal, L) < 0.0;
  if (turns) receiver.normal = -receiver.normal;
  if (turns) receiver.bulge = 0.0;
  return receiver;
}

// The sums for the harmonic mean of the blurs, which leans to the sharpest shadow.
vec2 sharpness_of(float weight, vec3 shadow, float blur) { return weight * (1.0 - shadow.g) * vec2(1.0 / max(blur, 1e-20), 1.0); }

// Glass is in no mask, and would sum all the sources in each of its four passes. Shadows touch only its faint reflections,
// so the passes take turns: this is the first source of this pass's share, and the step to the next.
bool takes_turns = false;
ivec2 share_of_sources(int count) { return takes_turns && count >= 4 ? this_frame.turn : ivec2(0, 1); }

vec3 sum_lamp(ShadowSpan span, Receiver receiver, bool is_wanted, out vec2 sharpness) {
  sharpness = vec2(0.0);
  vec4 sum = vec4(0.0);
  ivec2 share = share_of_sources(span.end - span.first);
  int i = span.first + share.x;
  do {
    ShadowSourceRow source = shadow_source_at(i);
    vec3 to_source = towards_source(source, receiver.offset);
    float distance_squared = dot(to_source, to_source);  // 0 where a lamp lies on the surface
    vec3 L = to_source * inversesqrt(max(distance_squared, 1e-30));
    Receiver own = facing_light(receiver, L);
    // `weight` says how much a source's light goes with the cosine from its axis: fully for a panel.
    float facing = mix(1.0, abs(dot(L, source.forward)) + 1e-5, source.weight.x);
    float weight = (max(dot(own.normal, L), 0.0) + 1e-5) * facing / max(distance_squared, 1e-12);
    float blur;
    vec3 shadow = source_shadow(i, i - span.first, own, L, is_wanted, blur);
    sum += (SHADOWS_IN_PARTS ? weight : 1.0) * vec4(shadow, 1.0);
    sharpness += sharpness_of(weight, shadow, blur);
  } while (SHADOWS_IN_PARTS && (i += share.y) < span.end && is_wanted);
  return sum.rgb / max(sum.a, 1e-37);
}

// What the environment's regions send to the matte lobe, to the glossy one, and to the far side of a translucent
// surface: with shadows, and without.
struct SkySums {
  vec3 matte, all_matte, gloss, all_gloss, behind, all_behind;
};

const float MASKED_ALPHA = 0.15;  // of the glossy lobe that a mask is made for

// A spherical Gaussian about the mirror direction, with its sharpness in w. It is widened to the spacing of the regions,
// so that some always lie within it.
vec4 sky_lobe(vec3 N, vec3 V, float alpha) { return vec4(reflect(-V, N), 1.0 / (2.0 * alpha * alpha + 0.08)); }

SkySums add_sky_region(SkySums sums, ShadowSourceRow source, float cosine, vec4 lobe, vec3 matte_shadow, vec3 gloss_shadow) {
  vec3 arriving = (source.weight + 1e-20) * max(cosine, 0.0);
  vec3 in_lobe = arriving * (exp(lobe.w * (dot(lobe.xyz, -source.forward) - 1.0)) / max(cosine, 0.2));
  vec3 behind = (source.weight + 1e-20) * max(-cosine, 0.0);
  return SkySums(sums.matte + arriving * matte_shadow, sums.all_matte + arriving, sums.gloss + in_lobe * gloss_shadow, sums.all_gloss + in_lobe,
                 sums.behind + behind * matte_shadow, sums.all_behind + behind);
}

SkySums sum_sky(int first, int end, Receiver receiver, vec4 lobe, out vec2 sharpness) {
  SkySums sums = SkySums(vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0));
  sharpness = vec2(0.0);
  ivec2 share = share_of_sources(ENVIRONMENT_HAS_SUN ? 1 : end - first);  // a sun outweighs the rest, so no pass may miss it
  int i = first + share.x;
  do {
    ShadowSourceRow source = shadow_source_at(i);
    Receiver own = receiver;
    if ((FEATURES & FEATURE_TRANSLUCENCY) != 0) own = facing_light(receiver, -source.forward);
    float cosine = i < end ? dot(receiver.normal, -source.forward) : 0.0, blur;
    vec3 shadow = source_shadow(i, i - first, own, -source.forward, i < end && dot(own.normal, -source.forward) > 0.0, blur);
    sharpness += sharpness_of(source.weight.g * max(cosine, 0.0), shadow, blur);
    sums = add_sky_region(sums, source, cosine, lobe, shadow, shadow);
  } while ((i += share.y) < end);
  return sums;
}
