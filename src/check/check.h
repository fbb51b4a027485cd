// Says what is likely wrong with a scene, and what to type.
#pragma once

#include "check/survey.h"
#include "session/session.h"

// A list of tables with `code`, `file`, `line` and `message`.
Document *check_scene(Renderer *renderer, Scene *scene, Error *error);
// The same from a survey that has been drawn, of the scene as it still is.
Document *check_surveyed_scene(const Survey *survey, Scene *scene);
// "file:line: code: message". The caller frees it.
char *finding_to_text(const Value *finding);
void findings_print(const Value *findings, FILE *stream);
// Advice is no mistake.
bool findings_have_mistake(const Value *findings);
// Prints the findings to stderr if the picture is empty or nearly black.
void check_explain_blank(Session *session, const Picture *picture);

#define ADVICE_MISSING_BOUNCE "missing_bounce"

// What the checks share.
typedef struct Check {
  const Scene *scene;
  Layout layout;
  Arena arena;
  Value findings;
} Check;

// Of several with one code on one line, as a loop makes them, only the first is kept.
void check_report(Check *check, const char *code, const Thing *about, const char *format, ...) G_GNUC_PRINTF(4, 5);
bool check_has(const Check *check, const char *code);
// As in "the sphere 'ball'". It lasts as long as the check.
const char *check_name(Check *check, const Thing *thing);
// As in "{ 1, 2.5, 0 }", to a hundredth of `scale` however far from the origin it is.
const char *check_point(Check *check, Vec3 point, double scale);
// The first thing that gives the textbook's ambient light, or NULL.
const Thing *check_ambient_source(const Check *check);
static inline bool check_has_ambient_light(const Check *check) {
  return check->scene->environment->exists || check_ambient_source(check);
}
bool material_needs_light(const Material *material);
// Whether light follows the path tracer's rules.
static inline bool check_is_traced(const Check *check) {
  return check->scene->settings->renderer == RENDERER_PATH || check->scene->settings->indirect;
}
// Whether a glowing surface lights the others.
bool check_has_glow(const Check *check);

bool check_has_fog(const Check *check);

void check_fogs(Check *check);
void check_lights(Check *check);
void check_materials(Check *check);
void check_brdfs(Check *check);
void check_shapes(Check *check);
void check_picture(Check *check, const Survey *survey);
void check_bounce(Check *check, const Survey *survey);
