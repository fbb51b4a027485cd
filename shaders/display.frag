// Averages a pixel's samples. EACH_SAMPLE and THE_MEAN name the steps taken before and after. Tone mapping comes before
// the mean, or the edge of a very bright thing would be as jagged as with one sample. Colours are premultiplied.
#include "display/tonemap.glsl"
#include "steps/encode.glsl"

#if SAMPLES > 1
uniform sampler2DMS display_source;
#else
uniform sampler2D display_source;
#endif
uniform float exposure_factor, weight;
uniform ivec2 tile_corner;
out vec4 result;

vec3 straight(vec4 pixel) { return TRANSPARENT ? pixel.rgb / max(pixel.a, 1e-10) : pixel.rgb; }

vec4 unchanged(vec4 pixel) { return pixel; }

vec4 exposed(vec4 pixel) { return vec4(pixel.rgb * exposure_factor, pixel.a); }

// The upper bound keeps the curves' squares within a float.
vec4 tonemapped(vec4 pixel) {
  vec3 shown = clamp(TONEMAP(clamp(straight(exposed(pixel)), 0.0, 1e15)), 0.0, 1.0);
  return TRANSPARENT ? vec4(shown * pixel.a, pixel.a) : vec4(shown, 1.0);
}

// From -0.5 to 0.5, along Roberts' R2 sequence: even, and the same in every run.
float dither_noise() {
  uvec2 pixel = uvec2(ivec2(gl_FragCoord.xy) + tile_corner);
  return float((pixel.x * 3242174889u + pixel.y * 2447445414u) >> 8) / 16777216.0 - 0.5;
}

vec4 encoded(vec4 pixel) {
  vec3 codes = encode_for_screen(straight(pixel));
  return vec4(DITHER ? codes + dither_noise() / 255.0 : codes, pixel.a);
}

void main() {
  vec4 sum = vec4(0.0);
  for (int i = 0; i < SAMPLES; i++) sum += EACH_SAMPLE(texelFetch(display_source, ivec2(gl_FragCoord.xy), i));
  result = THE_MEAN(sum * (weight / float(SAMPLES)));
}
