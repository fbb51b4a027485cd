#include "viewer/engine/lessons.h"

#include "base/file.h"
#include "base/limits.h"
#include "base/path.h"

void course_clear(Course *course) {
  g_strfreev(course->paths);
  *course = (Course){0};
}

void course_follow(Course *course, const Subject *subject) {
  g_autofree char *contents = data_path("scripts/lessons", "contents.txt");
  g_autofree char *open = path_real(subject->path);
  Error missing;
  g_autoptr(GString) text = file_read_text(contents, LIMIT_MATERIAL_BYTES, &missing);
  course_clear(course);
  if (!text) return;
  course->paths = g_strsplit(g_strstrip(text->str), "\n", -1);
  for (char **path = course->paths; *path; path++) {
    g_autofree char *line = *path;
    g_autofree char *file = g_strdup_printf("%.*s.lua", (int)strcspn(line, "|"), line);
    *path = data_path("scripts/lessons", file);
    g_autofree char *real = path_real(*path);
    course->count++;
    if (open && g_strcmp0(real, open) == 0) course->place = course->count;
  }
}
