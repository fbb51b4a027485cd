// One triangle over the whole target, at the far plane.
out vec2 screen_place;  // -1 to 1

void main() {
  screen_place = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
  gl_Position = vec4(screen_place, 1.0, 1.0);
}
