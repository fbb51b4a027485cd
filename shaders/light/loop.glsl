// The one light loop. Culling only changes which lights it is handed.
#include "light/ambient.glsl"
#include "light/arrival.glsl"
#include "light/clusters.glsl"
#include "light/shadow.glsl"

// The shading model, or the user's file, is included last, so that a clash of names is reported there.
Lobes shade(Surface s, vec3 L);
#if OWN_AMBIENT
vec3 ambient(Surface s);
#endif

struct LightSums {
  vec3 ambient, diffuse, specular;
  vec4 detail;  // for the views and the probe; see light_detail
};

// Here `detail` holds the sum of S and the number of lights that reach the point.
void add_one_light(inout LightSums sums, Surface s, int index, float shadow) {
  LightRow light = light_at(index);
  LightArrival arrival = light_arrival(light, s.offset);
  Lobes lobes = shade(s, arrival.L);
  float arriving = arrival.falloff * arrival.cone;
  if (LIGHTS_AMBIENT) sums.ambient += light.ambient * (arriving / PI);
  sums.diffuse += lobes.diffuse * (light.diffuse * (arriving * shadow));
  sums.specular += lobes.specular * ((LIGHTS_WEIGHED ? light.specular : light.diffuse) * (arriving * shadow));
  sums.detail.y += float(arriving > 0.0);
}

// Both loops test at their bottom, because a software driver runs the rest of a body, masked, after a break.
void add_shadowed_lights(inout LightSums sums, Surface s, vec3 offset, vec3 geometric_normal) {
  int i = PROBING ? this_frame.light_ranges.x : 0, end = PROBING ? this_frame.light_ranges.y : SHADOW_LIGHTS;
  if (i >= end) return;
  do {
    float shadow = shadow_term(i, offset, geometric_normal);
    add_one_light(sums, s, i, shadow);
    sums.detail.x += shadow;
  } while (++i < end);
}

// First the lights that reach everywhere, then the cluster's.
void add_plain_lights(inout LightSums sums, Surface s) {
  ivec2 span = cluster_span(s.offset);
  int first = PROBING ? this_frame.light_ranges.z : SHADOW_LIGHTS;
  int everywhere = (CLUSTERED ? this_frame.cluster_grid.w : this_frame.light_ranges.w) - first;
  int count = everywhere + span.y - span.x;
  if (count == 0) return;
  for (int i = 0;;) {
    int index = first + i;
    if (CLUSTERED && i >= everywhere) index = texelFetch(cluster_lists, span.x + i - everywhere).r;
    add_one_light(sums, s, index, 1.0);
    if (++i >= min(count, LIGHTS_OVERFLOW == 1 ? LIMIT_LIGHTS : MAX_LIGHTS)) break;
  }
}

// What a view or the probe wants to know beyond the three terms. The brdf views show one light's factors.
vec4 light_detail(Surface s, vec2 tallies) {
  int question = PROBING ? this_frame.region.w : DETAIL;
  int shadowed = this_frame.light_ranges.y - this_frame.light_ranges.x;
  if (question == DETAIL_TALLIES) return vec4(shadowed > 0 ? tallies.x / float(shadowed) : 1.0, tallies.y, 0.0, 0.0);
  if (this_frame.region.z < 0) return vec4(0.0);
  LightArrival arrival = light_arrival(light_at(this_frame.region.z), s.offset);
  if (question == DETAIL_ARRIVAL) return vec4(arrival.distance, dot(s.N, arrival.L), arrival.falloff, arrival.cone);
  MicrofacetFactors m = microfacet_factors(s, arrival.L);
  return question == DETAIL_FRESNEL ? vec4(m.F, 0.0) : vec4(m.D, m.Vis, 0.0, 0.0);
}

// `offset` and `geometric_normal` say where shadows are looked up.
LightSums light_surface(Surface s, vec3 offset, vec3 geometric_normal) {
  prepare_microfacets(s);
  LightSums sums = LightSums(AMBIENT_LIGHT ? this_frame.ambient_light.rgb : vec3(0.0), vec3(0.0), vec3(0.0), vec4(0.0));
  if (SHADOW_LIGHTS > 0) add_shadowed_lights(sums, s, offset, geometric_normal);
  if (PLAIN_LIGHTS) add_plain_lights(sums, s);
#if OWN_AMBIENT
  sums.ambient = ambient(s) * this_frame.ambient_light.w;
#else
  sums.ambient = built_in_ambient(s, sums.ambient);
#endif
  sums.detail = light_detail(s, sums.detail.xy);
  return sums;
}
