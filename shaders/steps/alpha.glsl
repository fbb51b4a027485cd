// Squaring makes roughness look even (Burley 2012). The floor keeps α² and the peak of D within a float's precision.
float lobe_alpha(float roughness) {
  float floored = max(roughness, 0.045);
  return floored * floored;
}
