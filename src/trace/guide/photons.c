#include "trace/guide/photons.h"

#include "base/parallel.h"
#include "trace/path_state.h"

enum { RUN = 16, SKY_TRIES = 4 * BUNDLE, MAX_TURNS = 8 };  // a run of photons shares a source and an object

#define WIDEST_ALPHA 0.03F  // a wider lobe finds a small light by sampling it

typedef struct Job {
  const LitWorld *lit;
  GArray *casters;  // the numbers of the objects that photons are aimed at
  Photon *photons;
  int count;
} Job;

// One sample of a light, picked from many by its strength.
typedef struct Reservoir {
  LightSample sample;
  float random, strength;  // of them all
} Reservoir;

static void offer(Reservoir *reservoir, LightSample sample, float tries) {
  if (sample.density > 0 && reservoir_takes(&reservoir->strength, &reservoir->random,
                                            square(total(sample.light)) / (sample.density * tries)))
    reservoir->sample = sample;
}

static void offer_sky(Reservoir *reservoir, const Sky *sky, uint32_t *state) {
  vec2 randoms[BUNDLE];
  SkySample samples[BUNDLE];
  for (int i = 0; i < 2 * BUNDLE; i++) randoms[i / 2][i % 2] = next_random(state);
  sky_sample(sky, randoms, samples, BUNDLE);
  for (int i = 0; i < BUNDLE; i++) {
    LightSample sample = {.direction = samples[i].direction, .distance = INFINITY};
    sample.light = sky_light_of(sky, &samples[i], &sample.density);
    offer(reservoir, sample, SKY_TRIES);
  }
}

static vec3 next_three(uint32_t *state) {
  vec3 random = splat(0);
  for (int i = 0; i < 3; i++) random[i] = next_random(state);
  return random;
}

// A lamp without a size passes glass in a straight line. In a mirror it is as large as the mirror's lobe.
static Reservoir pick_source(const LitWorld *lit, vec3 position, bool is_glass, uint32_t *state) {
  Reservoir reservoir = {.random = next_random(state)};
  for (int tried = 0; lit->sky.table && tried < SKY_TRIES; tried += BUNDLE) offer_sky(&reservoir, &lit->sky, state);
  int count = lit->lamps.count, tries = MIN(count, MAX_LAMPS_SAMPLED_EACH),
      first = (int)(next_random(state) * (float)count);
  for (int i = 0; i < tries; i++) {
    const Lamp *lamp = &lit->lamps.all[(first + i) % count];
    LightSample sample;
    if ((!lamp->can_be_met && is_glass) || !lamp_sample(lamp, position, next_three(state), &sample)) continue;
    if (!(sample.density > 0)) {
      sample.density = 1 / (PI * square(2 * square(THROWING_ROUGHNESS)));
      sample.light *= sample.density;
    }
    sample.light *= lamp->specular;
    offer(&reservoir, sample, (float)tries / (float)count);
  }
  return reservoir;
}

// It goes as a path would. Its strength is for a source of 1, and is 0 if it does not land.
static Photon follow(const LitWorld *lit, Ray ray, uint32_t *state) {
  PixelSums unused = {0};
  Path path = path_of(lit, GATHER_LIGHT, (Sampler){.seed = mix_bits(*state)}, &unused);
  path.ray = ray;
  path.media = (Media){0};
  path.last.skips_sky = path.has_guides = true;
  for (vec3 glint = ray.origin; path.step < MAX_TURNS; path.step++) {
    Vertex vertex;
    Outcome outcome = path_meet(&path, path_cast(&path), &vertex, NULL);
    if (outcome == GOES_STRAIGHT_ON) continue;
    if (outcome == ENDS || !vertex.bsdf.lobe_count) break;
    if (path.scatterings && vertex.bsdf.lobes[0].lobe == LOBE_MATTE)
      return (Photon){vertex.point.position, glint, square(total(path.weight) / 3)};
    BsdfSample sample = bsdf_sample(&vertex.bsdf, next_three(state));
    if (sample.lobe == LOBE_MATTE || vertex.bsdf.facets.stretch[0] > WIDEST_ALPHA ||
        !path_scatter(&vertex, &sample, 0))
      break;
    if (sample.lobe != LOBE_CLEAR_SHEET) glint = vertex.point.position;
  }
  return (Photon){0};
}

// From the source, through a point within `lead` of the object. The longer ray back to the source is cast only if
// need be.
static Photon send(const LitWorld *lit, const LightSample *source, vec3 through, float lead, uint32_t *state) {
  bool is_far = source->distance == INFINITY;
  vec3 back = is_far ? source->direction : normalize(source->end - through);
  float distance = is_far ? INFINITY : length(source->end - through) * SHORT_OF_A_LAMP;
  Ray to_source = {through + back * minf(lead, distance), back, distance - lead};
  Photon photon = follow(lit, (Ray){to_source.origin, -back, INFINITY}, state);
  if (photon.strength > 0)
    photon.strength *= largest(
        rays_transmittance(&lit->world, &to_source, &(Shadowing){.takes_mean = true, .passes_backdrops = is_far}));
  return photon;
}

static void send_runs(void *user, int first, int end) {
  const Job *job = user;
  const World *world = &job->lit->world;
  for (int run = first; run < end; run++) {
    uint32_t state = mix_bits((uint32_t)run + (uint32_t)world->stage->seed * 0x68e31da5U);
    guint caster = g_array_index(job->casters, guint, (guint)run % job->casters->len);
    const Box *box = &world->geometry.boxes[caster];
    Reservoir source = pick_source(job->lit, box->centre, world_material(world, caster)->is_glass, &state);
    if (!(source.strength > 0)) continue;
    Basis basis = basis_about(source.sample.direction);
    vec3 half = splat(0);  // of the box, as the source sees it
    for (int i = 0; i < 3; i++) half += lanes_abs(basis_in(&basis, box->half_axes[i]));
    float area = 4 * half[0] * half[1] * (float)job->casters->len / (float)job->count;
    for (Photon *photon = job->photons + run * RUN; photon < job->photons + (run + 1) * RUN; photon++) {
      vec3 through = box->centre + basis_out(&basis, half * (2 * next_three(&state) - 1) * vec(1, 1, 0));
      *photon = send(job->lit, &source.sample, through, half[2] + 0.01F * length(half), &state);
      photon->strength *= source.strength * area;
    }
  }
}

GArray *photons_trace(const LitWorld *lit, int count) {
  const Stage *stage = lit->world.stage;
  g_autoptr(GArray) casters = g_array_new(false, false, sizeof(guint));
  for (guint i = 0; i < stage->object_count; i++) {
    const StageMaterial *material = stage_material(stage, i);
    if (material->reflects && material_is_mostly_gloss(material) && square(material->row.roughness) <= WIDEST_ALPHA)
      g_array_append_val(casters, i);
  }
  int runs = casters->len && (lit->sky.table || lit->lamps.count) ? count / RUN : 0;
  GArray *photons = g_array_set_size(g_array_new(false, true, sizeof(Photon)), (guint)(runs * RUN));
  Photon *all = (Photon *)(void *)photons->data;
  parallel_ranges(runs, 16, send_runs, &(Job){lit, casters, all, runs * RUN});
  guint landed = 0;
  for (guint i = 0; i < photons->len; i++)
    if (all[i].strength > 0 && all[i].strength < INFINITY) all[landed++] = all[i];
  return g_array_set_size(photons, landed);
}
