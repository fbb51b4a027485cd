// From linear light to what a screen expects. ENCODING names one of these.
uniform float inverse_gamma;

// IEC 61966-2-1.
vec3 encoding_srgb(vec3 linear) {
  return mix(1.055 * pow(max(linear, 0.003), vec3(1.0 / 2.4)) - 0.055, 12.92 * linear, lessThanEqual(linear, vec3(0.0031308)));
}

vec3 encoding_gamma(vec3 linear) { return pow(max(linear, 1e-30), vec3(inverse_gamma)); }

vec3 encoding_none(vec3 linear) { return linear; }
