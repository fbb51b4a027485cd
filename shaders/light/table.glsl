// The light array. LightRow in src/render/blocks.h mirrors a row. Colours hold the light's strength.
struct LightRow {
  vec3 place;  // or the way to a distant light
  float is_nearby;
  vec3 diffuse;
  float inverse_range_squared;
  vec3 specular;
  float absorption;
  vec3 attenuation;
  float edge;
  vec3 direction;
  float cos_outer;
  vec3 ambient;
  float cone_scale;
};

#if LIGHTS_OVERFLOW
// More lights than a uniform block holds feed the same loop from a buffer texture.
uniform samplerBuffer light_overflow;

LightRow light_at(int index) {
  vec4 r[LIGHT_VECTORS];
  for (int i = 0; i < LIGHT_VECTORS; i++) r[i] = texelFetch(light_overflow, index * LIGHT_VECTORS + i);
  return LightRow(r[0].xyz, r[0].w, r[1].xyz, r[1].w, r[2].xyz, r[2].w, r[3].xyz, r[3].w, r[4].xyz, r[4].w, r[5].xyz, r[5].w);
}
#else
layout(std140) uniform LightBlock { LightRow light_table[MAX_LIGHTS]; };

LightRow light_at(int index) { return light_table[index]; }
#endif
