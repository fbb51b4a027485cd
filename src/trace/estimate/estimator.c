// Runs the passes that a stage needs, and keeps what each has made until something that it reads has changed.
#include "base/cancel.h"
#include "base/hash.h"
#include "trace/estimate/fog_view.h"
#include "trace/estimate/lamp_rays.h"
#include "trace/estimate/lamp_shadow.h"
#include "trace/estimate/mirrored_edges.h"
#include "trace/estimate/sky_shadow.h"
#include "trace/indirect/indirect.h"

enum {
  KEY_GRID = STAGE_KEY_COUNT,  // with the materials' roles; this and the next five are inputs too
  KEY_EFFORT,
  KEY_MIRRORS,
  KEY_GLOWS,
  KEY_LAMP_TRAITS,  // whether any has no size; and all of them, if one may lie within a body that light walks
                    // through
  KEY_SKY_MAP,
  KEY_SURFELS,
  KEY_MIRRORED_EDGES,
  KEY_SKY_DIRECTIONS,
  KEY_SKY_MATTE,
  KEY_SKY_GLOSS,
  KEY_PHOTONS,
  KEY_MATTE_RAYS,
  KEY_CHAINS,
  KEY_LEAVES,  // what the chains have come to
  KEY_CONNECTIONS,
  KEY_BOUNCE,
  KEY_FOG,
};

#define READS_RAYS (READS(KEY_SURFELS) | READS(KEY_OCCLUDERS) | READS(KEY_EFFORT))

enum { MAX_CELLS = 3840 * 2160 };

struct Estimator {
  LitWorld *lit;
  Ledger ledger;
  const Stage *stage;  // during a run
  SurfelGrid grid;
  Work work;
  Workspace space;
  Surfels surfels;
  Indirect indirect;
  FogGlow fog_glow;
  FogShafts fog_shafts;
  GlowField glow_field;
  Scratch mirrored_edges, directions, guides, planes[ESTIMATE_PLANE_COUNT];
  GHashTable *shadows;  // of LampShadow, by their keys
  GPtrArray *shadows_by_light;
  Estimates estimates;
  bool has_run;
};

static void shadow_free(void *shadow) {
  g_free(((LampShadow *)shadow)->words);
  g_free(shadow);
}

static GHashTable *shadow_table_new(void) {
  return g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, shadow_free);
}

Estimator *estimator_new(LitWorld *lit) {
  Estimator *estimator = g_new0(Estimator, 1);
  estimator->lit = lit;
  estimator->shadows = shadow_table_new();
  estimator->shadows_by_light = g_ptr_array_new();
  return estimator;
}

void estimator_free(Estimator *estimator) {
  workspace_clear(&estimator->space);
  surfels_clear(&estimator->surfels);
  indirect_clear(&estimator->indirect);
  glow_field_clear(&estimator->glow_field);
  fog_shafts_clear(&estimator->fog_shafts);
  scratch_clear(&estimator->mirrored_edges);
  scratch_clear(&estimator->directions);
  scratch_clear(&estimator->guides);
  for (int i = 0; i < ESTIMATE_PLANE_COUNT; i++) scratch_clear(&estimator->planes[i]);
  g_hash_table_unref(estimator->shadows);
  g_ptr_array_unref(estimator->shadows_by_light);
  g_free(estimator);
}

static bool sky_has_shadows(const Stage *stage) {
  return (stage->environment.shadows || stage->fog_count) && v3_largest(stage->environment.color) > 0;
}

static bool lamp_is_dimmed(const Stage *stage, const StageLight *light) {
  return light_has_ray_shadow(light) || stage->fog_count;
}

bool stage_needs_estimates(const Stage *stage) {
  bool needs = stage->is_indirect || stage->fog_count || sky_has_shadows(stage);
  for (guint i = 0; i < stage->light_count; i++) needs |= light_has_ray_shadow(&stage->lights[i]);
  return needs;
}

// Makes the product of a pass, unless it is there.
static bool provide(Estimator *estimator, const Pass *pass, bool (*make)(Estimator *estimator, Error *error),
                    Error *error) {
  return !pass_is_due(&estimator->ledger, pass) ||
         (make(estimator, error) && cancel_check(error) && pass_done(&estimator->ledger, pass));
}

static const Pass surfel_pass = {READS(KEY_VISIBILITY) | READS(KEY_GRID), KEY_SURFELS};
static bool find_surfels(Estimator *estimator, Error *error) {
  return surfels_find(&estimator->surfels, &estimator->lit->world, &estimator->grid, error);
}

static const Pass mirrored_edge_pass = {READS_RAYS | READS(KEY_GLOSS), KEY_MIRRORED_EDGES};
static bool find_mirrored_edges(Estimator *estimator, Error *error) {
  return mirrored_edges_find(&estimator->work, &estimator->mirrored_edges, error);
}

static bool see_mirrored_edges(Estimator *estimator, Error *error) {
  const Stage *stage = estimator->stage;
  if (!(stage->is_indirect || sky_has_shadows(stage)) || !mirrored_edges_matter(&estimator->work)) return true;
  if (!provide(estimator, &mirrored_edge_pass, find_mirrored_edges, error)) return false;
  estimator->work.mirrored_edges = estimator->mirrored_edges.data;
  return true;
}

static const Pass direction_pass = {READS(KEY_SKY_MAP), KEY_SKY_DIRECTIONS};
static bool choose_sky_directions(Estimator *estimator, Error *error) {
  if (!scratch_reserve(&estimator->directions, 1, sizeof(SkyDirections), error)) return false;
  sky_directions_fill(estimator->directions.data, &estimator->lit->sky);
  return true;
}

static vec4 *reserve_plane(Estimator *estimator, EstimatePlane plane, Error *error) {
  return scratch_reserve(&estimator->planes[plane], work_surfel_count(&estimator->work), sizeof(vec4), error);
}

static SkyWork sky_work(const Estimator *estimator) {
  return (SkyWork){
      .work = &estimator->work, .directions = estimator->directions.data, .guides = estimator->guides.data};
}

static const Pass sky_matte_pass = {READS_RAYS | READS(KEY_MIRRORS) | READS(KEY_SKY_DIRECTIONS), KEY_SKY_MATTE};
static bool shadow_sky_matte(Estimator *estimator, Error *error) {
  vec4 *shares = reserve_plane(estimator, ESTIMATE_SKY_MATTE, error);
  size_t tiles = (size_t)pyramid_tile_count(estimator->work.pyramid);
  if (!shares || !scratch_reserve(&estimator->guides, tiles, sizeof(TileGuide), error)) return false;
  SkyWork sky = sky_work(estimator);
  return sky_guides_find(sky.work, sky.directions, estimator->guides.data, error) &&
         sky_shadow_matte(&sky, shares, error);
}

static const Pass sky_gloss_pass = {READS(KEY_SKY_MATTE) | READS(KEY_GLOSS), KEY_SKY_GLOSS};
static bool shadow_sky_gloss(Estimator *estimator, Error *error) {
  vec4 *shares = reserve_plane(estimator, ESTIMATE_SKY_GLOSS, error);
  SkyWork sky = sky_work(estimator);
  return shares && sky_shadow_gloss(&sky, estimator->planes[ESTIMATE_SKY_MATTE].data, shares, error);
}

static void offer_plane(Estimator *estimator, EstimatePlane plane, int product) {
  estimator->estimates.planes[plane] = (Versioned){estimator->planes[plane].data, estimator->ledger.keys[product]};
}

static bool shadow_sky(Estimator *estimator, Error *error) {
  if (!pyramid_provide(estimator->work.pyramid, NULL, error) ||
      !provide(estimator, &direction_pass, choose_sky_directions, error) ||
      !provide(estimator, &sky_matte_pass, shadow_sky_matte, error) ||
      !provide(estimator, &sky_gloss_pass, shadow_sky_gloss, error))
    return false;
  offer_plane(estimator, ESTIMATE_SKY_MATTE, KEY_SKY_MATTE);
  offer_plane(estimator, ESTIMATE_SKY_GLOSS, KEY_SKY_GLOSS);
  return true;
}

static const SkyDirections *sky_if_lit(const Estimator *estimator) {
  return sky_has_shadows(estimator->stage) ? estimator->directions.data : NULL;
}

// The bounces' rays are kept, so their number is bounded, at about a gigabyte.
static Work work_of_bounces(Work work) {
  enum { MAX_RAY_SCALE = 16 };
  while (work_ray_scale(&work) > MAX_RAY_SCALE) work.effort--;
  return work;
}

static const Pass photon_pass = {READS_RAYS | READS(KEY_MATERIALS) | READS_LIGHTS, KEY_PHOTONS};
static bool throw_photons(Estimator *estimator, G_GNUC_UNUSED Error *error) {
  Work work = work_of_bounces(estimator->work);
  estimator->indirect.photons.kept.scene_key =
      keys_combined(estimator->ledger.keys, photon_pass.reads & ~READS(KEY_LAMPS));
  photon_map_build(&estimator->indirect.photons, &work, sky_if_lit(estimator));
  return true;
}

static const Pass fog_pass = {READS_RAYS | READS(KEY_MATERIALS) | READS_LIGHTS, KEY_FOG};
static bool find_fog(Estimator *estimator, Error *error) {
  size_t cells = (size_t)estimator->grid.width * (size_t)estimator->grid.height;
  vec4 *to_surfels = reserve_plane(estimator, ESTIMATE_FOG, error);
  vec4 *beyond =
      to_surfels ? scratch_reserve(&estimator->planes[ESTIMATE_FOG_BEYOND], cells, sizeof(vec4), error) : NULL;
  if (!beyond) return false;
  fog_shafts_choose_sources(&estimator->fog_shafts, &estimator->work, sky_if_lit(estimator));
  fog_glow_find(&estimator->fog_glow, &estimator->work, &estimator->grid);
  return fog_view_find(&estimator->work, &estimator->grid, &estimator->fog_shafts, to_surfels, beyond, error);
}

static bool see_fog(Estimator *estimator, Error *error) {
  estimator->work.fog_glow = &estimator->fog_glow;
  estimator->work.fog_shafts = &estimator->fog_shafts;
  if (!provide(estimator, &fog_pass, find_fog, error)) return false;
  offer_plane(estimator, ESTIMATE_FOG, KEY_FOG);
  offer_plane(estimator, ESTIMATE_FOG_BEYOND, KEY_FOG);
  return true;
}

Vec3 estimates_fog_beyond(const Estimates *estimates, int x, int y) {
  const vec4 *cells = estimates->planes[ESTIMATE_FOG_BEYOND].data;
  int column = (int)((x + 0.5) * estimates->cells_per_pixel), row = (int)((y + 0.5) * estimates->cells_per_pixel);
  return cells ? vec_to_doubles(
                     cells[MIN(row, estimates->height - 1) * estimates->width + MIN(column, estimates->width - 1)])
               : v3_all(0);
}

static const Pass matte_ray_pass = {READS_RAYS | READS(KEY_MIRRORS) | READS(KEY_GLOWS), KEY_MATTE_RAYS};
static bool gather_matte(Estimator *estimator, Error *error) {
  return indirect_gather_matte(&estimator->indirect, &estimator->work, error);
}

static const Pass chain_pass = {READS(KEY_PHOTONS), KEY_CHAINS};
static bool follow_chains(Estimator *estimator, Error *error) {
  const SkyDirections *sky = sky_if_lit(estimator);
  estimator->work.brightest_sky = sky ? sky->min_peak * largest(estimator->lit->sky.color) : 0;
  if (!indirect_follow_chains(&estimator->indirect, &estimator->work, error)) return false;
  estimator->ledger.keys[KEY_LEAVES] = estimator->indirect.leaves.key;
  return true;
}

static const Pass connection_pass = {READS(KEY_MATTE_RAYS) | READS(KEY_LEAVES) | READS(KEY_LAMP_TRAITS) |
                                         READS(KEY_MATERIALS) | READS(KEY_ENVIRONMENT) | READS(KEY_SETTINGS),
                                     KEY_CONNECTIONS};
static bool connect_sites(Estimator *estimator, Error *error) {
  return indirect_connect(&estimator->indirect, &estimator->work, sky_if_lit(estimator), error);
}

static const Pass bounce_pass = {READS(KEY_CONNECTIONS) | READS(KEY_CHAINS), KEY_BOUNCE};
// The scene has a use for those from ESTIMATE_BOUNCE_MATTE up to this one.
static EstimatePlane last_bounce_plane(const Estimator *estimator) {
  const EstimateKinds *kinds = &estimator->estimates.kinds;
  return kinds->grazing_glow ? ESTIMATE_GRAZING_FROM : kinds->tilts ? ESTIMATE_BOUNCE_TILT : ESTIMATE_BOUNCE_GLOSS;
}

static bool light_bounces(Estimator *estimator, Error *error) {
  Indirect *indirect = &estimator->indirect;
  const Work *work = &estimator->work;
  vec4 *planes[ESTIMATE_PLANE_COUNT] = {0};
  for (EstimatePlane plane = ESTIMATE_BOUNCE_MATTE; plane <= last_bounce_plane(estimator); plane++)
    if (!(planes[plane] = reserve_plane(estimator, plane, error))) return false;
  return indirect_light(indirect, work, planes[ESTIMATE_BOUNCE_MATTE], planes[ESTIMATE_BOUNCE_GLOSS], error) &&
         (!planes[ESTIMATE_BOUNCE_TILT] ||
          indirect_find_tilts(indirect, work, planes[ESTIMATE_BOUNCE_TILT], error)) &&
         (!planes[ESTIMATE_GRAZING] ||
          indirect_find_grazing(indirect, work, planes[ESTIMATE_GRAZING], planes[ESTIMATE_GRAZING_FROM], error));
}

static bool bounce(Estimator *estimator, Error *error) {
  estimator->work = work_of_bounces(estimator->work);
  if (!pyramid_provide(estimator->work.pyramid, NULL, error) ||
      !provide(estimator, &matte_ray_pass, gather_matte, error) ||
      !provide(estimator, &chain_pass, follow_chains, error) ||
      !provide(estimator, &connection_pass, connect_sites, error) ||
      !provide(estimator, &bounce_pass, light_bounces, error))
    return false;
  for (EstimatePlane plane = ESTIMATE_BOUNCE_MATTE; plane <= last_bounce_plane(estimator); plane++)
    offer_plane(estimator, plane, KEY_BOUNCE);
  return true;
}

// Each lamp's shadow is kept by itself, so that one lamp may move while the others rest.
static const LampShadow *shadow_lamp(Estimator *estimator, GHashTable *earlier, const StageLight *light,
                                     Error *error) {
  KeySet reads = READS_RAYS | (light->is_sized ? READS(KEY_GLOSS) : 0) |
                 (light_is_in_glass(estimator->stage, light) ? READS(KEY_MATERIALS) : 0);
  uint64_t key = hash_word(keys_combined(estimator->ledger.keys, reads), lamp_shadow_key(light));
  LampShadow *shadow = g_hash_table_lookup(estimator->shadows, &key);
  if (shadow) return shadow;
  if (!g_hash_table_steal_extended(earlier, &key, NULL, (void **)&shadow)) {
    LampShadow made = {.key = key};
    if (!lamp_shadow_cast(&estimator->work, light, &made, error)) return NULL;
    shadow = g_memdup2(&made, sizeof made);
    estimator->estimates.shadows_cast++;
  }
  g_hash_table_insert(estimator->shadows, &shadow->key, shadow);
  return shadow;
}

static bool shadow_lamps(Estimator *estimator, Error *error) {
  const Stage *stage = estimator->stage;
  g_autoptr(GHashTable) earlier = estimator->shadows;
  estimator->shadows = shadow_table_new();
  g_ptr_array_set_size(estimator->shadows_by_light, (int)stage->light_count);
  const LampShadow **shadows = estimator->estimates.shadows =
      (const LampShadow **)estimator->shadows_by_light->pdata;
  for (guint i = 0; i < stage->light_count; i++) {
    shadows[i] = NULL;
    if (lamp_is_dimmed(stage, &stage->lights[i]) &&
        !(shadows[i] = shadow_lamp(estimator, earlier, &stage->lights[i], error)))
      return false;
  }
  return true;
}

// With many samples there are four cells to a pixel, so that thin things and small shadows come out too.
static SurfelGrid grid_for(const Viewpoint *view, const EstimateRequest *request) {
  double pixels = (double)view->width * view->height;
  double cells_per_pixel =
      request->antialiases && request->samples > 4 && request->rounds == 1 && 4 * pixels <= MAX_CELLS
          ? 2
          : 1 / ceil(sqrt(pixels / MAX_CELLS));
  return (SurfelGrid){.width = (int)ceil(view->width * cells_per_pixel),
                      .height = (int)ceil(view->height * cells_per_pixel),
                      .cells_per_pixel = cells_per_pixel,
                      .lens = {request->lens[0], request->lens[1]}};
}

// A shadow of a given size in the world is smoothed over more cells of a larger picture. So the rays of a picture
// grow with its side, and not with its area. A draft is made small to be quick, so it gets the fewest.
static int effort_for(const SurfelGrid *grid, const EstimateRequest *request) {
  double pixels = (double)grid->width * grid->height / pow(greater(grid->cells_per_pixel, 1), 2);
  double rays = sqrt(pixels * TYPICAL_PIXELS) * greater(request->samples / 4.0, 1) / request->rounds;
  return request->is_draft ? -2 : (int)clamp(round(log2(rays / grid->width / grid->height)), -2, 4);
}

static void take_request(Estimator *estimator, const Stage *stage, const EstimateRequest *request) {
  SurfelGrid *grid = &estimator->grid;
  *grid = grid_for(&stage->viewpoint, request);
  estimator->stage = stage;
  estimator->work = (Work){.lit = estimator->lit,
                           .world = &estimator->lit->world,
                           .surfels = &estimator->surfels,
                           .pyramid = &estimator->surfels.pyramid,
                           .space = &estimator->space,
                           .points = pattern_points(),
                           .effort = effort_for(grid, request),
                           .round = request->round,
                           .photon_beams = stage->is_indirect ? &estimator->indirect.photons.beams : NULL,
                           .antialiases = request->antialiases};
  const int effort[] = {estimator->work.effort, request->round, estimator->work.antialiases, stage->is_indirect};
  uint64_t *keys = estimator->ledger.keys;
  ledger_take_stage(&estimator->ledger, stage);
  keys[KEY_MIRRORS] = keys[KEY_GLOWS] = keys[KEY_LAMP_TRAITS] = 0;
  keys[KEY_GRID] = hash_bytes(estimator->lit->world.geometry.key, grid, sizeof *grid);
  for (const StageMaterial *m = stage->materials; m < stage->materials + stage->material_count; m++) {
    const unsigned traits[] = {surfel_roles_of(m), m->features & FEATURE_SUBSURFACE, material_is_lit_from_behind(m),
                               m->shader && m->shader->discards};
    if (estimator->lit->world.materials.all[m - stage->materials].glows)
      keys[KEY_GLOWS] = hash_word(hash_word(keys[KEY_GLOWS], (uint64_t)(m - stage->materials)), m->keys.shading);
    if (estimator->lit->world.materials.all[m - stage->materials].may_hold_lamps)
      keys[KEY_LAMP_TRAITS] = keys[KEY_LAMPS];
    keys[KEY_MIRRORS] = hash_word(keys[KEY_MIRRORS], material_is_mirror_like(m));
    if (m->has_traced_sheen) keys[KEY_MIRRORS] = hash_word(keys[KEY_MIRRORS], m->keys.shading);
    keys[KEY_GRID] = hash_bytes(keys[KEY_GRID], traits, sizeof traits);
  }
  keys[KEY_LAMP_TRAITS] = hash_word(keys[KEY_LAMP_TRAITS], estimator->lit->lamps.any_cannot_be_met);
  if (stage->fog_count)
    keys[KEY_GLOWS] = stage_key(stage, READS(KEY_MATERIALS) | READS_LIGHTS);  // it glows with them
  keys[KEY_EFFORT] = hash_bytes(0, effort, sizeof effort);
  keys[KEY_SKY_MAP] = sky_directions_key(&stage->environment);
}

static bool needs_all_light(const Stage *stage) { return stage->is_indirect || fog_glow_is_traced(stage); }

static const GlowField *provide_glow_field(Estimator *estimator, const Stage *stage) {
  const LitWorld *lit = estimator->lit;
  GlowField *field = &estimator->glow_field;
  if (!needs_all_light(stage)) return NULL;
  if (field->key != lit->glow_key) glow_field_build(field, &lit->glow, &lit->world);
  field->key = lit->glow_key;
  return field->nodes ? field : NULL;
}

bool estimator_build_bvh(Estimator *estimator, const Stage *stage, Error *error) {
  return lit_world_update(estimator->lit, stage, 0, error);
}

bool estimator_find_kinds(Estimator *estimator, const Stage *stage, EstimateKinds *kinds, Error *error) {
  unsigned with = needs_all_light(stage) ? WITH_ALL_LIGHT : sky_has_shadows(stage) ? WITH_SKY : 0;
  if (!lit_world_update(estimator->lit, stage, with, error)) return false;
  *kinds = (EstimateKinds){
      .sky_shadows = sky_has_shadows(stage), .fog = stage->fog_count > 0, .bounces = stage->is_indirect};
  for (guint i = 0; i < stage->light_count; i++) kinds->lamp_shadows |= lamp_is_dimmed(stage, &stage->lights[i]);
  if (!kinds->bounces) return true;
  for (guint i = 0; i < stage->material_count; i++) kinds->tilts |= material_tilts_normal(&stage->materials[i]);
  kinds->grazing_glow = kinds->tilts && provide_glow_field(estimator, stage);
  const Media *media = &estimator->lit->world.camera_media;
  kinds->absorption = vec_to_doubles(media_absorption(media));
  kinds->trapped_share = 1 - 1 / square(media_ior(media, 0.5F));
  return true;
}

const Estimates *estimator_run(Estimator *estimator, const Stage *stage, const EstimateRequest *request,
                               Error *error) {
  EstimateKinds kinds;
  if (!estimator_find_kinds(estimator, stage, &kinds, error)) return NULL;
  take_request(estimator, stage, request);
  estimator->work.glow_field = provide_glow_field(estimator, stage);
  if (!provide(estimator, &surfel_pass, find_surfels, error)) return NULL;
  const SurfelGrid *grid = &estimator->grid;
  uint64_t key = estimator->ledger.keys[KEY_SURFELS];
  estimator->estimates = (Estimates){.kinds = kinds,
                                     .width = grid->width,
                                     .height = grid->height,
                                     .cells_per_pixel = grid->cells_per_pixel,
                                     .surfel_count = work_surfel_count(&estimator->work),
                                     .cells = {estimator->surfels.cells, key},
                                     .planes = {[ESTIMATE_SURFACE] = {estimator->surfels.planes, key}}};
  bool made = shadow_lamps(estimator, error) && see_mirrored_edges(estimator, error) &&
              (!kinds.sky_shadows || shadow_sky(estimator, error)) &&
              (!kinds.bounces || provide(estimator, &photon_pass, throw_photons, error)) &&
              (!kinds.fog || see_fog(estimator, error)) && (!kinds.bounces || bounce(estimator, error));
  // The first picture may be the only one, and the driver can then use this memory, which is quicker than new.
  if (made && !estimator->has_run) workspace_clear(&estimator->space);
  estimator->has_run |= made;
  return made && materials_check(&estimator->lit->world.materials, error) ? &estimator->estimates : NULL;
}
