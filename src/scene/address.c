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

int pinned_material_owner(const char *address) {
  return g_str_has_prefix(address, "material#") ? (int)MAX(number_in(address) - LIMIT_OBJECTS, 0) : 0;
}

const char *thing_name(const Thing *thing) {
  const Field *first = &thing->type->fields[0];
  return g_str_equal(first->name, "name") ? *(char *const *)((const char *)thing + first->offset)
                                          : thing->type->family;
}

// The index is sorted by name, then as scene_things lists them. Each thing also has an entry without a name, for
// its address. Entries that went stale are dropped when a search meets them.
typedef struct Entry {
  const char *name;
  int family, number;
  Thing *thing;  // watched
} Entry;

static const char *const families[] = {"object", "light", "material", NULL};

static int compare_entries(const void *first, const void *second, void *unused) {
  const Entry *a = first, *b = second;
  int order = g_strcmp0(a->name, b->name);
  return order ? order : a->family != b->family ? a->family - b->family : a->number - b->number;
}

static void entry_free(void *item) {
  Entry *entry = item;
  g_free((char *)entry->name);
  resource_unwatch(entry->thing);
  g_free(entry);
}

static void add_entries(GTree *index, Thing *thing) {
  const char *names[] = {NULL, thing_name(thing)};
  for (int i = 0; i < (names[1] ? 2 : 1); i++) {
    Entry entry = {.name = g_strdup(names[i]),
                   .family = choice_index(families, thing->type->family),
                   .number = thing->number,
                   .thing = resource_watch(thing)};
    g_tree_replace(index, g_memdup2(&entry, sizeof entry), NULL);
  }
}

void scene_index_thing(Scene *scene, Thing *thing) {
  if (!scene->index || !thing->number) return;
  guint alive = scene->objects.length + scene->lights.length + scene->materials.length;
  add_entries(scene->index, thing);
  if ((guint)g_tree_nnodes(scene->index) > 4 * alive + 64) g_clear_pointer(&scene->index, g_tree_unref);
}

static GTree *index_of(Scene *scene) {
  if (scene->index) return scene->index;
  scene->index = g_tree_new_full(compare_entries, NULL, entry_free, NULL);
  g_autoptr(GPtrArray) things = scene_things(scene);
  for (guint i = 0; i < things->len; i++)
    if (((Thing *)things->pdata[i])->number) add_entries(scene->index, things->pdata[i]);
  return scene->index;
}

static bool is_stale(const Entry *entry) {
  if (!resource_is_alive(entry->thing)) return true;
  const Node *node = thing_node(entry->thing);
  return (node && node->removed) || (entry->name && g_strcmp0(entry->name, thing_name(entry->thing)) != 0);
}

// The first true entry of this name that is not before `from`.
static const Entry *entry_from(const Scene *scene, Entry from) {
  GTree *index = index_of((Scene *)scene);
  for (GTreeNode *node; (node = g_tree_lower_bound(index, &from));) {
    const Entry *entry = g_tree_node_key(node);
    if (g_strcmp0(entry->name, from.name) != 0) break;
    if (!is_stale(entry)) return entry;
    g_tree_remove(index, entry);
  }
  return NULL;
}

Thing *scene_find_thing(const Scene *scene, const char *name) {
  Thing *only_ones[] = {&scene->settings->thing, &scene->camera->node.thing, &scene->environment->thing};
  for (size_t i = 0; i < G_N_ELEMENTS(only_ones); i++)
    if (g_str_equal(thing_name(only_ones[i]), name)) return only_ones[i];
  const Entry *entry = entry_from(scene, (Entry){.name = name});
  if (entry) return entry->thing;
  g_autofree char *family = g_strndup(name, strcspn(name, "#"));
  Entry address = {.family = choice_index(families, family), .number = (int)CLAMP(number_in(name), 0, G_MAXINT)};
  entry = entry_from(scene, address);
  return entry && compare_entries(entry, &address, NULL) == 0 ? entry->thing : NULL;
}

bool thing_has_own_name(const Thing *thing) {
  const char *name = thing_name(thing);
  if (!name || !name[0] || strpbrk(name, "=#") || scene_find_thing(thing->owner, name) != thing) return false;
  Entry after = {.name = name, .family = choice_index(families, thing->type->family), .number = thing->number + 1};
  return !thing->number || !entry_from(thing->owner, after);
}
