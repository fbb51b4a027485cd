// A glow that is a Gaussian in the angle between the view and the surface's edge.
uniform float width = 0.35;  // 0.05 to 1
uniform vec3 glow = vec3(0.2, 0.9, 1.6);

Lobes shade(Surface s, vec3 L) { return Lobes(s.base_color / PI * max(dot(s.N, L), 0.0), vec3(0.0)); }

vec3 ambient(Surface s) {
  float from_edge = asin(clamp(dot(s.N, s.V), 0.0, 1.0));
  return glow * exp(-from_edge * from_edge / (2.0 * width * width));
}
