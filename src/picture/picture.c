#include "picture/picture.h"

#include "image/codec.h"

static void picture_clear(void *picture) {
  resource_unref(((Picture *)picture)->linear);
  resource_unref(((Picture *)picture)->display);
}

Picture *picture_new(Image *linear, Image *display) {
  Picture *picture = resource_new(sizeof *picture, picture_clear);
  picture->linear = linear;
  picture->display = display;
  return picture;
}

Picture *picture_from_image(const Image *image, Error *error) {
  g_autoptr(Picture) picture = picture_new(image_to_linear(image, error), image_to_codes(image, error));
  return picture->linear && picture->display ? g_steal_pointer(&picture) : NULL;
}

bool picture_save(const Picture *picture, const char *path, Error *error) {
  ImageFileKind kind = image_file_kind(path, error);
  return kind != IMAGE_FILE_UNKNOWN &&
         image_save(kind == IMAGE_FILE_CODES ? picture->display : picture->linear, path, error);
}
