// Depth peeling. PEELS is 1 for the nearest layer, 2 for a later one, and undefined where nothing is peeled.
#ifdef PEELS
uniform sampler2D opaque_depths, nearer_depths;

bool is_in_layer() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  return gl_FragCoord.z <= texelFetch(opaque_depths, pixel, 0).r && (PEELS == 1 || gl_FragCoord.z > texelFetch(nearer_depths, pixel, 0).r);
}
#endif
