#include "trace/indirect/sites.h"

#include "base/cancel.h"
#include "base/golden.h"
#include "base/parallel.h"
#include "trace/indirect/walks.h"

enum { RAYS_OF_A_SITE = 2, GROWING_GENERATIONS = 4 };

typedef struct Job {
  Sites *sites;
  const Work *work;
  const SkyDirections *sky;
  Generation *generation;
  int walks;  // for each site that needs any; in later generations it counts as matte
} Job;

static Albedos albedos_of(const World *world, const Site *site) {
  if (site->landing.key & KEY_WHITE) return (Albedos){.near = splat(1)};
  Point point;
  site_point(world, &site->landing, &point);
  return site_is_mirror(site) ? albedos_seen_from(world, &point, direction_unpack(site->landing.view))
                              : albedos_at(world, &point);
}

// They add up to 1, since its leaf has the true ones.
static Albedos own_albedos_of(const World *world, const Site *site) {
  if (site_is_mirror(site) || !material_passes_matte_light(stage_material(world->stage, site->landing.object)))
    return (Albedos){.near = splat(1)};
  Albedos albedos = albedos_of(world, site);
  vec3 behind = albedos.far / lanes_max(albedos.near + albedos.far, splat(1e-9F));
  return (Albedos){.near = 1 - behind, .far = behind};
}

// A shared one stands for a bin of directions, so its lobe is about that wide. Its light is a plain sum, so its
// rays must count alike.
GlossLobe site_lobe(const Sites *sites, const World *world, uint32_t index) {
  const Site *site = cache_site(&sites->cache, index);
  vec3 view = direction_unpack(site->landing.view);
  if (!site_is_own(sites, index))
    return (GlossLobe){site->normal, view,
                       .alpha = maxf(g_array_index(sites->albedos, Albedos, index).alpha, 0.1F)};
  Point point;
  site_point(world, &site->landing, &point);
  GlossLobe lobe = gloss_of_point(&point, site->landing.key & KEY_COAT ? SURFEL_COAT : SURFEL_FRONT, view);
  lobe.alpha = maxf(lobe.alpha, FAINT_CHAIN_ALPHA);
  return lobe;
}

// Rays would find a sun in the map too rarely.
static void add_sky_peak(const Job *job, const Beams *beams, const Beam *beam, uint32_t pattern, vec3 thrown) {
  const SkyDirections *sky = job->sky;
  if (!sky || !sky->peak_count) return;
  PeakSample peak = sky_sample_peak(sky, job->work->points[pattern % PATTERN_LENGTH][2]);
  float response = gathering_response(beam->lobe, beam->normal, peak.direction);
  vec3 passing = splat(0);
  ThroughGlass glass = site_is_own(job->sites, beam->to) && sky_sends_photons(sky) ? UNBENT_PASSES : ALL_PASSES;
  if (response > 0) sky_rays_cast(job->work, &(Ray){beam->origin, peak.direction, INFINITY}, 1, glass, &passing);
  vec3 light = job->work->lit->sky.color * peak.light * passing * response;
  if (!sky_sends_photons(sky)) thrown = splat(0);
  beams->sums[beam->to].part += light * (beam->weight - thrown);
  g_array_index(job->sites->peaks, vec3, beam->to) += light * thrown;
  incidence_add(beam->incidence, peak.direction, light * (beam->weight - thrown), sky_sends_photons(sky));
}

static void add_side(const Job *job, Beams *beams, uint32_t index, float side, vec3 albedo) {
  if (!(largest(albedo) > 0)) return;
  const Site *site = cache_site(&job->sites->cache, index);
  uint32_t number = job->sites->generation_count;
  bool has_many_neighbours = site_is_own(job->sites, index) && job->work->effort < 0;
  int count = number <= GROWING_GENERATIONS && !has_many_neighbours ? RAYS_OF_A_SITE : 1;
  uint32_t half = site_half(site) < 0;
  bool reflects = site_is_mirror(site) && side > 0;
  GlossLobe lobe = reflects ? site_lobe(job->sites, job->work->world, index) : (GlossLobe){0};
  float size = site->landing.size / (site_is_mirror(site) ? MIRROR_CELL_SCALE : 1);
  Beam beam = {.origin = side > 0 ? site->position : site_far_side(job->work->world, site),
               .normal = site->normal * side,
               .face = site->face * side,
               .weight = albedo,
               .lobe = reflects ? &lobe : NULL,
               .share = {site->pattern * 2 * (uint32_t)count % PATTERN_LENGTH + half, count},
               .is_of_site = true,
               .is_plain_sum = !site_is_own(job->sites, index),
               .has_photons = site_is_own(job->sites, index) && !site_is_mirror(site),
               .min_cell = size * (number <= GROWING_GENERATIONS ? 1.2F : 1),
               .incidence = &g_array_index(job->sites->incidences, Incidence, index),
               .to = index};
  beams_add(beams, &beam);
  add_sky_peak(job, beams, &beam, 2 * site->pattern + half,
               side > 0 ? g_array_index(job->sites->albedos, Albedos, index).thrown : splat(0));
}

// In a late generation a site has one ray, so that no generation is larger than the one before.
static void add_sides(const Job *job, Beams *beams, uint32_t index, const Albedos *albedos) {
  float gains[2] = {1, 1}, far = total(albedos->far) / maxf(total(albedos->near + albedos->far), 1e-30F);
  if (far > 0 && job->sites->generation_count > GROWING_GENERATIONS) {
    bool goes_behind = (float)mix_bits(index) * 0x1p-32F * BELOW_ONE < far;
    gains[goes_behind] = 1 / (goes_behind ? far : 1 - far);
    gains[!goes_behind] = 0;
  }
  add_side(job, beams, index, 1, albedos->near * gains[0]);
  add_side(job, beams, index, -1, albedos->far * gains[1]);
}

static void add_walks(const Job *job, Beams *beams, uint32_t index, Albedos *albedos) {
  const Site *site = cache_site(&job->sites->cache, index);
  vec3 glow = walks_from_site(site, index, job->walks, albedos, beams);
  bool is_hot = world_material(job->work->world, site->landing.object)->may_hold_lamps;
  *(is_hot ? &g_array_index(job->sites->inner_glows, vec3, index) : &beams->sums[index].part) += glow;
}

static void connect_runs(void *user, int first, int end) {
  const Job *job = user;
  Sites *sites = job->sites;
  for (int run = first; run < end; run++) {
    Beams beams;
    beams_start(&beams, job->work, (RatioSums *)(void *)sites->sums->data, &job->generation->lists.lists[run],
                job->sky);
    beams.glows = (vec4 *)(void *)sites->glows->data;
    Span span = generation_run(job->generation, run);
    EACH_IN_SPAN (i, span) {
      Albedos albedos =
          (site_is_own(sites, i) ? own_albedos_of : albedos_of)(job->work->world, cache_site(&sites->cache, i));
      beams.sums[i] = (RatioSums){0};
      beams.glows[i] = splat(0);
      g_array_index(sites->incidences, Incidence, i) =
          (Incidence){.random = golden_fraction(cache_site(&sites->cache, i)->pattern)};
      g_array_index(sites->inner_glows, vec3, i) = splat(0);
      if (job->walks && largest(albedos.sunk) > 0) add_walks(job, &beams, i, &albedos);
      g_array_index(sites->albedos, Albedos, i) = albedos;
      g_array_index(sites->peaks, vec3, i) = splat(0);
      add_sides(job, &beams, i, &albedos);
    }
    beams_flush(&beams);
  }
}

static void generation_free(void *generation) {
  landing_lists_clear(&((Generation *)generation)->lists);
  g_free(generation);
}

static Generation *add_generation(Sites *sites, uint32_t first) {
  if (sites->generation_count == sites->generations->len)
    g_ptr_array_add(sites->generations, g_new0(Generation, 1));
  Generation *generation = sites->generations->pdata[sites->generation_count++];
  generation->first = first;
  generation->end = cache_count(&sites->cache);
  landing_lists_reset(&generation->lists, (int)(generation->end - first + SITES_IN_RUN - 1) / SITES_IN_RUN);
  g_array_set_size(sites->albedos, generation->end);
  g_array_set_size(sites->sums, generation->end);
  g_array_set_size(sites->glows, generation->end);
  g_array_set_size(sites->peaks, generation->end);
  g_array_set_size(sites->incidences, generation->end);
  g_array_set_size(sites->inner_glows, generation->end);
  return generation;
}

bool sites_connect(Sites *sites, const Work *work, const SkyDirections *sky, Error *error) {
  if (!sites->generations) {
    sites->generations = g_ptr_array_new_with_free_func(generation_free);
    sites->albedos = g_array_new(false, false, sizeof(Albedos));
    sites->sums = g_array_new(false, false, sizeof(RatioSums));
    sites->glows = g_array_new(false, false, sizeof(vec4));
    sites->peaks = g_array_new(false, false, sizeof(vec3));
    sites->inner_glows = g_array_new(false, false, sizeof(vec3));
    sites->incidences = g_array_new(false, false, sizeof(Incidence));
  }
  sites->generation_count = 0;
  for (uint32_t done = 0; done < cache_count(&sites->cache);) {
    Job job = {.sites = sites, .work = work, .sky = sky, .generation = add_generation(sites, done)};
    LandingLists *lists = &job.generation->lists;
    job.walks = !done ? walks_per_site(work, &sites->cache) : sites->generation_count == 2;
    done = job.generation->end;
    parallel_ranges(lists->count, 2, connect_runs, &job);
    if ((int)sites->generation_count >= work->world->stage->settings->bounces)
      landing_lists_reset(lists, lists->count);
    if (!cache_settle(&sites->cache, work->world, lists, error)) return false;
    landing_lists_drop_places(lists);
  }
  return true;
}

void sites_clear(Sites *sites) {
  cache_clear(&sites->cache);
  g_clear_pointer(&sites->albedos, g_array_unref);
  g_clear_pointer(&sites->sums, g_array_unref);
  g_clear_pointer(&sites->glows, g_array_unref);
  g_clear_pointer(&sites->peaks, g_array_unref);
  g_clear_pointer(&sites->inner_glows, g_array_unref);
  g_clear_pointer(&sites->incidences, g_array_unref);
  g_clear_pointer(&sites->generations, g_ptr_array_unref);
  hot_spots_clear(&sites->spots);
  scratch_clear(&sites->lit);
  scratch_clear(&sites->hot);
  scratch_clear(&sites->thrown);
  scratch_clear(&sites->highlights);
  scratch_clear(&sites->traits);
  for (int i = 0; i < 2; i++) scratch_clear(&sites->values[i]);
}
