// S: the share of a light that reaches a surface, from rays or from the light's shadow map.
#include "light/shadow_map.glsl"
#include "light/surfel.glsl"

// A vertex has no surfel, so Gouraud's light is shadowed later, at each pixel.
#ifdef VERTEX_STAGE
const bool heeds_shadows = false;
#elif INTERPOLATION == INTERPOLATION_VERTEX
bool heeds_shadows = true;
#else
const bool heeds_shadows = true;
#endif

Surfels surfels_of(Receiver receiver) {
  return SURFELS && heeds_shadows ? find_surfels(receiver) : Surfels(false, 0, 0, 0, 0);
}

struct LampShadow {
  bool is_cast;
  vec3 matte, gloss;
};

// `start` is where the lamp's words start, and `lobe` is 0 for the matte one and 1 for the glossy.
vec3 traced_share(int start, int tile, int surfel, int lobe) {
  int word = estimate_word(start + 2 * tile + lobe);
  bool is_even = (word & SHADOW_IS_EVEN) != 0;
  int own = estimate_word(is_even || start == 0 ? 0 : start + word - SHADOW_BIAS + surfel),
      share = is_even ? word : own;
  vec3 root = vec3(share & 1023, share >> 10 & 1023, share >> 20 & 1023) * (1.0 / 1023.0);
  return root * root;
}

// `light` is a place in the light array.
LampShadow lamp_shadow(int light, Receiver receiver, Surfels surfels, vec3 L) {
  LampShadow shadow = LampShadow(false, vec3(1.0), vec3(1.0));
  if (LAMP_SHADOWS && heeds_shadows) {
    int start = estimate_word(this_estimates.shadow_starts + light);
    int surfel = dot(receiver.normal, L) < 0.0 ? surfels.behind : surfels.front;
    vec3 matte = traced_share(start, surfels.tile, surfel, 0),
         gloss = LIGHTS_SIZED ? traced_share(start, surfels.tile, surfel, 1) : matte;
    if (start > 0 && surfels.is_found) shadow = LampShadow(true, matte, gloss);
  }
  if (SHADOW_MAPS > 0 && heeds_shadows) {
    int first = -1;
    for (int map = SHADOW_MAPS - 1; map >= 0; map--)
      if (int(shadow_map_at(map).light) == light) first = map;
    vec3 lit = vec3(shadow_by_map(max(first, 0), receiver.offset, L));
    if (first >= 0) shadow = LampShadow(true, shadow.matte * lit, shadow.gloss * lit);
  }
  return shadow;
}

// The shares of the environment's light that reach each lobe. Traced sheen takes the place of `coat`. Its share is
// of the matte lobe's light, so it may be above 1.
struct SkyShadow {
  vec3 matte, gloss, coat, behind;
};

// The mean luminance that each lobe gets from other surfaces. `through` is all that shows through traced glass.
// With `subsurface`, it is the light that went in elsewhere, and `behind` is the share that is left of what goes in
// here.
struct Bounce {
  vec3 matte, gloss, coat, behind, through;
};

Bounce bounce_at(Surfels surfels) {
  if (!INDIRECT || !surfels.is_found) return Bounce(vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0));
  return Bounce(
      estimate_of(surfels.front, ESTIMATE_BOUNCE_MATTE).rgb, estimate_of(surfels.front, ESTIMATE_BOUNCE_GLOSS).rgb,
      estimate_of(surfels.coat, TRACED_SHEEN ? ESTIMATE_BOUNCE_MATTE : ESTIMATE_BOUNCE_GLOSS).rgb,
      estimate_of(surfels.behind, ESTIMATE_BOUNCE_MATTE).rgb, estimate_of(surfels.behind, ESTIMATE_BOUNCE_GLOSS).rgb);
}

SkyShadow sky_shadow(Surfels surfels) {
  if (!ENVIRONMENT_SHADOWS || !heeds_shadows || !surfels.is_found)
    return SkyShadow(vec3(1.0), vec3(1.0), vec3(1.0), vec3(1.0));
  return SkyShadow(estimate_of(surfels.front, ESTIMATE_SKY_MATTE).rgb,
                   estimate_of(surfels.front, ESTIMATE_SKY_GLOSS).rgb,
                   estimate_of(surfels.coat, TRACED_SHEEN ? ESTIMATE_SKY_MATTE : ESTIMATE_SKY_GLOSS).rgb,
                   estimate_of(surfels.behind, ESTIMATE_SKY_MATTE).rgb);
}
