// One filtered texel for each role, in linear values, with straight alpha. `roles` has a bit for each that is there.
struct Texels {
  vec4 of[MAP_ROLE_COUNT];
  int roles;
};
