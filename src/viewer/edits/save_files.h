// The files that one save writes: where each goes, and what it will hold.
#pragma once

#include "viewer/edits/edits.h"

typedef struct SavedFile {
  char *from;  // what it replaces or is a copy of; NULL for a preview's script
  char *to;
  GString *text;
  uint64_t stamp;  // of `to`, from before the text was read
  bool is_edited;
} SavedFile;

// Of SavedFile. The first is the script, as yet unchanged. moonlit's own scripts are copied into a new folder with
// the files that they use, and a preview becomes a script in the working folder.
GArray *saved_files_begin(const Session *session, Error *error);
// Adds the material files that the list changes. A preset is copied to materials/ beside the script, where its name
// then finds it first.
bool saved_files_add_materials(GArray *files, const EditList *list, const Scene *scene, Error *error);
// Where the file at `path` goes.
const char *saved_files_follow(const GArray *files, const char *path);
// Fails, with nothing written, if one cannot be written or has been saved by something else meanwhile.
bool saved_files_write(const GArray *files, Error *error);
// The first material that the edit of a file reaches, or NULL.
Material *material_edited_by(const Edit *edit, const Scene *scene);
