#include <webp/decode.h>
#include <webp/demux.h>

#include "image/read/decoding.h"

static bool read_first_frame(Decoding *decoding, const WebPDemuxer *file) {
  WebPIterator frame;
  if (!WebPDemuxGetFrame(file, 1, &frame)) return decoding_fail_damaged(decoding, "it has no picture");
  int channels = frame.has_alpha ? 4 : 3;
  if (decoding_postpone(decoding, frame.width, frame.height, channels, PIXELS_U8)) return true;
  if (!decoding_allocate(decoding, frame.width, frame.height, channels, PIXELS_U8)) return false;
  const Image *image = decoding->image;
  return (frame.has_alpha ? WebPDecodeRGBAInto : WebPDecodeRGBInto)(frame.fragment.bytes, frame.fragment.size,
                                                                    image->pixels, image_bytes(image),
                                                                    (int)image_row_bytes(image)) ||
         decoding_fail_damaged(decoding, "its picture cannot be decoded");
}

bool read_webp(Decoding *decoding) {
  WebPDemuxer *file = WebPDemux(&(WebPData){.bytes = decoding->bytes, .size = decoding->size});
  if (!file) return decoding_fail_damaged(decoding, "it is no whole WebP file");
  WebPChunkIterator found;
  if (WebPDemuxGetChunk(file, "ICCP", 1, &found))
    decoding->profile = g_bytes_new(found.chunk.bytes, found.chunk.size);
  if (WebPDemuxGetChunk(file, "EXIF", 1, &found)) decoding_take_exif(decoding, found.chunk.bytes, found.chunk.size);
  bool read = read_first_frame(decoding, file);
  WebPDemuxDelete(file);
  return read;
}
