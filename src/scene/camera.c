#include "scene/camera.h"

#define FRAMING_MARGIN 1.12

static const Field fields[] = {
    [CAMERA_POSITION] = {FIELD(Node, position, field_vector), "0,0,3", .unit = "m", .help = "Where it is."},
    [CAMERA_TARGET] = {FIELD(Camera, target, field_vector), "0,0,0", .unit = "m", .help = "What it looks at."},
    [CAMERA_ORTHO_HEIGHT] = {FIELD(Camera, ortho_height, field_number), .range = RANGE_POSITIVE, .unit = "m",
                             .help = "Makes it orthographic, and this tall."},
    [CAMERA_NEAR] = {FIELD(Camera, near, field_number), .range = RANGE_POSITIVE, .unit = "m",
                     .help = "Cuts away what is nearer. Fitted to the scene unless set."},
    [CAMERA_FAR] = {FIELD(Camera, far, field_number), .range = RANGE_POSITIVE, .unit = "m",
                    .help = "Cuts away what is farther. Fitted to the scene unless set."},
    {FIELD(Camera, up, field_direction), "0,1,0", .help = "The way that is up in the picture."},
    {FIELD(Camera, fov, field_number), "45", .range = {0, 179, true}, .unit = "degrees",
     .help = "The vertical field of view."},
    {FIELD(Camera, aperture, field_number), "0", .range = RANGE_NOT_NEGATIVE, .unit = "m",
     .help = "The lens's diameter. It blurs what is out of focus; the rasteriser does so at 16 and 64 samples."},
    {FIELD(Camera, focus, field_number), .range = RANGE_POSITIVE, .unit = "m",
     .help = "The distance that is sharp. The target's unless set."},
};

static bool check(Thing *thing, FieldMask touched, const Origin *origin, Error *error) {
  const Camera *camera = (Camera *)thing;
  return camera->far == 0 || camera->near < camera->far ||
         fail(error, "near must be less than far, got %g and %g", camera->near, camera->far);
}

const ThingType camera_type = {"camera",       "camera", "Sets fields of the scene's camera, and returns it.",
                               sizeof(Camera), fields,   G_N_ELEMENTS(fields),
                               .check = check};

Affine camera_frame(const Camera *camera) {
  return affine_looking(camera->node.position, v3_sub(camera->target, camera->node.position), camera->up);
}

Viewpoint camera_viewpoint(const Camera *camera, const int size[2]) {
  double half = camera->ortho_height > 0 ? camera->ortho_height / 2 : tan(radians(camera->fov) / 2);
  return (Viewpoint){
      .frame = camera_frame(camera),
      .orthographic = camera->ortho_height > 0,
      .half_width = half * size[0] / size[1],
      .half_height = half,
      .width = size[0],
      .height = size[1],
      .lens_radius = camera->aperture / 2,
      .focus = camera->focus > 0 ? camera->focus : v3_distance(camera->node.position, camera->target)};
}

bool camera_check_aim(const Camera *camera, Error *error) {
  if (v3_distance(camera->node.position, camera->target) > 0) return true;
  fail(error, "the camera's position and target are the same point, so it looks nowhere; move one of them");
  return error_at(error, camera->node.thing.file, camera->node.thing.line);
}

Value camera_fields_framing(const Camera *camera, const int size[2], Bounds bounds, Arena *arena) {
  Viewpoint view = camera_viewpoint(camera, size);
  Vec3 centre = bounds_centre(bounds);
  double distance = 0, zoom = 0;
  for (int i = 0; i < 8; i++) {
    Vec3 corner = frame_vector(&view.frame, v3_sub(bounds_corner(bounds, i), centre));
    double needed = FRAMING_MARGIN * greater(fabs(corner.x) / view.half_width, fabs(corner.y) / view.half_height);
    zoom = greater(zoom, needed);
    distance = greater(distance, view.orthographic ? v3_length(bounds_size(bounds)) : corner.z + needed);
  }
  Value table = value_table();
  value_put(arena, &table, "target", value_vec3(arena, centre));
  value_put(arena, &table, "position",
            value_vec3(arena, v3_step(centre, view.frame.axis[2], distance > 0 ? distance : 1)));
  if (view.orthographic && zoom > 0)
    value_put(arena, &table, "ortho_height", value_number(zoom * camera->ortho_height));
  return table;
}

Vec3 viewpoint_project(const Viewpoint *viewpoint, Vec3 point) {
  Vec3 p = frame_point(&viewpoint->frame, point);
  double spread = viewpoint->orthographic ? 1 : -p.z;
  return v3(viewpoint->width * (1 + p.x / (spread * viewpoint->half_width)) / 2,
            viewpoint->height * (1 - p.y / (spread * viewpoint->half_height)) / 2, -p.z);
}

Vec3 viewpoint_unproject(const Viewpoint *viewpoint, Vec3 pixel) {
  double spread = viewpoint->orthographic ? 1 : pixel.z;
  Vec3 p = v3((2 * pixel.x / viewpoint->width - 1) * spread * viewpoint->half_width,
              (1 - 2 * pixel.y / viewpoint->height) * spread * viewpoint->half_height, -pixel.z);
  return affine_point(&viewpoint->frame, p);
}
