// moonlit render: a still, a film, or either again after every save.
#include <string.h>

#include "base/file.h"
#include "base/limits.h"
#include "check/check.h"
#include "image/codec.h"
#include "jobs/jobs.h"
#include "jobs/video.h"
#include "os/os.h"
#include "session/progress.h"
#include "session/writer.h"

// Where "%04d" or the like starts in the path, or NULL. Any other percent sign is just a character.
static const char *find_frame_number(const char *path, int *width, const char **after) {
  for (const char *percent = strchr(path, '%'); percent; percent = strchr(percent + 1, '%')) {
    size_t digits = strspn(percent + 1, "0123456789");
    if (digits > 2 || percent[1 + digits] != 'd') continue;
    *width = (int)strtol(percent + 1, NULL, 10);
    *after = percent + digits + 2;
    return percent;
  }
  return NULL;
}

static char *frame_path(const char *pattern, long frame) {
  int width = 0;
  const char *after = NULL, *number = find_frame_number(pattern, &width, &after);
  return number ? g_strdup_printf("%.*s%0*ld%s", (int)(number - pattern), pattern, width, frame, after)
                : g_strdup(pattern);
}

static double frame_count(const Options *options) {
  return options->duration > 0 ? greater(1, ceil(options->duration * options->fps - 1e-6))
                               : (double)MAX(options->frames, 1);
}

bool job_render_usage(const Options *options, Error *error) {
  const char *output = options->output, *after = NULL;
  int width = 0;
  bool is_film = options->frames || options->duration > 0;
  if (!output) return fail(error, "render needs -o FILE, as in -o picture.png");
  if (options->frames && options->duration > 0) return fail(error, "give --frames or --duration, not both");
  if (frame_count(options) > 10.0 * LIMIT_SERIES)
    return fail(error, "the film has more frames than the limit of %d", 10 * LIMIT_SERIES);
  if (video_is_path(output)) return is_film || fail(error, "'%s' needs --frames or --duration", output);
  if (image_file_kind(output, error) == IMAGE_FILE_UNKNOWN)
    return error_append(error, "; or .mp4 or .gif for a film");
  return frame_count(options) == 1 || find_frame_number(output, &width, &after) ||
         fail(error, "several frames need a number in the file's name, as in -o frame%%04d.png, or .mp4 or .gif");
}

typedef struct FrameWork {
  Picture *picture;
  char *path;
  Video *video;  // in place of the path
} FrameWork;

static bool write_frame(void *item, Error *error) {
  g_autofree FrameWork *work = item;
  g_autofree char *path = work->path;
  g_autoptr(Picture) picture = work->picture;
  return work->video ? video_add(work->video, picture, error) : picture_save(picture, path, error);
}

static Picture *render_frame(Session *session, const Options *options, long frame, Error *error) {
  bool linear = !video_is_path(options->output) && image_file_kind(options->output, error) == IMAGE_FILE_LINEAR;
  g_autofree char *path = frame_path(options->output, frame);
  if (!session_advance(session, options->time + (double)frame / options->fps, error) ||
      !sources_check_spared(session->sources, path, error))
    return NULL;
  return session_render(session, NULL, linear, !linear, error);
}

static bool render_film(Session *session, const Options *options, Error *error) {
  g_autoptr(Video) video = video_is_path(options->output) ? video_new(options->output, options->fps) : NULL;
  Progress progress = progress_begin("frames", (long)frame_count(options));
  Writer *writer = writer_new(video != NULL);
  bool rendered = true, writing = true;
  for (long frame = 0; frame < progress.total && rendered && writing; frame++, progress_step(&progress)) {
    FrameWork work = {.picture = progress_interrupted() ? NULL : render_frame(session, options, frame, error),
                      .video = video};
    rendered = work.picture ||
               (progress_interrupted() && fail(error, "interrupted at frame %ld of %ld", frame, progress.total));
    if (!rendered) break;
    work.path = frame_path(options->output, frame);
    writing = writer_submit(writer, write_frame, g_memdup2(&work, sizeof work));
  }
  progress_erase(&progress);
  return writer_finish(writer, error) && rendered && (!video || video_finish(video, error));
}

static bool render_still(Session *session, const Options *options, Error *error) {
  g_autoptr(Picture) picture = render_frame(session, options, 0, error);
  g_autofree char *path = frame_path(options->output, 0);
  if (!picture || !picture_save(picture, path, error)) return false;
  check_explain_blank(session, picture);
  return true;
}

// They would pass for the end of this film.
static void mention_later_frames(const char *pattern, long count) {
  g_autofree char *first = frame_path(pattern, count);
  g_autofree char *last = NULL;
  for (long frame = count; !g_str_equal(first, pattern); frame++) {
    g_autofree char *path = frame_path(pattern, frame);
    if (!file_exists(path)) break;
    g_free(last);
    last = g_steal_pointer(&path);
  }
  if (last)
    fprintf(stderr, "moonlit: '%s' to '%s' are left from an earlier, longer film; they are not part of this one\n",
            first, last);
}

static bool render_once(Session *session, const Options *options, Error *error) {
  if (!session_load(session, options->pins, error)) return false;
  bool is_film = frame_count(options) > 1 || video_is_path(options->output);
  if (!(is_film ? render_film : render_still)(session, options, error)) return false;
  if (!video_is_path(options->output)) mention_later_frames(options->output, (long)frame_count(options));
  return true;
}

// The script runs afresh after every change, so that the file is always what a lone render would write.
static bool watch(Session *session, const Options *options, Error *error) {
  while (!progress_interrupted()) {
    gint64 start = g_get_monotonic_time();
    if (!render_once(session, options, error)) {
      if (renderer_lacks_context(session->renderer)) return false;
      error_print(error);
    } else if (os_is_terminal(stderr)) {
      fprintf(stderr, "wrote %s in %.0f ms; watching for changes\n", options->output,
              (double)(g_get_monotonic_time() - start) / 1000);
    }
    while (!session_poll(session) && !progress_interrupted()) g_usleep(SOURCES_POLL_MICROSECONDS);
  }
  return true;
}

static bool check_output(const Options *options, Error *error) {
  long count = video_is_path(options->output) ? 1 : (long)frame_count(options);
  for (long frame = 0; frame < count; frame++) {
    g_autofree char *path =
        video_is_path(options->output) ? g_strdup(options->output) : frame_path(options->output, frame);
    if (!(frame ? file_check_replaceable : file_check_writable)(path, error)) return false;
  }
  return true;
}

bool job_render(const Options *options, Error *error) {
  if (!options->watch) os_keep_freed_memory(OS_KEEP_EVERYTHING);
  g_autoptr(Session) session = check_output(options, error) ? session_open(options, error) : NULL;
  if (!session || !options->watch) return session && render_once(session, options, error);
  return watch(session, options, error);
}
