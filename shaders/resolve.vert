// One triangle over the whole target. A software driver reads a uniform once for each pixel but a flat varying once for
// all, so it also hands on what every pixel needs.
uniform mat3 exposure;
flat out vec3 backdrop_color;
flat out mat3 exposure_matrix;

void main() {
  backdrop_color = this_environment.backdrop;
  exposure_matrix = exposure;
  gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0);
}
