// The one light loop. Culling only changes which lights it is handed.
#include "material/map_transforms.glsl"
#include "material/table.glsl"

// The shading model, or the user's file, is included last, so that a clash of names is reported there.
Lobes shade(Surface s, vec3 L);
#if OWN_AMBIENT
vec3 ambient(Surface s);
#endif

#include "light/ambient.glsl"
#include "light/clusters.glsl"
#include "light/fog.glsl"
#include "light/occlusion.glsl"
#if OWN_SHADE
#include "light/own_shade.glsl"
#endif
#include "light/glint.glsl"
#include "light/sized.glsl"

struct LightSums {
  vec3 ambient, diffuse, specular;
  vec4 detail;  // for the views and the probe; see light_detail
};

// What the views and the probe want to know of the lights. The compiler drops it when they do not ask.
struct LightTallies {
  vec2 shadow;  // what the lights with shadows add, and what they would add without them
  float count;  // of those that reach the point
  vec3 irradiance;
};

float luminance_of(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }

void add_one_light(inout LightSums sums, inout LightTallies tallies, Surface s, Receiver receiver, Surfels surfels,
                   int index) {
  LightRow light = light_at(index);
  LightArrival arrival = light_arrival(light, s.offset);
  float cosine = max(dot(s.N, arrival.L), 0.0), reaching = arrival.falloff * arrival.cone;
  vec3 glints = HAS_PLANE_footprint ? take_glints(s, receiver, light, arrival) : vec3(0.0);
  Lobes lobes;
  if (LIGHTS_SIZED) lobes = sized_lamp_lobes(s, light, arrival, cosine);
  else lobes = shade(s, arrival.L);
  if (HAS_PLANE_footprint) lobes.specular += glints;
  vec3 arriving = arrival.pattern * reaching;
  vec3 diffuse = lobes.diffuse * (light.diffuse * arriving),
       specular = lobes.specular * ((LIGHTS_WEIGHED ? light.specular : light.diffuse) * arriving);
  LampShadow shadow = lamp_shadow(index, receiver, surfels, arrival.L);
  if (brdf_has(s, FEATURE_SUBSURFACE) && !INDIRECT) {
    diffuse *= 1.0 - 0.6 * subsurface_passing(s);
    sums.diffuse += subsurface_lobe(s, receiver, arrival.L, shadow.is_cast, shadow.matte) * light.diffuse * arriving *
                    arrival.facing;
  }
  if ((FEATURES & (FEATURE_TRANSMISSION | FEATURE_THIN)) == FEATURE_TRANSMISSION && OWN_SHADE == 0 && !TRACED_GLASS) {
    vec3 glow = lamp_through_glass(s, receiver, arrival.L, length(light.half_size) * 0.7 / arrival.distance);
    // The glass is in the shadow too, and must not tint the light twice. So only a deep shadow counts.
    sums.specular += glow * light.specular * arriving * arrival.facing * min(4.0 * brdf_largest(shadow.matte), 1.0);
  }
  if (LIGHTS_AMBIENT) sums.ambient += light.ambient * arriving * (arrival.facing / PI);
  sums.diffuse += diffuse * shadow.matte;
  sums.specular += specular * shadow.gloss;
  vec3 matte = diffuse + 1e-9 * light.diffuse * arriving;  // so that a black surface has a shadow too
  if (shadow.is_cast)
    tallies.shadow +=
        vec2(luminance_of(matte * shadow.matte + specular * shadow.gloss), luminance_of(matte + specular));
  tallies.count += float(reaching > 0.0);
  tallies.irradiance += light.diffuse * arriving * shadow.matte * cosine;
}

// First the lights that reach everywhere, then the cluster's. The loop tests at its bottom, because a software driver
// runs the rest of a body, masked, after a break.
void add_lights(inout LightSums sums, inout LightTallies tallies, Surface s, Receiver receiver, Surfels surfels) {
  ivec2 span = cluster_span(receiver);
  int first = PROBING ? this_lighting.lights.x : 0;
  int everywhere = (CLUSTERED ? this_lighting.first_clustered : this_lighting.lights.y) - first;
  int count = everywhere + span.y - span.x;
  if (count == 0) return;
  for (int i = 0;;) {
    int index = first + i;
    if (CLUSTERED && i >= everywhere) index = texelFetch(cluster_lists, span.x + i - everywhere).r;
    add_one_light(sums, tallies, s, receiver, surfels, index);
    if (++i >= min(count, LIGHTS_OVERFLOW == 1 ? LIMIT_LIGHTS : MAX_LIGHTS) || (LIGHTS_SIZED && is_idle_helper()))
      break;
  }
}

// See sun_share. The lobes are as wide as the slices that are read, or a smooth curve would sparkle.
vec3 highlight_of_sun(int sun, Surface s, Receiver receiver, SkyShadow open) {
  s.alpha = max(s.alpha, receiver.spread);
  s.alphas = max(s.alphas, receiver.spread);
  s.coat_alpha = max(s.coat_alpha, receiver.spread);
  vec3 L = this_environment.to_suns[sun].xyz, gain = SHADING_IS_PHYSICAL ? vec3(1.0) : classic_gain(s);
  vec3 light = BASE_LOBES(s, L).specular * gain * open.gloss * sun_share(round_alpha(s, receiver));
  if (HAS_COAT) light += brdf_coat_lobe(s, L) * open.coat * sun_share(s.coat_alpha);
  return light * this_environment.sun_lights[sun].rgb * float(dot(receiver.normal, L) > 0.0);
}

// A loop here would have the driver round a relit fragment otherwise than a drawn one.
vec3 highlights_of_suns(Surface s, Receiver receiver, SkyShadow open) {
#if MAX_PANORAMA_SUNS != 4
#error "each sun needs a line here"
#endif
  vec3 sum = highlight_of_sun(0, s, receiver, open);
  if (ENVIRONMENT_SUNS > 1) sum += highlight_of_sun(1, s, receiver, open);
  if (ENVIRONMENT_SUNS > 2) sum += highlight_of_sun(2, s, receiver, open);
  if (ENVIRONMENT_SUNS > 3) sum += highlight_of_sun(3, s, receiver, open);
  return sum;
}

// A loop that should run four times. If it ends early, the driver has used up its allowance of rounds, and lights are
// missing.
bool loops_were_cut_short() {
  if (PROBING || (OWN_SHADER == 0 && !LIGHTS_SIZED)) return false;
  int rounds = 0;
  do rounds++;
  while (rounds < 4 + int(this_frame.tile_scale < 0.0));
  return rounds < 4;
}

// What a view or the probe wants to know beyond the three terms. The brdf views show one light's factors.
vec4 light_detail(Surface s, LightTallies tallies, vec3 ambient_gloss) {
  int question = PROBING ? this_lighting.question : DETAIL;
  if (question == DETAIL_TALLIES)
    return vec4(tallies.shadow.y > 0.0 ? tallies.shadow.x / tallies.shadow.y : 1.0, tallies.count, 0.0, 0.0);
  if (question == DETAIL_GLOSS) return vec4(ambient_gloss, 0.0);
  if (question == DETAIL_IRRADIANCE) return vec4(tallies.irradiance, 0.0);
  if (this_lighting.studied_light < 0) return vec4(0.0);
  LightArrival arrival = light_arrival(light_at(this_lighting.studied_light), s.offset);
  if (question == DETAIL_ARRIVAL)
    return vec4(arrival.distance, dot(s.N, arrival.L), arrival.falloff,
                arrival.cone * arrival.facing * luminance_of(arrival.pattern));
  MicrofacetFactors m = microfacet_factors(s, arrival.L);
  return question == DETAIL_FRESNEL ? vec4(m.F, 0.0) : vec4(m.D, m.Vis, 0.0, 0.0);
}

// The matte light of a normal that leans by `tilt` along the surface. The share of the grazing light that it faces is
// the start of a clamped cosine's Fourier series. A steep slope gets that twice, since the path tracer folds what its
// lobe has under the surface.
vec3 tilted_bounce(vec3 matte, vec3 tilt, int surfel) {
  matte *= max(1.0 + dot(tilt, estimate_of(surfel, ESTIMATE_BOUNCE_TILT).xyz), 0.0);
  if (!GRAZING_GLOW) return matte;
  vec3 from = estimate_of(surfel, ESTIMATE_GRAZING_FROM).xyz;
  float size = length(tilt), along = dot(from, tilt) / max(size, 1e-6);
  float faced = 1.0 / PI + 0.5 * along + 2.0 / (3.0 * PI) * (2.0 * along * along - dot(from, from));
  return matte + estimate_of(surfel, ESTIMATE_GRAZING).rgb * (size * max(faced, 0.0) * min(1.0 + 3.0 * size, 2.0));
}

// The path tracer's camera sees no lamps, nor does it through a clear sheet. So that has no lobe for them.
Surface as_lamps_light_it(Surface s) {
  if (INDIRECT && s.roughness <= MIN_ROUGHNESS) s.features &= ~FEATURE_THIN;
  return s;
}

// Leaves in `s` the occlusion and the emission that the views show.
LightSums light_surface(inout Surface s, Receiver seen) {
  if ((FEATURES & (FEATURE_TRANSLUCENCY | FEATURE_THIN)) == FEATURE_TRANSLUCENCY)
    s.translucency_color *= left_after_absorption(s, s.thickness);
  prepare_microfacets(s);
  if (brdf_has(s, FEATURE_CLEARCOAT)) s.emission *= 1.0 - s.coat_fresnel;
  float mapped_occlusion = s.occlusion, surround_weight = PROBING ? this_lighting.surround_weight : 1.0;
  s.occlusion *= screen_occlusion_at(seen);
  Surfels surfels = surfels_of(seen);
  if (FOG && heeds_shadows)
    fog_in_front = surfels.is_found ? estimate_of(surfels.front, ESTIMATE_FOG) : fog_beyond(seen.pixel);
  LightSums sums = LightSums(AMBIENT_LIGHT ? this_lighting.ambient_light * surround_weight : vec3(0.0), vec3(0.0),
                             vec3(0.0), vec4(0.0));
  LightTallies tallies = LightTallies(vec2(0.0), 0.0, vec3(0.0));
  if (LIGHTS) add_lights(sums, tallies, as_lamps_light_it(s), seen, surfels);
  SkyShadow shadow = sky_shadow(surfels);
  vec3 sky = environment_irradiance(s.N) * surround_weight,
       sky_unshadowed = sky * (SHADING_IS_PHYSICAL ? s.base_color : s.diffuse);
  tallies.irradiance +=
      PI * (sums.ambient * s.occlusion + sky * (ENVIRONMENT_SHADOWS ? shadow.matte : vec3(s.occlusion)));
  if (ENVIRONMENT_SHADOWS)
    tallies.shadow += vec2(luminance_of(sky_unshadowed * shadow.matte), luminance_of(sky_unshadowed));
#if OWN_AMBIENT
  s.occlusion = min(s.occlusion, luminance_of(shadow.matte));
  Lobes rest = Lobes(ambient(s) * surround_weight, vec3(0.0));
#else
  Lobes rest = built_in_ambient(s, seen, sums.ambient, shadow, mapped_occlusion, surround_weight);
#endif
  if (ENVIRONMENT_SUNS > 0 && OWN_SHADE == 0) rest.specular += highlights_of_suns(s, seen, shadow) * surround_weight;
  Bounce bounce = bounce_at(surfels);
  if (INDIRECT) {
    if ((HAS_MAP(MAP_NORMAL) || OWN_NORMAL) && surfels.is_found) {
      vec3 tilt = s.N - seen.normal * dot(s.N, seen.normal);
      bounce.matte = tilted_bounce(bounce.matte, tilt, surfels.front);
      if (TRACED_SHEEN) bounce.coat = tilted_bounce(bounce.coat, tilt, surfels.coat);
    }
    Lobes bounced = bounced_light(s, bounce);
    rest = Lobes(rest.diffuse + bounced.diffuse * surround_weight, rest.specular + bounced.specular * surround_weight);
    tallies.irradiance += PI * surround_weight * bounce.matte;
    if (TRACED_SUBSURFACE) {
      sums.diffuse *= bounce.behind;
      rest.diffuse = rest.diffuse * bounce.behind + s.matte_share * bounce.through * surround_weight;
    }
  }
#if OWN_SHADE && !OWN_AMBIENT
  if (ENVIRONMENT || INDIRECT) {
    Lobes own = own_surround_light(s, seen, open_sky(s, shadow, mapped_occlusion), bounce);
    rest = Lobes(rest.diffuse + own.diffuse * surround_weight, rest.specular + own.specular * surround_weight);
  }
#endif
  sums.ambient = rest.diffuse + rest.specular;
  sums.detail = light_detail(s, tallies, rest.specular);
  return sums;
}
