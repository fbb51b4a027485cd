// The lights with a range that may reach this pixel's part of the view. src/render/clusters.c makes the lists.
#include "frame.glsl"

uniform isamplerBuffer cluster_lists;  // where each cluster's list starts, and then the lists

// The first entry of the list, and its end.
ivec2 cluster_span(vec3 offset) {
#ifndef VERTEX_STAGE
  if (!CLUSTERED) return ivec2(0);
  ivec2 tile = ivec2((gl_FragCoord.xy + vec2(this_frame.region.xy)) * this_frame.cluster_scale.x);
  float depth = max(-dot(offset, this_frame.camera_axes[2]), 1e-30);
  int slice = int(max(log2(depth) * this_frame.cluster_scale.y + this_frame.cluster_scale.z, 0.0));
  ivec3 cell = min(ivec3(tile, slice), this_frame.cluster_grid.xyz - 1);
  int cluster = (cell.z * this_frame.cluster_grid.y + cell.y) * this_frame.cluster_grid.x + cell.x;
  return ivec2(texelFetch(cluster_lists, cluster).r, texelFetch(cluster_lists, cluster + 1).r);
#else
  return ivec2(0);
#endif
}
