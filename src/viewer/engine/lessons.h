// The order of the shipped lessons, from scripts/lessons/contents.txt. Each line there is a name, then a bar and
// what the manual says of it.
#pragma once

#include "session/subject.h"

typedef struct Course {
  GStrv paths;
  int count;
  int place;  // of the open one, from 1; 0 if the subject is no shipped lesson
} Course;

// `course` starts zeroed.
void course_follow(Course *course, const Subject *subject);
void course_clear(Course *course);
