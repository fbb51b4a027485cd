#include "import/assimp_read.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <string.h>

#define CREASE_DEGREES 50.0F

typedef struct Supplier {
  struct aiFileIO io;
  AssimpSupply *supply;
  void *user;
} Supplier;

typedef struct OpenFile {
  struct aiFile file;
  GBytes *bytes;
  size_t at;
} OpenFile;

static size_t file_size(struct aiFile *file) { return g_bytes_get_size(((OpenFile *)file)->bytes); }

static size_t file_tell(struct aiFile *file) { return ((OpenFile *)file)->at; }

static size_t file_take(struct aiFile *file, char *into, size_t size, size_t count) {
  OpenFile *open = (OpenFile *)file;
  count = size ? MIN(count, (file_size(file) - open->at) / size) : 0;
  if (count) memcpy(into, (const char *)g_bytes_get_data(open->bytes, NULL) + open->at, size * count);
  open->at += size * count;
  return count;
}

static enum aiReturn file_seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
  size_t at = offset + (origin == aiOrigin_CUR ? file_tell(file) : origin == aiOrigin_END ? file_size(file) : 0);
  if (at > file_size(file)) return aiReturn_FAILURE;
  ((OpenFile *)file)->at = at;
  return aiReturn_SUCCESS;
}

static struct aiFile *file_open(struct aiFileIO *io, const char *path, const char *mode) {
  Supplier *supplier = (Supplier *)io;
  GBytes *bytes = supplier->supply(supplier->user, path);
  if (!bytes) return NULL;
  OpenFile *open = g_new(OpenFile, 1);
  *open = (OpenFile){
      {.ReadProc = file_take, .TellProc = file_tell, .FileSizeProc = file_size, .SeekProc = file_seek}, bytes, 0};
  return &open->file;
}

static void file_close(struct aiFileIO *io, struct aiFile *file) {
  g_bytes_unref(((OpenFile *)file)->bytes);
  g_free(file);
}

const struct aiScene *assimp_read(const char *name, bool flat_normals, AssimpSupply *supply, void *user,
                                  Error *error) {
  Supplier supplier = {{.OpenProc = file_open, .CloseProc = file_close}, supply, user};
  struct aiPropertyStore *properties = aiCreatePropertyStore();
  aiSetImportPropertyFloat(properties, AI_CONFIG_PP_GSN_MAX_SMOOTHING_ANGLE, CREASE_DEGREES);
  aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
  aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, false);
  unsigned steps = aiProcess_ValidateDataStructure | aiProcess_Triangulate |
                   (flat_normals ? aiProcess_GenNormals : aiProcess_GenSmoothNormals);
  const struct aiScene *scene = aiImportFileExWithProperties(name, steps, &supplier.io, properties);
  aiReleasePropertyStore(properties);
  if (!scene) fail(error, "%s", aiGetErrorString());
  return scene;
}
