// Splits the beam with the most light in two, until the beams cover the picture too often to be quick.
#include "trace/fog/photon_beams.h"

enum { TYPICAL_BEAMS = 1024, FEWEST_TO_SPLIT = 24 };

#define OVERDRAW 48.0F  // the beams' area as the camera sees it, over the picture's

// A beam's squared radius, over the variance of its photons about its axis. At 3 the two would be equally wide, but
// neighbouring beams must overlap, or they would show as streaks.
#define OVERLAP 8.0F

// What is known of a beam while the tree is built.
typedef struct Cluster {
  Flight *flights;
  guint count, parent, depth;
  vec3 start_variance, end_variance;  // along each axis
  float coverage;                     // of the picture
  float urge;                         // to be split; 0 if it cannot be, or has been
} Cluster;

typedef struct Build {
  const Work *work;
  GArray *beams, *clusters;  // the two go together
  float overdraw;
} Build;

// Returns the total of their flux.
static float find_axis(PhotonBeam *beam, const Cluster *cluster) {
  vec3 origin = cluster->flights->start;
  float flux = 0;
  for (const Flight *flight = cluster->flights; flight < cluster->flights + cluster->count; flight++) {
    flux += total(flight->flux);
    beam->light += flight->flux * length(flight->end - flight->start);
    beam->start += (flight->start - origin) * total(flight->flux);
    beam->way += (flight->end - flight->start) * total(flight->flux);
  }
  beam->start = origin + beam->start / flux;
  beam->way /= flux;
  return flux;
}

static void find_spread(PhotonBeam *beam, Cluster *cluster, float flux) {
  vec3 along = normalize(beam->way);
  for (const Flight *flight = cluster->flights; flight < cluster->flights + cluster->count; flight++) {
    vec3 start = flight->start - beam->start, end = flight->end - beam->start - beam->way;
    float share = total(flight->flux) / flux;
    cluster->start_variance += start * start * share;
    cluster->end_variance += end * end * share;
    beam->squared_radius += square_of_line(cross(start, along), cross(end - start, along)) * (OVERLAP * share);
  }
  for (int end = 0; end < 2; end++) beam->bounds[end] = safe_sqrt(quadratic_at(beam->squared_radius, (float)end));
}

static Quadratic depth_along(const PhotonBeam *beam, const Fogs *fogs) {
  Ray axis = {beam->start, normalize(beam->way), length(beam->way)};
  float half = fogs_depth(fogs, &axis, axis.length / 2), whole = fogs_depth(fogs, &axis, axis.length);
  return vec(0, 2 * half - whole / 2, 2 * whole - 4 * half);
}

static void enclose(PhotonBeam *whole, const PhotonBeam *part) {
  vec3 gap = part->start - whole->start;
  whole->bounds[0] = maxf(whole->bounds[0], length(gap) + part->bounds[0]);
  whole->bounds[1] = maxf(whole->bounds[1], length(gap + part->way - whole->way) + part->bounds[1]);
}

static void weigh(const Work *work, const PhotonBeam *beam, Cluster *cluster) {
  const Level *level = work->pyramid->levels;
  float spread = sqrtf(total(cluster->start_variance + cluster->end_variance));
  float cell = work_cell_size(work, beam->start + beam->way / 2, length(beam->way) / 2);
  float area = (beam->bounds[0] + beam->bounds[1] + 4 * cell) * (length(beam->way) + spread);
  cluster->coverage = minf(area / (square(cell) * (float)level->width * (float)level->height), 1);
  bool may_split = cluster->count >= FEWEST_TO_SPLIT && cluster->depth < MAX_BEAM_DEPTH && spread > cell / 2;
  cluster->urge = may_split ? total(beam->light) : 0;
}

static void add_beam(Build *build, Cluster cluster) {
  PhotonBeam beam = {.detail = INFINITY};
  find_spread(&beam, &cluster, find_axis(&beam, &cluster));
  beam.depth = depth_along(&beam, &build->work->world->fogs);
  weigh(build->work, &beam, &cluster);
  for (guint above = cluster.parent, left = cluster.depth; left > 0; left--) {
    enclose(&g_array_index(build->beams, PhotonBeam, above), &beam);
    above = g_array_index(build->clusters, Cluster, above).parent;
  }
  build->overdraw += cluster.coverage;
  g_array_append_val(build->beams, beam);
  g_array_append_val(build->clusters, cluster);
}

// At the mean of the coordinate that varies most. Returns how many lie below that.
static guint partition(const PhotonBeam *beam, const Cluster *cluster) {
  bool by_end = largest(cluster->end_variance) > largest(cluster->start_variance);
  vec3 variance = by_end ? cluster->end_variance : cluster->start_variance;
  vec3 mean = by_end ? beam->start + beam->way : beam->start;
  int axis = variance[0] == largest(variance) ? 0 : variance[1] == largest(variance) ? 1 : 2;
  guint below = 0;
  for (guint i = 0; i < cluster->count; i++) {
    Flight flight = cluster->flights[i];
    cluster->flights[i] = cluster->flights[below];
    cluster->flights[below] = flight;
    below += (by_end ? flight.end : flight.start)[axis] < mean[axis];
  }
  return below;
}

static void split(Build *build, guint index, float detail) {
  PhotonBeam *beam = &g_array_index(build->beams, PhotonBeam, index);
  Cluster whole = g_array_index(build->clusters, Cluster, index);
  g_array_index(build->clusters, Cluster, index).urge = 0;
  guint below = partition(beam, &whole);
  if (below == 0 || below == whole.count) return;
  beam->detail = detail;
  beam->parts = build->beams->len;
  build->overdraw -= whole.coverage;
  add_beam(build, (Cluster){whole.flights, below, index, whole.depth + 1});
  add_beam(build, (Cluster){whole.flights + below, whole.count - below, index, whole.depth + 1});
}

static guint most_urgent(const GArray *clusters) {
  guint best = 0;
  for (guint i = 1; i < clusters->len; i++)
    if (g_array_index(clusters, Cluster, i).urge > g_array_index(clusters, Cluster, best).urge) best = i;
  return best;
}

void photon_beams_build(PhotonBeams *beams, GArray *flights, const Work *work) {
  photon_beams_clear(beams);
  if (!flights->len) return;
  g_autoptr(GArray) clusters = g_array_new(false, false, sizeof(Cluster));
  Build build = {work, beams->all = g_array_new(false, false, sizeof(PhotonBeam)), clusters};
  add_beam(&build, (Cluster){(Flight *)(void *)flights->data, flights->len});
  float scale = sqrtf(work_ray_scale(work));
  for (;;) {
    guint next = most_urgent(clusters);
    float detail = maxf(build.overdraw / OVERDRAW, (float)clusters->len / (2 * TYPICAL_BEAMS * scale));
    if (detail >= 1 || !(g_array_index(clusters, Cluster, next).urge > 0)) break;
    split(&build, next, detail);
  }
}
