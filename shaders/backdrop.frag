#include "light/environment.glsl"

in vec2 screen_place;
uniform mat3 direction_from_screen;
uniform sampler2D backdrop_image;
out vec4 radiance;

void main() {
  vec3 direction = normalize(direction_from_screen * vec3(screen_place, 1.0));
  vec3 sharp = this_frame.environment_color.rgb * max(textureLod(backdrop_image, panorama_uv(direction), 0.0).rgb, 0.0);
  radiance = vec4(BLURRED ? environment_reflection(direction, this_frame.environment_color.w) : sharp, 1.0);
}
