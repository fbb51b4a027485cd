// How much of the facets both the light and the viewer see, over 4 (N·L)(N·V).

// Height-correlated Smith (Heitz 2014), as glTF has it.
float brdf_vis_smith(float n_dot_l, float n_dot_v, float alpha) {
  float a2 = alpha * alpha;
  float masking = n_dot_l * sqrt(n_dot_v * n_dot_v * (1.0 - a2) + a2);
  float shadowing = n_dot_v * sqrt(n_dot_l * n_dot_l * (1.0 - a2) + a2);
  return 0.5 / max(masking + shadowing, 1e-9);
}

// Schlick's form, with the k that Karis (2013) fitted for lamps.
float brdf_vis_schlick(float n_dot_l, float n_dot_v, float roughness) {
  float k = (roughness + 1.0) * (roughness + 1.0) / 8.0;
  return 0.25 / ((n_dot_l * (1.0 - k) + k) * (n_dot_v * (1.0 - k) + k));
}
