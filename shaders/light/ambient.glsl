// The ambient term of the built-in models: all light that does not come straight from a lamp.
#include "brdf/highlight_albedo.glsl"
#include "brdf/microfacet.glsl"
#include "light/environment.glsl"
#include "light/refraction.glsl"
#include "light/shadow.glsl"
#include "light/subsurface.glsl"

const bool SHADING_IS_PHYSICAL = SHADING == SHADING_PBR || SHADING == SHADING_COOK_TORRANCE;

const float SOFT_ALPHA = 0.25 / float((ENVIRONMENT_ROUGHNESSES - 1) * (ENVIRONMENT_ROUGHNESSES - 1));  // of a slice

// A blurred map shows a sun as a round blob, where its true highlight is a streak. So under `indirect`, glossy lobes
// read slices without the sun, and shade it as a lamp. Only the mirror's slice keeps it; this is the others' share.
float sun_share(float alpha) { return min(alpha / SOFT_ALPHA, 1.0); }

vec3 sunless_reflection(vec3 direction, float roughness) {
  if (!INDIRECT || !ENVIRONMENT_MAPPED) return environment_reflection(direction, roughness);
  return this_environment.color * blurred_slices(true, direction, roughness);
}

// A stretched highlight is near that of a normal which is bent towards the viewer, across the grooves.
vec3 mirrored_view(Surface s) {
  if (!brdf_has(s, FEATURE_ANISOTROPY)) return reflect(-s.V, s.N);
  vec3 across = cross(s.N, s.anisotropy_tangent), bent = normalize(cross(cross(across, s.V), across) + 1e-5 * s.N);
  float straight = 1.0 - s.anisotropy * (1.0 - s.roughness);
  return reflect(-s.V, normalize(mix(bent, s.N, straight * straight * straight * straight)));
}

// Under `indirect`, a classic material gives out no more than arrives, as in the path tracer.
vec3 classic_gain(Surface s) {
  return INDIRECT ? 1.0 / max(s.diffuse + s.specular * brdf_highlight_albedo(s), 1.0) : vec3(1.0);
}

uniform vec4 own_lobes;  // the first four numbers of src/stage/shader.h's OwnLobes
bool own_has_highlight() { return min(own_lobes.x, own_lobes.y) < 1.0; }

// Along which a highlight about this normal is stretched, across that, and the normal.
mat3 highlight_axes(Surface s, vec3 N) {
  vec3 along = s.anisotropy_tangent - N * dot(N, s.anisotropy_tangent);
  along = normalize(dot(along, along) > 1e-10 ? along : any_tangent_of(N));
  return mat3(along, cross(N, along), N);
}

// The GGX lobe that is as wide as this shading's highlight.
vec2 highlight_alphas(Surface s) {
  if (OWN_SHADE == 1) return clamp(own_lobes.xy * pow(s.alpha / own_lobes.w, own_lobes.z), 1e-4, 1.0);
  if (SHADING == SHADING_LAMBERT) return vec2(1.0);
  if (SHADING != SHADING_PHONG && SHADING != SHADING_BLINN_PHONG) return s.alphas;
  return vec2(brdf_highlight_alpha(s.shading, s.shininess));
}

// What each lobe gives out of an even surround. A classic highlight shows one only under `indirect`.
vec3 matte_albedo(Surface s) { return SHADING_IS_PHYSICAL ? s.matte_share : s.diffuse * classic_gain(s); }
vec3 glossy_albedo(Surface s) {
  if (SHADING == SHADING_COOK_TORRANCE && INDIRECT) return brdf_cook_torrance_albedo(s);
  if (SHADING_IS_PHYSICAL || !INDIRECT) return SHADING_IS_PHYSICAL ? s.mirror_share : vec3(0.0);
  return s.specular * classic_gain(s) * brdf_highlight_albedo_seen(s);
}

vec3 matte_environment(Surface s, vec3 irradiance) {
  if (brdf_has(s, FEATURE_SUBSURFACE) && !INDIRECT)
    irradiance = mix(irradiance, environment_irradiance(-s.N), subsurface_passing(s));
  return matte_albedo(s) * irradiance;
}

// The blurred maps hold lobes that are seen head-on. At a slant, the facets that show lean towards the viewer, so the
// lobe rises from the surface and narrows. This is a typical such facet (Dupuy and Benyoub 2023). Its
// two constants are fitted to path-traced floors and balls.
vec3 typical_facet(vec3 N, vec3 V, float alpha) {
  float cosine = max(dot(N, V), 1e-3);
  vec3 aside = alpha * (V - N * cosine);
  float size = sqrt(dot(aside, aside) + cosine * cosine);
  return normalize(alpha * aside + N * (cosine + 1.8 * (size - cosine)));
}

// How much of its light a facet adds: by its area as seen, by Schlick's term, and by what the others leave in the open.
float facet_weight(Surface s, bool is_coat, vec3 N, vec3 facet, float alpha) {
  float cosine = max(dot(facet, s.V), 0.0), rise = max(dot(reflect(-s.V, facet), N), 0.0);
  float head_on = SHADING_IS_PHYSICAL && !is_coat ? 0.04 + 0.8 * s.metallic : 1.0;
  float reflectance = mix(head_on, 1.0, pow(1.0 - min(cosine, 0.99), 5.0));
  return cosine * reflectance * rise / (rise + sqrt(rise * rise + alpha * alpha));
}

// A long lobe, as a row of round ones. The slopes of their facets are spread along a tangent, as GGX's are.
struct Streak {
  vec3 middle, along;
  float width, spread;
};

// Brushed metal has one. So has a narrow lobe that is seen at a slant.
Streak streak_of(Surface s, bool is_coat, vec3 N, float alpha) {
  float cosine = max(dot(N, s.V), 1e-3), least = min(alpha, SOFT_ALPHA);
  float stretch = (1.0 - smoothstep(0.35, 0.6, cosine)) * (1.0 - smoothstep(0.07, 0.14, alpha));
  float width = max(alpha * mix(mix(0.65, 1.0, cosine), max(cosine, 0.25), stretch), least);
  vec3 along = normalize(s.V - N * cosine + 1e-9);
  if (brdf_has(s, FEATURE_ANISOTROPY) && !is_coat) {
    float longest = max(s.alphas.x, alpha);
    width = max(max(alpha * alpha / longest * mix(0.65, 1.0, cosine), 0.12 * longest), least);
    along = highlight_axes(s, N)[0];
    stretch = smoothstep(1.0, 1.2, longest / alpha);
    alpha = longest;
  }
  return Streak(typical_facet(N, s.V, mix(alpha, width, stretch)), along, width,
                sqrt(max(alpha * alpha - width * width, 0.0)) * stretch);
}

// The further out its round lobes lie, the further apart and the wider they are. One will do where next to none of
// the environment is `open`, as in most of a room.
vec3 slanted_reflection(Surface s, bool is_coat, vec3 mirrored, float alpha, vec3 open) {
  const int TAPS = 15;
  if (!ENVIRONMENT_MAPPED) return this_environment.color;
  // Phong's stays round. What is left of it above the horizon lies a little higher.
  if (SHADING == SHADING_PHONG)
    return sunless_reflection(normalize(mirrored + s.N * (alpha * (1.0 - dot(mirrored, s.N)))), sqrt(alpha));
  vec3 N = normalize(mirrored + s.V + 1e-6 * s.N);
  Streak streak = streak_of(s, is_coat, N, alpha);
  bool is_long = streak.spread > 0.0 && brdf_largest(open) > 1e-4 && !is_idle_helper();
  vec4 sum = vec4(0.0);
  int tap = is_long ? -(TAPS / 2) : 0;
  do {
    float share = float(tap) / (0.5 * float(TAPS)), growth = inversesqrt(1.0 - share * share);
    float slope = streak.spread * share * growth, gap = streak.spread * (growth - 1.0) / (1.0 + 4.0 * slope * slope);
    vec3 facet = normalize(streak.middle + streak.along * slope);
    vec3 light = sunless_reflection(reflect(-s.V, facet), sqrt(streak.width + 0.7 * gap));
    sum += vec4(light, 1.0) * (facet_weight(s, is_coat, N, facet, alpha) + 1e-9);
  } while (is_long && ++tap <= TAPS / 2);
  return sum.rgb / sum.a;
}

vec3 lobe_reflection(Surface s, bool is_coat, vec3 mirrored, float alpha, vec3 open) {
  return open * (INDIRECT ? slanted_reflection(s, is_coat, mirrored, alpha, open)
                          : environment_reflection(mirrored, sqrt(alpha)));
}

// The width of the round lobe that is most like the highlight.
float round_alpha(Surface s, Receiver receiver) {
  return max(brdf_has(s, FEATURE_ANISOTROPY) ? sqrt(s.alphas.x * s.alphas.y) : highlight_alphas(s).x, receiver.spread);
}

// `open` holds the share of the environment that reaches each lobe.
vec3 glossy_environment(Surface s, Receiver receiver, vec3 irradiance, SkyShadow open) {
  if (!SHADING_IS_PHYSICAL && (!INDIRECT || SHADING == SHADING_LAMBERT)) return vec3(0.0);
  float alpha = round_alpha(s, receiver);
  vec3 mirrored = INDIRECT ? reflect(-s.V, s.N) : mirrored_view(s);
  // As in the path tracer, what a mapped normal sends under the surface is mirrored back.
  if (INDIRECT && (HAS_MAP(MAP_NORMAL) || OWN_NORMAL))
    mirrored -= receiver.normal * (2.0 * min(dot(mirrored, receiver.normal), 0.0));
  vec3 gloss = glossy_albedo(s) * lobe_reflection(s, false, mirrored, alpha, open.gloss);
  if (brdf_has(s, FEATURE_SHEEN)) gloss += s.sheen_share * irradiance * (TRACED_SHEEN ? open.coat : open.matte);
  if (brdf_has(s, FEATURE_CLEARCOAT))
    gloss += s.coat_share *
             lobe_reflection(s, true, reflect(-s.V, s.clearcoat_normal), max(s.coat_alpha, receiver.spread), open.coat);
  return gloss;
}

// `mapped` is the occlusion map's value, and s.occlusion has the screen's in it too. The environment's shadows hold
// both kinds of occlusion already, so with them nothing is darkened twice.
SkyShadow open_sky(Surface s, SkyShadow shadow, float mapped) {
  if (!ENVIRONMENT_SHADOWS)
    return SkyShadow(vec3(s.occlusion), vec3(s.occlusion), vec3(s.occlusion), vec3(s.occlusion));
  return SkyShadow(min(shadow.matte, mapped), min(shadow.gloss, mapped),
                   TRACED_SHEEN ? shadow.coat : min(shadow.coat, mapped), min(shadow.behind, mapped));
}

Lobes bounced_light(Surface s, Bounce bounce) {
  if (OWN_SHADE == 1) return Lobes(vec3(0.0), TRACED_GLASS ? s.transmitted_share * bounce.through : vec3(0.0));
  if (SHADING == SHADING_UNLIT) return Lobes(vec3(0.0), vec3(0.0));
  Lobes term = Lobes(matte_albedo(s) * bounce.matte, glossy_albedo(s) * bounce.gloss);
  if (brdf_has(s, FEATURE_SHEEN)) term.specular += s.sheen_share * (TRACED_SHEEN ? bounce.coat : bounce.matte);
  if (brdf_has(s, FEATURE_CLEARCOAT)) term.specular += s.coat_share * bounce.coat;
  if (brdf_has(s, FEATURE_TRANSLUCENCY) && !TRACED_SUBSURFACE) term.diffuse += s.translucent_share * bounce.behind;
  if (TRACED_GLASS) term.specular += s.transmitted_share * bounce.through;
  return term;
}

Lobes built_in_ambient(Surface s, Receiver receiver, vec3 ambient_light, SkyShadow shadow, float mapped,
                       float surround_weight) {
  if (SHADING == SHADING_UNLIT) return Lobes(vec3(0.0), vec3(0.0));
  vec3 color = SHADING_IS_PHYSICAL ? s.base_color : s.ambient;
  if (brdf_has(s, FEATURE_TRANSMISSION)) color *= 1.0 - s.transmission * (1.0 - s.metallic);
  Lobes term = Lobes(s.occlusion * color * ambient_light, vec3(0.0));
  if (ENVIRONMENT && OWN_SHADE == 0) {
    vec3 irradiance = environment_irradiance(s.N);
    SkyShadow open = open_sky(s, shadow, mapped);
    term.diffuse += matte_environment(s, irradiance) * open.matte * surround_weight;
    term.specular += glossy_environment(s, receiver, irradiance, open) * surround_weight;
    if (brdf_has(s, FEATURE_TRANSLUCENCY))
      term.diffuse += s.translucent_share * environment_irradiance(-s.N) * open.behind * surround_weight;
  }
  // The probe counts this as what lies behind.
  if (brdf_has(s, FEATURE_TRANSMISSION) && !TRACED_GLASS && !PROBING)
    term.specular += s.transmitted_share * refracted_light(s, receiver);
  return term;
}
