// The shadow of a whole light, or of the environment: the mean of its sources' shadows, each weighed by what it would
// add. The light itself is worked out without them, so it stays exact where nothing blocks it (Heitz et al. 2018).
#include "light/shadow_filter.glsl"
#include "surface.glsl"

// Multisampling shades a pixel's centre, which can lie past a crease and inside the neighbour. The way back towards the
// camera is free.
Receiver drawn_back(Receiver receiver, vec3 V) {
  receiver.offset += V * (2.0 * this_frame.overshoot * pixel_size_at(receiver.offset));
  return receiver;
}

// Light that passes through a thin surface arrives on its far side.
Receiver facing_light(Receiver receiver, vec3 L) {
  bool is_lit_from_behind = (FEATURES & (FEATURE_TRANSLUCENCY | FEATURE_THIN)) != 0 && dot(receiver.normal, L) < 0.0;
  if (is_lit_from_behind) receiver.normal = -receiver.normal;
  if (is_lit_from_behind) receiver.bulge = 0.0;
  return receiver;
}

// S: the share of the light at this place in the light array that reaches the point.
vec3 lamp_shadow(int light, bool is_panel, Receiver receiver, bool is_wanted) {
  if (!SHADOWS_IN_PARTS) {
    vec3 L = normalize(towards_source(shadow_source_at(light), receiver.offset));
    return source_shadow(light, 0, facing_light(receiver, L), L, is_wanted);
  }
  ivec2 span = shadow_spans[light].xy;
  vec4 sum = vec4(0.0);
  int i = span.x;
  do {
    vec3 to_source = towards_source(shadow_source_at(i), receiver.offset), L = normalize(to_source);
    Receiver own = facing_light(receiver, L);
    float weight = (max(dot(own.normal, L), 0.0) + 1e-5) * (is_panel ? abs(dot(L, shadow_source_at(i).forward)) + 1e-5 : 1.0) / dot(to_source, to_source);
    sum += weight * vec4(source_shadow(i, i - span.x, own, L, is_wanted), 1.0);
  } while (++i < span.y && is_wanted);
  return sum.rgb / max(sum.a, 1e-37);
}

// The shares of the environment's light that reach the matte lobe and the glossy one.
struct SkyShadow {
  vec3 matte, gloss;
};

SkyShadow sky_shadow(Surface s, Receiver receiver) {
  if (!ENVIRONMENT_SHADOWS) return SkyShadow(vec3(1.0), vec3(1.0));
  ivec2 span = shadow_spans[SHADOW_LIGHTS].xy;
  vec3 mirrored = reflect(-s.V, s.N), matte = vec3(0.0), all_matte = vec3(0.0), gloss = vec3(0.0), all_gloss = vec3(0.0);
  // A spherical Gaussian for the lobe, widened to the spacing of the sources so that some always lie within it.
  float sharpness = 1.0 / (2.0 * s.alpha * s.alpha + 0.08);
  int i = span.x;
  do {
    vec3 L = -shadow_source_at(i).forward;
    Receiver own = facing_light(receiver, L);
    float cosine = dot(own.normal, L);
    vec3 arriving = (shadow_source_at(i).weight + 1e-20) * max(cosine, 0.0);
    vec3 in_lobe = arriving * (exp(sharpness * (dot(mirrored, L) - 1.0)) / max(cosine, 0.2));
    vec3 shadow = source_shadow(i, i - span.x, own, L, cosine > 0.0);
    matte += arriving * shadow;
    all_matte += arriving;
    gloss += in_lobe * shadow;
    all_gloss += in_lobe;
  } while (++i < span.y);
  return SkyShadow(matte / max(all_matte, 1e-37), gloss / max(all_gloss, 1e-37));
}
