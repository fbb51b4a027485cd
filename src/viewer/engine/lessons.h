// The order of the shipped lessons, from scripts/lessons/contents.txt.
#pragma once

#include "session/subject.h"

typedef struct Course {
  GStrv names;  // such as "lessons/gamma"
  int count;
  int place;  // of the open one, from 1; 0 if the subject is no shipped lesson
} Course;

// `course` starts zeroed.
void course_follow(Course *course, const Subject *subject);
void course_clear(Course *course);
