// Tries a material's shader at a few points, to find the built-in material that is most like it. Renderers choose
// their methods and spend their rays by that. Nothing that is found here is drawn.
#include <string.h>

#include "base/hash.h"
#include "evaluator/routine.h"
#include "scene/material.h"
#include "stage/building.h"

enum { POINTS = KERNEL_WIDTH, WIDTH_STEPS = 3 * POINTS, ALBEDO_ROUNDS = 4 };

#define MIN_TILT 1e-4
#define MAX_TILT 0.6

typedef struct Survey {
  const StageMaterial *material;
  const Routine *routine;  // either one, since they have their Surface in the same slots
  Word *frames[POINTS];
  Invocation invocations[POINTS];
} Survey;

static Word *member(const Survey *survey, int point, const char *name) {
  const TypeMember *surface = &survey->routine->parameters[0];
  return survey->frames[point] + surface->offset + type_member(surface->type, name)->offset;
}

static void store(Word *words, Vec3 vector, int count) {
  for (int i = 0; i < count; i++) words[i].f = (float)vector.at[i];
}

#define LOAD_MEMBER(constant, type, name, ...) memcpy(member(survey, 0, #name), &row->name, sizeof row->name);

static void set_first_point(const Survey *survey, const Stage *stage) {
  const StageMaterial *m = survey->material;
  const MaterialRow *row = &m->row;
  memcpy(survey->frames[0], m->values.globals, m->shader->module->global_slots * sizeof(Word));
  MATERIAL_VALUES(LOAD_MEMBER)
  member(survey, 0, "N")[2].f = member(survey, 0, "V")[2].f = member(survey, 0, "clearcoat_normal")[2].f = 1;
  member(survey, 0, "tangent")->f = member(survey, 0, "bitangent")[1].f =
      member(survey, 0, "anisotropy_direction")->f = 1;
  member(survey, 0, "occlusion")->f = 1;
  member(survey, 0, "film_thickness")->f = row->iridescence_thickness[1];
  member(survey, 0, "time")->f = (float)stage->time;
  member(survey, 0, "shading")->i = (int)m->shading;
  member(survey, 0, "features")->u = m->features;
  member(survey, 0, "multiscatter")->u = stage->settings->multiscatter ? WORD_TRUE : 0;
}

static void scatter_points(const Survey *survey) {
  for (int point = 0; point < POINTS; point++) {
    Vec3 place;
    for (int axis = 0; axis < 3; axis++) place.at[axis] = hash_fraction(hash_word((uint64_t)point, (uint64_t)axis));
    store(member(survey, point, "uv"), place, 2);
    place = v3_sub(v3_scale(place, 2), v3_all(1));
    store(member(survey, point, "position"), place, 3);
    store(member(survey, point, "object_position"), place, 3);
  }
}

static void take_mean(const Survey *survey, int row, const char *name, float *mean, size_t count) {
  if (!shader_sets(survey->material->shader, row)) return;
  size_t slot = (size_t)(member(survey, 0, name) - survey->frames[0]);
  for (size_t i = 0; i < count; i++) {
    double sum = 0;
    for (int point = 0; point < POINTS; point++) sum += survey->frames[point][slot + i].f;
    if (isfinite((float)sum)) mean[i] = (float)greater(sum / POINTS, 0);
  }
}

#define TAKE_MEAN(constant, type, name, ...) \
  take_mean(survey, MATERIAL_##constant, #name, (float *)&row->name, sizeof row->name / sizeof(float));

static void take_means(const Survey *survey, MaterialRow *row) { MATERIAL_VALUES(TAKE_MEAN) }

typedef struct Answer {
  double diffuse, specular;
} Answer;

static double brightness(const Word *rgb) {
  double mean = ((double)rgb[0].f + rgb[1].f + rgb[2].f) / 3;
  return mean > 0 && mean < 1e30 ? mean : 0;
}

// One direction for each point. A shader that does not end is left for the renderer to report.
static void ask(const Survey *survey, const Vec3 *lights, Answer *answers) {
  const ShaderEntry *shade = &survey->material->shader->shade;
  for (int point = 0; point < POINTS; point++)
    store(survey->frames[point] + shade->routine->parameters[1].offset, lights[point], 3);
  // Its own changes to the Surface and the globals must not last.
  size_t size = shade->routine->slot_count;
  g_autofree Word *copies = g_memdup2(survey->frames[0], POINTS * size * sizeof(Word));
  Invocation invocations[POINTS];
  for (size_t point = 0; point < POINTS; point++) invocations[point] = (Invocation){{copies + point * size}};
  kernel_run(shade->kernel, &grey_host, invocations, POINTS);
  for (size_t point = 0; point < POINTS; point++) {
    const Word *lobes = copies + point * size + shade->routine->result;
    answers[point] = (Answer){brightness(lobes), brightness(lobes + 3)};
  }
}

// By the cosine, in front and behind, seen from 45°. A narrow highlight slips through, and is found by its width.
static void find_albedos(const Survey *survey, OwnLobes *lobes) {
  for (int point = 0; point < POINTS; point++) store(member(survey, point, "V"), v3(M_SQRT1_2, 0, M_SQRT1_2), 3);
  for (int round = 0; round < ALBEDO_ROUNDS; round++) {
    bool is_behind = round % 2;
    Vec3 lights[POINTS];
    Answer answers[POINTS];
    for (int point = 0; point < POINTS; point++) {
      double share = (point + (round + 0.5) / ALBEDO_ROUNDS) / POINTS, angle = 2.399963 * (point + round * POINTS);
      lights[point] =
          v3(sqrt(share) * cos(angle), sqrt(share) * sin(angle), sqrt(1 - share) * (is_behind ? -1 : 1));
    }
    ask(survey, lights, answers);
    for (int point = 0; point < POINTS; point++) {
      double weight = G_PI / fabs(lights[point].z) * 2 / (ALBEDO_ROUNDS * POINTS);
      *(is_behind ? &lobes->behind : &lobes->matte) += (float)(answers[point].diffuse * weight);
      *(is_behind ? &lobes->behind : &lobes->gloss) += (float)(answers[point].specular * weight);
    }
  }
}

static double tilt_at(double step) { return MIN_TILT * pow(MAX_TILT / MIN_TILT, step / (WIDTH_STEPS - 1)); }

// Of the GGX lobe that falls to this share of its peak where the values do; 1 if they never do.
static double alpha_at_share(const double *values, double floor, double share) {
  double level = floor + (values[0] - floor) * share;
  for (int i = 1; i < WIDTH_STEPS; i++)
    if (values[i] < level)
      return tan(tilt_at(i - (level - values[i]) / (values[i - 1] - values[i]))) / sqrt(1 / sqrt(share) - 1);
  return 1;
}

// A cut through a highlight.
typedef struct Profile {
  double alpha;
  double peak;       // its height above the floor that it stands on, if it is returned as `diffuse`
  bool is_gaussian;  // or nearer to that than to GGX
} Profile;

// Head-on, the half vector is tilted along one axis. A lobe without GGX's long tails, such as a Gaussian, is
// narrower low down than at half its height, and holds its light closer by about the square of that ratio.
static Profile find_profile(const Survey *survey, int axis, bool is_diffuse) {
  const double gaussian_ratio = 0.8;
  double values[WIDTH_STEPS], floor = is_diffuse ? INFINITY : 0;
  for (int first = 0; first < WIDTH_STEPS; first += POINTS) {
    Vec3 lights[POINTS] = {0};
    Answer answers[POINTS];
    for (int i = 0; i < POINTS; i++) {
      lights[i].at[axis] = sin(2 * tilt_at(first + i));
      lights[i].z = cos(2 * tilt_at(first + i));
    }
    ask(survey, lights, answers);
    for (int i = 0; i < POINTS; i++) {
      values[first + i] = (is_diffuse ? answers[i].diffuse : answers[i].specular) / lights[i].z;
      floor = lesser(floor, values[first + i]);
    }
  }
  double peak = values[0] - floor;
  if (!(peak > 0.02 * floor)) return (Profile){1, peak};
  double at_half = alpha_at_share(values, floor, 0.5), ratio = alpha_at_share(values, floor, 0.1) / at_half;
  if (!(at_half < 1 && ratio < 1)) return (Profile){at_half, peak};
  return (Profile){at_half * ratio * ratio, peak, ratio < (1 + gaussian_ratio) / 2};
}

static void set_roughness(const Survey *survey, double roughness) {
  for (int point = 0; point < POINTS; point++) {
    member(survey, point, "roughness")->f = (float)roughness;
    member(survey, point, "shininess")->f = (float)shininess_from_roughness(roughness);
  }
}

static void copy_point(const Survey *survey, int from, size_t slots) {
  for (int point = 0; point < POINTS; point++)
    if (point != from) memcpy(survey->frames[point], survey->frames[from], slots * sizeof(Word));
}

// The point that is brightest in the mirror direction stands for all. Returns whether it has any `specular` there.
static bool keep_shiniest(const Survey *survey) {
  Vec3 lights[POINTS];
  Answer answers[POINTS];
  for (int point = 0; point < POINTS; point++) store(member(survey, point, "V"), lights[point] = v3(0, 0, 1), 3);
  for (int point = 0; point < POINTS; point++) store(member(survey, point, "N"), lights[point], 3);
  ask(survey, lights, answers);
  int best = 0;
  for (int point = 1; point < POINTS; point++)
    if (answers[point].specular > answers[best].specular) best = point;
  member(survey, best, "anisotropy_rotation")->f = 0;
  copy_point(survey, best, survey->material->shader->shade.routine->slot_count);
  return answers[best].specular > 0;
}

// By Schlick's term, from the highlight's peak head-on and at 80°. A facet model's also grows as 1 over that
// cosine.
static double find_grazing_gain(const Survey *survey) {
  const double cosine = 0.17, sine = sqrt(1 - cosine * cosine);
  Vec3 lights[POINTS];
  Answer answers[POINTS];
  for (int point = 0; point < POINTS; point++) lights[point] = point ? v3(0, 0, 1) : v3(-sine, 0, cosine);
  store(member(survey, 0, "V"), v3(sine, 0, cosine), 3);
  ask(survey, lights, answers);
  store(member(survey, 0, "V"), v3(0, 0, 1), 3);
  double growth = answers[1].specular > 0 ? answers[0].specular * cosine / answers[1].specular : 0;
  return clamp((growth - 1) / pow(1 - cosine, 5), 0, 100);
}

static void find_highlight(const Survey *survey, OwnLobes *lobes) {
  lobes->is_all_diffuse = !keep_shiniest(survey);
  lobes->grazing_gain = (float)find_grazing_gain(survey);
  double roughness = clamp(member(survey, 0, "roughness")->f, 0.045, 1);
  Profile profile;
  for (int axis = 0; axis < 2; axis++) {
    profile = find_profile(survey, axis, lobes->is_all_diffuse);
    lobes->alphas[axis] = (float)lesser(profile.alpha, 1);
  }
  lobes->tail_decay = profile.is_gaussian ? 0.68F : 0;  // its `alphas` are 0.825 of a Gaussian's width
  lobes->at_alpha = (float)(roughness * roughness);
  double other = roughness > 0.3 ? roughness / 2 : roughness * 2;
  set_roughness(survey, other);
  double ratio = find_profile(survey, 1, lobes->is_all_diffuse).alpha / lobes->alphas[1];
  if (!own_lobes_have_highlight(lobes) && ratio < 1)
    lobes->alphas[0] = lobes->alphas[1] = 0.99F;  // a map may smooth it
  if (!own_lobes_have_highlight(lobes)) return;
  double follows = log(ratio) / log(other * other / lobes->at_alpha);
  lobes->follows = (float)(follows > 0 ? lesser(follows, 1) : 0);
  lobes->gloss =
      (float)greater(lobes->gloss, lesser(profile.peak * 4 * G_PI * lobes->alphas[0] * lobes->alphas[1], 1));
}

static void resemble(MaterialRow *row, const OwnLobes *lobes) {
  row->roughness = sqrtf(sqrtf(lobes->alphas[0] * lobes->alphas[1]));
  row->shininess = (float)shininess_from_roughness(row->roughness);
  row->metallic = lobes->gloss / (lobes->gloss + lobes->matte + 1e-6F);
  row->anisotropy = 0;
}

void stage_survey_shader(const Stage *stage, StageMaterial *material) {
  const Shader *shader = material->shader;
  Survey survey = {.material = material,
                   .routine = shader_has_shade(shader) ? shader->shade.routine : shader->surface.routine};
  if (!survey.routine) return;
  size_t slots = survey.routine->slot_count;
  g_autofree Word *frames = g_new0(Word, POINTS * slots);
  for (size_t point = 0; point < POINTS; point++)
    survey.invocations[point].records[0] = survey.frames[point] = frames + point * slots;
  set_first_point(&survey, stage);
  copy_point(&survey, 0, slots);
  scatter_points(&survey);
  if (shader_has_surface(shader)) kernel_run(shader->surface.kernel, &grey_host, survey.invocations, POINTS);
  take_means(&survey, &material->row);
  if (shader_sets(shader, MATERIAL_OPACITY)) material->row.opacity = 0.5F;  // a few points cannot prove 0 or 1
  if (!shader_has_shade(shader)) return;
  find_albedos(&survey, &material->own_lobes);
  find_highlight(&survey, &material->own_lobes);
  resemble(&material->row, &material->own_lobes);
}
