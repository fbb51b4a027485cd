// Lights the sites with the lamps, and passes that light on from site to site.
#include <stdatomic.h>

#include "base/cancel.h"
#include "base/golden.h"
#include "base/parallel.h"
#include "trace/indirect/hot_guide.h"
#include "trace/indirect/sites.h"

#define SETTLED_SHARE 0.03F  // of the light; when all further bounces would add less, they are extrapolated

typedef struct Job {
  const Sites *sites;
  const Work *work;
  const PhotonMap *photons;
  vec4 *lit;     // straight from all sources
  vec4 *hot;     // the part of that which belongs to hot spots, taken out of it; or NULL
  vec4 *thrown;  // and the part that photons carry, also taken out
  vec4 *before, *after;
  SiteHighlight *highlights;
  uint8_t *traits;
  SiteLight light;
  HotGuide guide;
  const Generation *generation;
  vec4 *run_totals;
} Job;

// Shadow rays to one lamp, or to whichever was picked.
typedef struct Shadows {
  Ray rays[MAX_BATCH_RAYS];
  Shadowing rules[MAX_BATCH_RAYS];
  vec3 lights[MAX_BATCH_RAYS], thrown_shares[MAX_BATCH_RAYS];
  float hot_shares[MAX_BATCH_RAYS];
  uint32_t owners[MAX_BATCH_RAYS];
  Incidence incidences[MAX_BATCH_RAYS];  // of the sites from `first` on
  uint32_t first;
  int count;
} Shadows;

static vec4 random_of(const Job *job, const Site *site) {
  return job->work->points[(2 * site->pattern + (site_half(site) < 0)) % PATTERN_LENGTH];
}

// Of the lobe on the side that this direction leads to.
static float site_response(const Job *job, uint32_t index, vec3 direction) {
  const Site *site = cache_site(&job->sites->cache, index);
  if (dot(direction, site->normal) <= 0) return gathering_density(NULL, -site->normal, direction);
  if (!site_is_mirror(site)) return gathering_density(NULL, site->normal, direction);
  GlossLobe lobe = site_lobe(job->sites, job->work->world, index);
  return gathering_density(&lobe, site->normal, direction);
}

// From close by, one end of a long panel gives far more light than the other. So one of several points is picked by
// its light (Talbot et al. 2005).
static bool sample_for_site(const Lamp *lamp, const Site *site, vec4 random, LightSample *sample) {
  enum { TRIES = 16 };
  float reach = maxf(lamp->row.half_size[0], lamp->row.half_size[1]);
  if (lamp->staged->is_distant || length(lamp->position - site->position) > 1.5F * reach)
    return lamp_sample(lamp, site->position, random, sample);
  float sum = 0, choice = random[3], picked = 0;
  for (int i = 0; i < TRIES; i++) {
    LightSample tried;
    vec2 place = {((float)i + random[0]) / TRIES, random[1] + (float)i * (float)GOLDEN_SHARE};
    place[1] -= (float)(int)place[1];
    if (lamp->row.half_size[1] > lamp->row.half_size[0]) place = (vec2){place[1], place[0]};
    if (!lamp_sample(lamp, site->position, place, &tried) || !(tried.density > 0)) continue;
    float weight = total(tried.light) * fabsf(dot(tried.direction, site->normal)) / tried.density;
    if (!reservoir_takes(&sum, &choice, weight)) continue;
    *sample = tried;
    picked = weight;
  }
  if (picked > 0) sample->density *= picked * TRIES / sum;
  return picked > 0;
}

static void aim_at_lamp(const Job *job, Shadows *shadows, uint32_t index, const Lamp *lamp, float chance) {
  const Site *site = cache_site(&job->sites->cache, index);
  const Albedos *albedos = &g_array_index(job->sites->albedos, Albedos, index);
  LightSample sample;
  if (site_is_own(job->sites, index) || !sample_for_site(lamp, site, random_of(job, site), &sample)) return;
  float cosine = dot(sample.direction, site->normal);
  vec3 albedo = cosine > 0 ? albedos->near : albedos->far;
  if (!(largest(albedo) > 0)) return;
  vec3 origin = cosine > 0 ? site->position : site_far_side(job->work->world, site);
  shadows->rays[shadows->count] = (Ray){origin, sample.direction, sample.distance * SHORT_OF_A_LAMP};
  shadows->rules[shadows->count] = (Shadowing){.lamp = lamp->staged,
                                               .takes_mean = true,
                                               .passes_glass = true,
                                               .leaves_bent_light = lamp->can_be_met && !site_is_mirror(site),
                                               .marks_bent_light = true};
  shadows->lights[shadows->count] =
      albedo * lamp->diffuse * sample.light *
      (site_response(job, index, sample.direction) / (chance * (sample.density > 0 ? sample.density : 1)));
  shadows->thrown_shares[shadows->count] =
      cosine > 0 ? albedos->thrown / lanes_max(albedo, splat(1e-9F)) : splat(0);
  shadows->hot_shares[shadows->count] =
      !can_be_hot(world_material(job->work->world, site->landing.object))
          ? 0
          : hot_share(&job->sites->spots, &job->work->lit->lamps, lamp, site->position, site->normal);
  shadows->owners[shadows->count++] = index;
}

static void cast_shadows(const Job *job, Shadows *shadows) {
  vec3 passing[MAX_BATCH_RAYS];
  RayBatch batch = {.rays = shadows->rays, .count = shadows->count, .spread = RAYS_LOOSE};
  rays_transmittances(job->work->world, &batch, shadows->rules, passing);
  for (int i = 0; i < shadows->count; i++) {
    vec3 light = total(shadows->lights[i]) < 1e30F ? shadows->lights[i] * passing[i] : splat(0);
    vec3 thrown = light * shadows->thrown_shares[i] * passing[i][3];  // a bent photon would end here
    job->thrown[shadows->owners[i]] += thrown;
    light -= thrown;
    incidence_add(&shadows->incidences[shadows->owners[i] - shadows->first], shadows->rays[i].direction, light,
                  passing[i][3]);
    job->lit[shadows->owners[i]] += light * (1 - shadows->hot_shares[i]);
    if (job->hot) job->hot[shadows->owners[i]] += light * shadows->hot_shares[i];
  }
  shadows->count = 0;
}

static void light_by_picked(const Job *job, Shadows *shadows, Span span,
                            void (*pick)(const Lamps *, LightPick *, int)) {
  const Lamps *lamps = &job->work->lit->lamps;
  EACH_IN_SPAN (i, span) {
    const Site *site = cache_site(&job->sites->cache, i);
    bool has_far_side = largest(g_array_index(job->sites->albedos, Albedos, i).far) > 0;
    LightPick picked = {.receiver = {site->position, has_far_side ? splat(0) : site->normal},
                        .random = random_of(job, site)[2]};
    pick(lamps, &picked, 1);
    if (picked.source >= 0) aim_at_lamp(job, shadows, i, &lamps->all[picked.source], picked.chance);
  }
  cast_shadows(job, shadows);
}

static void light_by_glow(const Job *job, uint32_t index) {
  const Site *site = cache_site(&job->sites->cache, index);
  vec4 glow = g_array_index(job->sites->glows, vec4, index);
  bool may_be_hot = total(glow) > 0 && !site_is_own(job->sites, index) &&
                    can_be_hot(world_material(job->work->world, site->landing.object));
  float share = may_be_hot ? hot_share_of_glow(&job->sites->spots, job->work, site->position, site->normal) : 0;
  job->lit[index] += glow * (1 - share);
  if (job->hot) job->hot[index] += glow * share;
}

static void finish_direct_light(const Job *job, uint32_t index, const Incidence *incidence) {
  const Site *site = cache_site(&job->sites->cache, index);
  bool counts = job->work->world->stage->settings->bounces && total(job->lit[index]) < 1e30F;
  vec3 direct = job->before[index] = job->lit[index] = counts ? job->lit[index] : splat(0);
  job->traits[index] = job->hot && total(job->hot[index]) != 0 ? SITE_IS_HOT : 0;
  if (site_is_mirror(site)) return;
  Highlight shape = highlight_of(&g_array_index(job->sites->albedos, Albedos, index), site->normal, incidence,
                                 total(job->hot ? direct + job->hot[index] : direct));
  if (shape.alpha == 0) return;
  job->highlights[index] = (SiteHighlight){direct, shape};
  job->traits[index] |= SITE_HAS_HIGHLIGHT;
}

static void light_sites(void *user, int first, int end) {
  const Job *job = user;
  const Lamps *lamps = &job->work->lit->lamps;
  Shadows shadows;
  shadows.count = 0;
  shadows.first = (uint32_t)first;
  Span span = {(uint32_t)first, (uint32_t)(end - first)};
  EACH_IN_SPAN (i, span) job->lit[i] = g_array_index(job->sites->sums, RatioSums, i).part;
  if (job->hot)
    memcpy(job->hot + span.first, &g_array_index(job->sites->inner_glows, vec3, span.first),
           span.count * sizeof(vec4));
  memcpy(job->thrown + span.first, &g_array_index(job->sites->peaks, vec3, span.first), span.count * sizeof(vec4));
  memcpy(shadows.incidences, &g_array_index(job->sites->incidences, Incidence, span.first),
         span.count * sizeof(Incidence));
  if (job->work->glow_field)
    EACH_IN_SPAN (i, span) light_by_glow(job, i);
  bool picks = lamps->count > MAX_LAMPS_SAMPLED_EACH;
  if (picks && lamps->nearby_count) light_by_picked(job, &shadows, span, lamps_pick_nearby);
  if (picks && lamps->count > lamps->nearby_count) light_by_picked(job, &shadows, span, lamps_pick_distant);
  for (const Lamp *lamp = lamps->all; !picks && lamp < lamps->all + lamps->count; lamp++) {
    EACH_IN_SPAN (i, span) aim_at_lamp(job, &shadows, i, lamp, 1);
    cast_shadows(job, &shadows);
  }
  EACH_IN_SPAN (i, span) finish_direct_light(job, i, &shadows.incidences[i - span.first]);
}

// Light that is faint beside what a site has after one bounce is sought by only a few sites, which make up for the
// others. Returns the weight of this one, or 0. `guess` is about what it would give back, in all channels.
static float roulette(const Job *job, uint32_t index, float guess) {
  float chance = minf(maxf(4 * guess / maxf(total(job->after[index]), 1e-30F), 1 / 8.0F), 1);
  return golden_fraction(cache_site(&job->sites->cache, index)->pattern) < chance ? 1 / chance : 0;
}

static int add_hot_receivers(const Job *job, uint32_t index, HotReceiver *receivers) {
  const Site *site = cache_site(&job->sites->cache, index);
  const Albedos *albedos = &g_array_index(job->sites->albedos, Albedos, index);
  bool has_far_side = largest(albedos->far) > 0;
  float weight =
      site_is_mirror(site) || has_far_side
          ? 1
          : roulette(job, index, total(albedos->near) * hot_guide_at(&job->guide, site->position, site->normal));
  if (weight == 0) return 0;
  receivers[0] = (HotReceiver){site->position, site->normal, albedos->near * weight, &job->lit[index],
                               random_of(job, site)[3]};
  if (site_is_mirror(site)) receivers[0].lobe = site_lobe(job->sites, job->work->world, index);
  if (!has_far_side) return 1;
  receivers[1] = (HotReceiver){site_far_side(job->work->world, site), -site->normal, albedos->far, &job->lit[index],
                               receivers[0].random};
  return 2;
}

// It is the light of a second bounce, and is added to `lit` once the first has been taken from there.
static void light_by_hot_spots(void *user, int first, int end) {
  const Job *job = user;
  const Sites *sites = job->sites;
  for (int run = first; run < end; run++) {
    HotReceiver receivers[BUNDLE];
    int count = 0;
    Span span = generation_run(job->generation, run);
    EACH_IN_SPAN (i, span) {
      count += add_hot_receivers(job, i, receivers + count);
      if (count < BUNDLE - 1 && i + 1 < span.first + span.count) continue;
      hot_spots_sample(&sites->spots, job->work->world, receivers, count);
      count = 0;
    }
  }
}

// Likewise: what the rays find of hot spots and of highlights, which the even bounces leave out.
static void light_unevenly(void *user, int first, int end) {
  const Job *job = user;
  for (int run = first; run < end; run++) {
    EACH_TRANSFER (transfer, &job->generation->lists.lists[run]) {
      site_light_fetch_ahead(&job->light, &job->generation->lists.lists[run], transfer);
      if (!job->traits[transfer->from]) continue;
      const Site *to = cache_site(&job->sites->cache, transfer->to);
      float share = site_hot_share(job->sites, &job->light, transfer->from, &to->position, &to->normal);
      job->lit[transfer->to] += vec_at(transfer->weight) * site_uneven_light(&job->light, transfer, share);
    }
  }
}

// Likewise.
static void light_by_photons(void *user, int first, int end) {
  const Job *job = user;
  for (uint32_t i = (uint32_t)first; i < (uint32_t)end; i++) {
    const Site *site = cache_site(&job->sites->cache, i);
    if (site_is_own(job->sites, i) || site_is_mirror(site)) continue;
    const Albedos *albedos = &g_array_index(job->sites->albedos, Albedos, i);
    float guess = photon_map_mirrored_guess(job->photons, job->work, site->position);
    float weight = guess > 0 ? roulette(job, i, guess * largest(albedos->near + albedos->far)) : 0;
    if (weight == 0) continue;
    job->lit[i] += albedos->near * weight *
                   photon_map_mirrored_light(job->photons, job->work, &(Receiver){site->position, site->normal});
    if (largest(albedos->far) > 0)
      job->lit[i] += albedos->far * weight *
                     photon_map_mirrored_light(job->photons, job->work,
                                               &(Receiver){site_far_side(job->work->world, site), -site->normal});
  }
}

static void bounce_runs(void *user, int first, int end) {
  const Job *job = user;
  for (int run = first; run < end; run++) {
    Span span = generation_run(job->generation, run);
    memcpy(job->after + span.first, job->lit + span.first, span.count * sizeof(vec4));
    EACH_TRANSFER (transfer, &job->generation->lists.lists[run])
      job->after[transfer->to] += vec_at(transfer->weight) * job->before[transfer->from];
    // Each site counts alike, so that a dim room settles too, though the sun outside it is far brighter.
    vec3 growth = splat(0);
    EACH_IN_SPAN (i, span) growth += (job->after[i] - job->before[i]) / lanes_max(job->after[i], splat(1e-30F));
    job->run_totals[run] = growth;
  }
}

// Returns by what share the light has grown.
static vec3 bounce(Job *job) {
  vec3 growth = splat(0);
  for (guint i = 0; i < job->sites->generation_count; i++) {
    job->generation = job->sites->generations->pdata[i];
    parallel_ranges(job->generation->lists.count, 32, bounce_runs, job);
    for (int run = 0; run < job->generation->lists.count; run++) growth += job->run_totals[run];
  }
  vec4 *spare = job->before;
  job->before = job->after;
  job->after = spare;
  return growth / (float)MAX(cache_count(&job->sites->cache), 1);
}

// Before long each bounce adds a fixed share of the one before, and the rest is a geometric series.
static bool bounce_often(Job *job, int bounces, Error *error) {
  vec3 last = splat(0);
  for (int left = bounces - 1; left >= 0; left--) {
    vec3 growth = bounce(job),
         ratio = lanes_min(growth / (lanes_max(last, splat(1e-20F)) * (1 - growth)), splat(0.999F)),
         rest = splat(0);
    for (int c = 0; c < 3; c++) rest[c] = ratio[c] * (1 - powf(maxf(ratio[c], 0), (float)left)) / (1 - ratio[c]);
    last = growth;
    if (!cancel_check(error)) return false;
    if (largest(growth * rest) > SETTLED_SHARE || left + 2 > bounces - 1) continue;
    for (uint32_t i = 0; i < cache_count(&job->sites->cache); i++)
      job->before[i] += (job->before[i] - job->after[i]) * rest;
    break;
  }
  return true;
}

static void each_run(Job *job, void (*work)(void *user, int first, int end)) {
  for (guint i = 0; i < job->sites->generation_count; i++) {
    job->generation = job->sites->generations->pdata[i];
    parallel_ranges(job->generation->lists.count, 4, work, job);
  }
}

// Leaves what SiteLight has, with the light for gloss in `after`.
static void finish_sites(void *user, int first, int end) {
  const Job *job = user;
  bool has_bounces = job->work->world->stage->settings->bounces;
  for (uint32_t i = (uint32_t)first; i < (uint32_t)end; i++) {
    float half = site_half(cache_site(&job->sites->cache, i));
    bool glints = has_bounces && g_array_index(job->sites->albedos, Albedos, i).glints;
    job->after[i] = in_half(job->before[i] + (glints ? job->thrown[i] : splat(0)), half);
    job->before[i] = in_half(job->before[i], half);
    if (job->hot) job->hot[i] = in_half(job->hot[i], half);
  }
}

bool sites_light(Sites *sites, const Work *work, const PhotonMap *photons, float reach, SiteLight *light,
                 Error *error) {
  uint32_t count = cache_count(&sites->cache);
  int bounces = work->world->stage->settings->bounces;
  g_autofree vec4 *run_totals = g_new(vec4, count / SITES_IN_RUN + 1);
  Job job = {.sites = sites, .work = work, .photons = photons, .run_totals = run_totals};
  hot_spots_find(&sites->spots, work, bounces ? reach : 0, false);
  if (!(job.lit = scratch_reserve(&sites->lit, count, sizeof(vec4), error)) ||
      (hot_spots_exist(&sites->spots) && !(job.hot = scratch_reserve(&sites->hot, count, sizeof(vec4), error))) ||
      !(job.thrown = scratch_reserve(&sites->thrown, count, sizeof(vec4), error)) ||
      !(job.highlights = scratch_reserve(&sites->highlights, count, sizeof(SiteHighlight), error)) ||
      !(job.traits = scratch_reserve(&sites->traits, count, 1, error)) ||
      !(job.before = scratch_reserve(&sites->values[0], count, sizeof(vec4), error)) ||
      !(job.after = scratch_reserve(&sites->values[1], count, sizeof(vec4), error)))
    return false;
  parallel_ranges((int)count, MAX_BATCH_RAYS, light_sites, &job);
  job.light = (SiteLight){.hot = job.hot, .highlights = job.highlights, .traits = job.traits};
  if (job.hot) job.guide = hot_guide_of(&sites->spots);
  if (job.hot || !photon_map_is_empty(photons)) each_run(&job, bounce_runs);  // for `roulette`
  if (job.hot) each_run(&job, light_by_hot_spots);
  each_run(&job, light_unevenly);
  if (!photon_map_is_empty(photons)) parallel_ranges((int)count, 256, light_by_photons, &job);
  if (!bounce_often(&job, bounces - 1, error)) return false;
  parallel_ranges((int)count, 2048, finish_sites, &job);
  *light = (SiteLight){job.before, job.after, job.hot, job.highlights, job.traits};
  return true;
}
