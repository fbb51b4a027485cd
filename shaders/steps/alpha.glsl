// Squaring makes roughness look even (Burley 2012).
float lobe_alpha(float roughness) {
  float floored = max(roughness, LEAST_ROUGHNESS);
  return floored * floored;
}
