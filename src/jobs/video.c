#include "jobs/video.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"

// Where ffmpeg finds the draft, which has no name.
#define DRAFT_DESCRIPTOR 3
#define DRAFT_PATH "/proc/self/fd/" G_STRINGIFY(DRAFT_DESCRIPTOR)

struct Video {
  char *path;
  double fps;
  int width, height, channels;
  Draft draft;
  GPid encoder;
  FILE *pipe;
  int complaints;  // a descriptor of what ffmpeg wrote to stderr, or -1
};

bool video_is_path(const char *path) {
  return path_has_extension(path, ".mp4") || path_has_extension(path, ".gif");
}

Video *video_new(const char *path, double fps) {
  Video *video = g_new0(Video, 1);
  video->path = g_strdup(path);
  video->fps = fps;
  video->complaints = -1;
  return video;
}

static GStrv command_for(const Video *video) {
  g_autofree char *size = g_strdup_printf("%dx%d", video->width, video->height);
  g_autofree char *rate = g_strdup_printf("%.10g", video->fps);
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  g_strv_builder_add_many(words, "ffmpeg", "-v", "error", "-y", "-f", "rawvideo", "-pix_fmt",
                          video->channels == 4 ? "rgba" : "rgb24", "-s", size, "-r", rate, "-i", "-", NULL);
  if (path_has_extension(video->path, ".gif")) {
    // Players take a delay under two hundredths of a second for a tenth.
    g_strv_builder_add_many(words, "-vf", "split[a][b];[a]palettegen[p];[b][p]paletteuse", "-r",
                            video->fps > 50 ? "50" : rate, "-f", "gif", NULL);
  } else {
    // Players want even sides, and 4:2:0 with its colours declared. ffmpeg 7 takes the tags from the frames, and
    // earlier ones from the options. Left to choose, an ffmpeg without x264 would fall back on a worse codec.
    g_strv_builder_add_many(words, "-vf",
                            "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p,"
                            "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1",
                            "-c:v", "libx264", "-crf", "16", "-colorspace", "bt709", "-color_primaries", "bt709",
                            "-color_trc", "iec61966-2-1", "-movflags", "+faststart", "-f", "mp4", NULL);
  }
  g_strv_builder_add(words, "file:" DRAFT_PATH);
  return g_strv_builder_end(words);
}

static bool start(Video *video, const Image *frame, Error *error) {
  video->width = frame->width;
  video->height = frame->height;
  video->channels = frame->channels;
  if (!draft_begin(&video->draft, video->path, error)) return false;
  g_auto(GStrv) command = command_for(video);
  g_autoptr(GError) cause = NULL;
  int input = -1;
  signal(SIGPIPE, SIG_IGN);  // so that an ffmpeg that fails is an error, not our death
  video->complaints = memfd_create("ffmpeg", MFD_CLOEXEC);
  if (!g_spawn_async_with_pipes_and_fds(NULL, (const char *const *)command, NULL,
                                        G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, -1, -1,
                                        video->complaints, (int[]){fileno(video->draft.stream)},
                                        (int[]){DRAFT_DESCRIPTOR}, 1, &video->encoder, &input, NULL, NULL, &cause))
    return fail(error, "'%s' needs ffmpeg: %s; install it, or write numbered frames such as frame%%04d.png",
                video->path, cause->message);
  video->pipe = fdopen(input, "wb");
  return true;
}

// ffmpeg may exit with 0 although the disk was full, so a complaint about writing counts as failure too.
static bool wait_for_encoder(Video *video, Error *error) {
  int status = 0;
  bool flushed = fclose(g_steal_pointer(&video->pipe)) == 0;
  bool ended = waitpid(video->encoder, &status, 0) > 0 && status == 0 && flushed;
  char said[2048] = {0};
  if (pread(video->complaints, said, sizeof said - 1, 0) < 0) said[0] = '\0';
  if (ended && !strstr(said, DRAFT_PATH) && !strstr(said, "av_interleaved_write_frame")) return true;
  if (strstr(said, "libx264") && strstr(said, "Unknown encoder"))
    return fail(error,
                "cannot write '%s': this ffmpeg lacks the x264 encoder; install one that has it, or write "
                "numbered frames such as frame%%04d.png",
                video->path);
  g_autoptr(GString) reason = g_string_new(said[0] ? g_strchomp(said) : "it gave no reason");
  g_string_replace(reason, "file:" DRAFT_PATH, video->path, 0);
  return fail(error, "cannot write '%s': ffmpeg failed: %s", video->path, reason->str);
}

bool video_add(Video *video, const Image *frame, Error *error) {
  if (!video->width && !start(video, frame, error)) return false;
  if (frame->width != video->width || frame->height != video->height || frame->channels != video->channels)
    return fail(error, "cannot write '%s': the picture's size or transparency changed during the film",
                video->path);
  if (video->pipe && fwrite(frame->pixels, image_bytes(frame), 1, video->pipe) == 1) return true;
  return (!video->pipe || wait_for_encoder(video, error)) &&
         fail(error, "cannot write '%s': ffmpeg stopped", video->path);
}

bool video_finish(Video *video, Error *error) {
  return wait_for_encoder(video, error) && draft_commit(&video->draft, error);
}

void video_free(Video *video) {
  Error unfinished;
  if (video->pipe) {
    kill(video->encoder, SIGKILL);
    wait_for_encoder(video, &unfinished);
  }
  if (video->complaints >= 0) close(video->complaints);
  draft_clear(&video->draft);
  g_free(video->path);
  g_free(video);
}
