// Light that leaves glowing things, for photons.
#include "trace/glow/field.h"

#include "trace/lobes/cosine.h"

// By its flux. `choice` is renewed.
static const GlowTriangle *pick_triangle(const GlowField *field, float *choice) {
  int32_t picked = 0;
  do {
    const GlowNode *node = &field->nodes[picked];
    float sum = 0;
    picked = node->children[0];
    for (int lane = 0; lane < 4; lane++)
      if (reservoir_takes(&sum, choice, glow_node_intensities(node)[lane])) picked = node->children[lane];
  } while (picked > 0);
  return &field->triangles[~picked];
}

Ray glow_field_emit(const GlowField *field, float choice, vec4 random, vec3 *flux) {
  const GlowTriangle *triangle = pick_triangle(field, &choice);
  const vec3 *corners = triangle->corners;
  Basis basis = basis_about(triangle->normal * (triangle->is_two_sided && choice < 0.5F ? -1.0F : 1.0F));
  Hit place = patch_place(&(Patch){.scale = 1}, random[2], random[3]);
  vec3 start = corners[0] + (corners[1] - corners[0]) * place.u + (corners[2] - corners[0]) * place.v;
  float margin = 0x1p-18F * largest(lanes_abs(corners[0]) + lanes_abs(corners[1]) + lanes_abs(corners[2]));
  *flux = triangle->luminance * (field->flux / maxf(total(triangle->luminance), 1e-30F));
  return (Ray){start + basis.z * margin, basis_out(&basis, cosine_sample(random)), INFINITY};
}
