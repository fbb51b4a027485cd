#include "trace/indirect/hot_light.h"

enum { CLUSTER_GROUPS = 4 };

// Four of them, each taken for a ball that shines evenly all round.
typedef struct Clusters {
  Lanes x, y, z, squared_radius, intensity;
} Clusters;

typedef struct Job {
  const HotSpots *spots;
  const Work *work;
  const RatioSums *gathered;
  const Sparseness *sparseness;
  RatioSums *sums;
  vec4 *lights;
  float *guides;
  Clusters clusters[CLUSTER_GROUPS];
} Job;

// Of some photons' places, by their intensity, which is in the last lane of `first`.
typedef struct Moments {
  vec4 first;
  float second;
} Moments;

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
static void add_moments(const HotSpots *spots, int32_t child, vec3 origin, Moments *moments) {
  for (int i = 0; child > 0 && i < 4; i++)
    add_moments(spots, light_tree_children(&spots->tree, child)[i], origin, moments);
  if (child >= 0) return;
  const Photon *photon = &g_array_index(spots->photons, Photon, ~child);
  vec3 place = photon->position - origin;
  moments->first += with_last(place, 1) * total(photon->near + photon->far);
  moments->second += dot(place, place) * total(photon->near + photon->far);
}

// They are the grandchildren of the tree's root.
static void find_clusters(Job *job) {
  const HotSpots *spots = job->spots;
  vec3 origin = g_array_index(spots->photons, Photon, 0).position;
  for (int i = 0; i < 4 * CLUSTER_GROUPS; i++) {
    int32_t parent = light_tree_children(&spots->tree, 0)[i / 4];
    Moments moments = {0};
    add_moments(spots,
                parent > 0 ? light_tree_children(&spots->tree, parent)[i % 4]
                : i % 4    ? 0
                           : parent,
                origin, &moments);
    float intensity = moments.first[3], scale = 1 / maxf(intensity, 1e-30F);
    vec3 middle = moments.first * scale;
    Clusters *group = &job->clusters[i / 4];
    group->x[i % 4] = origin[0] + middle[0];
    group->y[i % 4] = origin[1] + middle[1];
    group->z[i % 4] = origin[2] + middle[2];
    group->squared_radius[i % 4] =
        maxf(moments.second * scale - dot(middle, middle), 0) + spots->mean_area / 4 + 1e-12F;
    group->intensity[i % 4] = intensity;
  }
}

// The cosine fades smoothly below the horizon, since a kink would show.
static float guide_at(const Job *job, const Surfel *surfel) {
  Lanes sum = splat(0);
  for (const Clusters *c = job->clusters; c < job->clusters + CLUSTER_GROUPS; c++) {
    Lanes x = c->x - surfel->position[0], y = c->y - surfel->position[1], z = c->z - surfel->position[2];
    Lanes squared = x * x + y * y + z * z + c->squared_radius,
          height = x * surfel->normal[0] + y * surfel->normal[1] + z * surfel->normal[2];
    sum += c->intensity * (height + lanes_sqrt(height * height + c->squared_radius + 0.01F * squared)) /
           (squared * lanes_sqrt(squared));
  }
  return sum_of_four(sum) / (24 * PI) + 1e-20F;
}

static void sample_tile(void *user, int tile) {
  const Job *job = user;
  const Work *work = job->work;
  Sparseness sparseness = job->sparseness[tile];
  HotReceiver receivers[BUNDLE];
  int count = 0;
  EACH_IN_SPAN (i, work->pyramid->levels->tiles[tile]) {
    job->sums[i] = (RatioSums){0};
    const Surfel *surfel = &work->pyramid->levels->surfels[i];
    job->guides[i] = guide_at(job, surfel);
    if (!(job->gathered[i].whole[0] > 0)) continue;
    Share share = share_of_block(work, surfel, samples_for(sparseness ? 4 : 8, work->effort, 2, 256), sparseness);
    GlossLobe sheen = {.alpha = 0};
    matte_lobe(work, i, &sheen);
    for (uint32_t point = share.first; point < share.first + (uint32_t)share.count; point++) {
      vec4 weight = (vec4){1, 1, 1, pattern_half(point)} * (share.area / (float)share.count);
      job->sums[i].whole += in_half(weight, pattern_half(point));
      receivers[count++] = (HotReceiver){surfel->position,   surfel->normal,         weight / job->guides[i],
                                         &job->sums[i].part, work->points[point][0], sheen};
      if (count == BUNDLE) hot_spots_sample(job->spots, work->world, receivers, count);
      count %= BUNDLE;
    }
  }
  hot_spots_sample(job->spots, work->world, receivers, count);
}

static void apply_guide(void *user, int tile) {
  const Job *job = user;
  const Level *level = job->work->pyramid->levels;
  EACH_IN_SPAN (i, level->tiles[tile]) job->lights[i] = lanes_max(job->lights[i], splat(0)) * job->guides[i];
}

bool hot_light_find(const HotSpots *spots, const Work *work, const RatioSums *gathered,
                    const Sparseness *sparseness, RatioSums *sums, vec4 *lights, Error *error) {
  Job job = {spots, work, gathered, sparseness, sums, lights};
  if (!(job.guides = scratch_reserve(&work->space->words[1], work_surfel_count(work), sizeof(float), error)))
    return false;
  find_clusters(&job);
  pyramid_each_tile(work->pyramid, sample_tile, &job);
  FilterJob filter = work_filter_job(work, sums, sparseness, lights);
  filter.is_light = true;
  if (!filter_ratios(&filter, error)) return false;
  pyramid_each_tile(work->pyramid, apply_guide, &job);
  return true;
}
