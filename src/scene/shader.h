// A user's shading function, and the values of its uniforms.
#pragma once

#include "base/sources.h"
#include "base/thing.h"

typedef enum UniformKind { UNIFORM_FLOAT, UNIFORM_INT, UNIFORM_BOOL, UNIFORM_SAMPLER } UniformKind;

typedef struct Uniform {
  char name[64];
  UniformKind kind;
  int components;
  double initial[4];  // from "= 3.0" or "= vec3(1, 0, 0)" in its declaration; else 0
  bool is_data;       // a sampler whose comment says "data", so that its image is not decoded from sRGB
  Range slider;       // from a comment such as "// 1 to 8" after it; else both 0
} Uniform;

typedef struct Shader {
  Resource resource;
  char *path;  // absolute
  uint64_t text_hash;
  bool defines_ambient, reads_time, discards;
  bool needs_its_triangle;  // it reads its neighbours or its place on the screen, or discards
  GArray *uniforms;         // of Uniform
} Shader;

extern const FieldType field_shader;    // Shader *
extern const FieldType field_uniforms;  // Document *: a table. Assigning adds to what is there.

Shader *shader_load(const char *path, Sources *sources, Error *error);
const Uniform *shader_find_uniform(const Shader *shader, const char *name, Error *error);
// A uniform's numbers: from `given`, or its initial ones when that is NULL.
bool uniform_numbers(const Uniform *uniform, const Value *given, double numbers[4], Error *error);
// From a material's table of uniforms, which may be NULL.
void uniform_numbers_in(const Uniform *uniform, const Document *given, double numbers[4]);
Value uniform_value(const Uniform *uniform, const Document *given, Arena *arena);
bool shader_check_uniforms(const Shader *shader, const Document *given, Error *error);
// Either may be NULL.
Document *uniforms_merged(const Document *under, const Value *over);
