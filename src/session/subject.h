// What SCENE on the command line turns out to be.
#pragma once

#include "base/error.h"

typedef enum SubjectKind {
  SUBJECT_SCRIPT,
  SUBJECT_MATERIAL,
  SUBJECT_MODEL,
  SUBJECT_ENVIRONMENT,
  SUBJECT_LAMP,
  SUBJECT_UNKNOWN
} SubjectKind;

typedef struct Subject {
  SubjectKind kind;
  char *path;  // or a material's name
} Subject;

SubjectKind subject_kind_of(const char *path);
// A file with a known extension need not exist yet, so that it can be watched for.
bool subject_find(const char *scene, Subject *subject, Error *error);
// Names such as "lessons/gamma", sorted.
GStrv shipped_scripts(void);
