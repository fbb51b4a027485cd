// What one layer's glass refracts: the picture so far, and the depth of the nearest surface in it. Where nothing
// see-through is in view, the background takes its place.
uniform sampler2D picture_so_far, opaque_depths, first_layer_depths, next_layer_depths, background, background_depths;
out vec4 light;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  bool is_bare = HAS_BACKGROUND && texelFetch(first_layer_depths, pixel, 0).r == 1.0;
  float depth = texelFetch(opaque_depths, pixel, 0).r;
  if (HAS_NEXT_LAYER) depth = min(depth, texelFetch(next_layer_depths, pixel, 0).r);
  light = is_bare ? texelFetch(background, pixel, 0) : texelFetch(picture_so_far, pixel, 0);
  gl_FragDepth = is_bare ? texelFetch(background_depths, pixel, 0).r : depth;
}
