// How a lens that bends straight lines is pieced together from pinhole pictures, its faces. A distorted pinhole has
// one. A fisheye or a panorama has those parts of a cube's six that it sees.
#pragma once

#include "image/image.h"
#include "scene/viewpoint.h"

enum { MAX_FACES = 6 };

// It depends only on the lens and the picture's size, so it lasts through a film.
typedef struct LensMap {
  uint64_t key;
  Lens lens;
  double overlap;             // how far each face reaches into the next, at a depth of 1
  Image *directions;          // at each pixel's centre, in the camera's frame; zero where the lens shows nothing
  Bounds extents[MAX_FACES];  // of those on each face, at a depth of 1
} LensMap;

// Starts from a zeroed one.
bool lens_map_update(LensMap *map, const Viewpoint *view, double overlap, Error *error);
void lens_map_clear(LensMap *map);

typedef struct Face {
  int index;
  Viewpoint view;
  Intrinsics intrinsics;  // of that
} Face;

// Those that some pixel needs, with about `oversampling` of their pixels to the picture's one. Returns the count.
int lens_map_faces(const LensMap *map, const Viewpoint *view, double oversampling, Face faces[MAX_FACES]);

// A box in a face's pixels.
typedef struct Footprint {
  double centre[2], half_size[2];
  float share;  // of this face in the pixel, beside those before it
} Footprint;

// What a pixel of the picture covers of the face. False if the face has no share in it.
bool lens_map_footprint(const LensMap *map, const Face *face, int x, int y, Footprint *footprint);
