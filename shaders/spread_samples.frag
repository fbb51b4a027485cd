// Lays the four samples of each pixel of some rows one after another, so that they can be read back.
uniform sampler2DMS multisampled;
uniform ivec3 first_row_and_size;
out vec4 value;

void main() {
  int width = first_row_and_size.y, quarter = int(gl_FragCoord.y) & 3, place = quarter * width + int(gl_FragCoord.x);
  int row = min(first_row_and_size.x + (int(gl_FragCoord.y) >> 2), first_row_and_size.z - 1);
  value = texelFetch(multisampled, ivec2(place >> 2, row), place & 3);
}
