// Copies the picture so far, but only where something see-through is in view.
uniform sampler2D picture_so_far, first_layer_depths;
out vec4 light;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  light = texelFetch(picture_so_far, pixel, 0);
  if (texelFetch(first_layer_depths, pixel, 0).r == 1.0) discard;
}
