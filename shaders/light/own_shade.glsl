// The environment and bounced light, through a user's `shade`, by the split sum (Karis 2013): what it gives out of an
// even surround, times the surround as a lobe of like shape sees it. The first is summed over fixed directions, spread
// as the cosine is and as two GGX lobes, and weighed by the power heuristic (Veach 1995).
#include "light/ambient.glsl"
#include "light/helper_pixels.glsl"

const int OWN_MATTE_SAMPLES = 10, OWN_WIDE_SAMPLES = 4, OWN_NARROW_SAMPLES = 10;

// Otherwise the matte light comes from the cosine's directions alone, which stay where they are as the view changes.
uniform bool own_highlight_is_diffuse;

// Reflection by the facets that the viewer sees, about +Z (Dupuy and Benyoub 2023).
vec3 own_lobe_direction(vec3 V, vec2 alphas, float share, vec2 around) {
  vec3 stretch = vec3(alphas, 1.0), view = normalize(V * stretch);
  float z = (1.0 - share) * (1.0 + view.z) - view.z;
  return reflect(-V, normalize((vec3(around * sqrt(max(1.0 - z * z, 0.0)), z) + view) * stretch));
}

float own_lobe_density(vec3 V, vec2 alphas, vec3 H) {
  vec3 slant = H / vec3(alphas, 1.0);
  float spread = dot(slant, slant);
  return 0.5 / (PI * alphas.x * alphas.y * spread * spread * (V.z + length(V * vec3(alphas, 1.0))));
}

// In the highlight's axes.
struct OwnLobe {
  mat3 axes;
  vec3 V;
  vec2 narrow, wide;
};

vec3 own_direction(OwnLobe lobe, int index, vec2 around) {
  int wide = index - OWN_MATTE_SAMPLES, narrow = wide - OWN_WIDE_SAMPLES;
  float share = wide < 0     ? (float(index) + 0.5) / float(OWN_MATTE_SAMPLES)
                : narrow < 0 ? (float(wide) + 0.5) / float(OWN_WIDE_SAMPLES)
                             : (float(narrow) + 0.5) / float(OWN_NARROW_SAMPLES);
  return wide < 0 ? vec3(around * sqrt(share), sqrt(1.0 - share))
                  : own_lobe_direction(lobe.V, narrow < 0 ? lobe.wide : lobe.narrow, share, around);
}

// What it gives out of an even surround of 1.
struct OwnAlbedos {
  Lobes whole, in_highlight;  // the second is the part that lies within the narrow lobe
  vec3 from_behind;
  vec2 lean;  // of the matte light's mean direction, beyond that of Lambert's
};

OwnAlbedos own_albedos(Surface s, OwnLobe lobe) {
  vec3 counts = vec3(OWN_MATTE_SAMPLES, own_has_highlight() ? vec2(OWN_WIDE_SAMPLES, OWN_NARROW_SAMPLES) : vec2(0.0)),
       lean = vec3(0.0);
  int count = int(counts.x + counts.y + counts.z), i = 0;
  Lobes whole = Lobes(vec3(0.0), vec3(0.0)), near = whole, lobes;
  vec2 around = vec2(cos(2.0 * PI * this_frame.noise_phase), sin(2.0 * PI * this_frame.noise_phase)),
       even_lean = vec2(0.0);
  vec2 of_ggx = vec2(1e-9);  // the sums `whole` and `near` of the narrow lobe itself
  do {                       // the last round looks straight behind
    vec3 L = i < count ? own_direction(lobe, i, around) : vec3(0.0, 0.0, -1.0), H = brdf_half_vector(L, lobe.V);
    vec3 densities =
        counts * vec3(L.z / PI, own_lobe_density(lobe.V, lobe.wide, H), own_lobe_density(lobe.V, lobe.narrow, H));
    lobes = shade(s, lobe.axes * L);
    if (L.z > 1e-4) {
      float own = densities[int(i >= OWN_MATTE_SAMPLES) + int(i >= OWN_MATTE_SAMPLES + OWN_WIDE_SAMPLES)];
      float weight = own / dot(densities, densities), alone = i < OWN_MATTE_SAMPLES ? 1.0 / own : 0.0;
      vec3 matte = max(lobes.diffuse, 0.0) * (own_highlight_is_diffuse ? weight : alone),
           gloss = max(lobes.specular, 0.0) * weight;
      float nearness = densities.z / (densities.x + densities.y + densities.z);
      whole = Lobes(whole.diffuse + matte, whole.specular + gloss);
      near = Lobes(near.diffuse + matte * nearness, near.specular + gloss * nearness);
      of_ggx += densities.z * weight * vec2(1.0, nearness);
      lean += vec3(L.xy, 1.0) * dot(max(lobes.diffuse, 0.0), vec3(alone));
      even_lean += L.xy * (alone * L.z / PI);
    }
    around = mat2(-0.7373689, 0.6754903, -0.6754903, -0.7373689) * around;  // by the golden angle
  } while (++i <= count && !is_idle_helper());
  float scale = of_ggx.x / of_ggx.y;
  near = Lobes(own_highlight_is_diffuse ? min(near.diffuse * scale, whole.diffuse) : vec3(0.0),
               min(near.specular * scale, whole.specular));
  return OwnAlbedos(whole, near, max(PI * lobes.diffuse, 0.0),
                    lean.z > 0.0 && !own_highlight_is_diffuse ? lean.xy / lean.z - even_lean : vec2(0.0));
}

// A stretched lobe is taken for a row of round ones.
vec3 own_reflection(OwnLobe lobe, float min_blur) {
  const int TAPS = 7;
  float across = min(lobe.narrow.x, lobe.narrow.y);
  vec2 stretch = sqrt(max(lobe.narrow * lobe.narrow - across * across, 0.0));
  float blur = sqrt(max(sqrt(across * across + 0.1 * dot(stretch, stretch)), min_blur));
  int taps = abs(own_lobes.x - own_lobes.y) > 0.1 * own_lobes.x ? TAPS : 1, i = 0;
  vec4 sum = vec4(0.0);
  do {
    float along = float(2 * i + 1 - taps) / float(TAPS - 1);
    vec3 L = reflect(-lobe.V, normalize(vec3(stretch * along, 1.0)));
    sum +=
        vec4(sunless_reflection(lobe.axes * L, blur), 1.0) * (exp(-2.0 * along * along) * clamp(4.0 * L.z, 1e-3, 1.0));
  } while (++i < taps && !is_idle_helper());
  return sum.rgb / sum.a;
}

Lobes own_surround_light(Surface s, Receiver receiver, SkyShadow open, Bounce bounce) {
  mat3 axes = highlight_axes(s, s.N);
  vec2 alphas = highlight_alphas(s);
  OwnLobe lobe = OwnLobe(axes, normalize(vec3((s.V * axes).xy, max(dot(s.V, s.N), 1e-3))), alphas, sqrt(alphas));
  OwnAlbedos albedos = own_albedos(s, lobe);
  vec3 broad = bounce.matte, sharp = bounce.gloss, behind = bounce.behind;
  if (ENVIRONMENT) {
    broad += open.matte * environment_irradiance(axes * normalize(vec3(albedos.lean, 2.0 / 3.0)));
    sharp += open.gloss * own_reflection(lobe, receiver.spread);
    behind += open.behind * environment_irradiance(-s.N);
  }
  if (!own_has_highlight()) sharp = broad;  // then no rays were cast for one
  Lobes whole = albedos.whole, near = albedos.in_highlight, sun = Lobes(vec3(0.0), vec3(0.0));
#if ENVIRONMENT_SUNS > 0
  for (int i = 0; i < ENVIRONMENT_SUNS; i++) {
    vec3 L = this_environment.to_suns[i].xyz;
    if (!own_has_highlight() || dot(receiver.normal, L) <= 0.0) continue;
    vec3 light =
        this_environment.sun_lights[i].rgb * open.gloss * sun_share(max(min(alphas.x, alphas.y), receiver.spread));
    Lobes lobes = shade(s, L);
    vec3 broad_part = (whole.diffuse - near.diffuse) * (max(dot(s.N, L), 0.0) / PI);
    sun.diffuse += own_highlight_is_diffuse ? max(lobes.diffuse - broad_part, 0.0) * light : vec3(0.0);
    sun.specular += lobes.specular * light;
  }
#endif
  vec3 diffuse = (whole.diffuse - near.diffuse) * broad + near.diffuse * sharp + albedos.from_behind * behind;
  return Lobes(diffuse + sun.diffuse, (whole.specular - near.specular) * broad + near.specular * sharp + sun.specular);
}
