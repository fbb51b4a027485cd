#include "scene/address.h"

#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "scene/scene.h"

char *thing_address(const Thing *thing) {
  return thing->number ? g_strdup_printf("%s#%d", thing->type->family, thing->number)
                       : g_strdup(thing->type->family);
}

static long number_in(const char *address) {
  return strchr(address, '#') ? strtol(strchr(address, '#') + 1, NULL, 10) : 0;
}

char *pinned_material_address(const char *object_address) {
  return g_strdup_printf("material#%ld", LIMIT_OBJECTS + number_in(object_address));
}

int pinned_material_owner(const char *address) {
  return g_str_has_prefix(address, "material#") ? (int)MAX(number_in(address) - LIMIT_OBJECTS, 0) : 0;
}

const char *thing_name(const Thing *thing) {
  const Field *first = &thing->type->fields[0];
  return g_str_equal(first->name, "name") ? *(char *const *)((const char *)thing + first->offset)
                                          : thing->type->family;
}

Thing *scene_find_thing(const Scene *scene, const char *name) {
  g_autoptr(GPtrArray) things = scene_things(scene);
  const char *mark = strchr(name, '#');
  for (guint i = 0; i < things->len; i++) {
    Thing *thing = things->pdata[i];
    bool numbered =
        mark && g_str_has_prefix(name, thing->type->family) && g_ascii_strtoll(mark + 1, NULL, 10) == thing->number;
    if (numbered || g_strcmp0(thing_name(thing), name) == 0) return thing;
  }
  return NULL;
}
