#include "image/exr.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>

#include <algorithm>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

using Names = std::vector<std::string>;

// Blender's multilayer files prefix each channel with its layer, as in "ViewLayer.Combined.R".
Names color_channels(const Imf::ChannelList &channels) {
  Names prefixes = {""};
  std::string listed;
  for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
    std::string name = channel.name();
    std::string prefix = name.substr(0, name.rfind('.') + 1);
    prefixes.insert(prefix.find("Combined.") == std::string::npos ? prefixes.end() : prefixes.begin() + 1, prefix);
    listed += (listed.empty() ? "" : ", ") + name;
  }
  for (const std::string &prefix : prefixes) {
    Names names = {prefix + "R", prefix + "G", prefix + "B"};
    if (!std::all_of(names.begin(), names.end(),
                     [&](const std::string &name) { return channels.findChannel(name); }))
      continue;
    if (channels.findChannel(prefix + "A")) names.push_back(prefix + "A");
    return names;
  }
  if (prefixes.size() == 2) return {channels.begin().name()};
  if (prefixes.size() == 3 && channels.findChannel("Y") && channels.findChannel("A")) return {"Y", "A"};
  if (listed == "X, Y, Z") return {"X", "Y", "Z"};
  if (listed == "G, R") return {"R", "G", "B"};  // OpenEXR fills a missing channel with 0
  throw std::runtime_error("expected the channels R, G and B, or a single one; it has " + listed);
}

// A cropped render holds less than its frame, and one with overscan more.
void copy_overlap(const float *from, const Imath::Box2i &data, float *to, const Imath::Box2i &frame,
                  long channels) {
  long left = std::max(data.min.x, frame.min.x), right = std::min(data.max.x, frame.max.x);
  for (long y = std::max(data.min.y, frame.min.y); left <= right && y <= std::min(data.max.y, frame.max.y); y++)
    std::copy_n(from + ((y - data.min.y) * (data.size().x + 1L) + left - data.min.x) * channels,
                (right - left + 1) * channels,
                to + ((y - frame.min.y) * (frame.size().x + 1L) + left - frame.min.x) * channels);
}

Imf::FrameBuffer interleaved(const Names &names, const float *values, const Imath::Box2i &window) {
  Imf::FrameBuffer buffer;
  size_t pixel = names.size() * sizeof(float), row = pixel * (window.size().x + 1);
  for (size_t i = 0; i < names.size(); i++)
    buffer.insert(names[i], Imf::Slice::Make(Imf::FLOAT, values + i, window, pixel, row));
  return buffer;
}

}  // namespace

bool exr_read(const void *bytes, size_t size, int side_limit, ExrAllocate *allocate, void *user, char *cause,
              size_t cause_size) try {
  Imf::Header::setMaxImageSize(side_limit, side_limit);
  Imf::Header::setMaxTileSize(side_limit, side_limit);
  Imf::StdISStream stream;
  stream.str(std::string(static_cast<const char *>(bytes), size));
  Imf::InputFile file(stream);
  Imath::Box2i window = file.header().dataWindow(), frame = file.header().displayWindow();
  Names names = color_channels(file.header().channels());
  int channels = static_cast<int>(names.size());
  bool has_primaries = Imf::hasChromaticities(file.header());
  Imf::Chromaticities c = has_primaries ? Imf::chromaticities(file.header()) : Imf::Chromaticities();
  const float xy[] = {c.red.x, c.red.y, c.green.x, c.green.y, c.blue.x, c.blue.y, c.white.x, c.white.y};
  float *values = allocate(user, frame.size().x + 1L, frame.size().y + 1L, channels, has_primaries ? xy : nullptr);
  if (!values) return false;
  std::vector<float> apart(window == frame ? 0 : (window.size().x + 1L) * (window.size().y + 1L) * channels);
  file.setFrameBuffer(interleaved(names, window == frame ? values : apart.data(), window));
  file.readPixels(window.min.y, window.max.y);
  if (window != frame) copy_overlap(apart.data(), window, values, frame, channels);
  return true;
} catch (const std::exception &failure) {
  std::snprintf(cause, cause_size, "%s", failure.what());
  return false;
}

bool exr_write(const ExrPixels *pixels, ExrAppend *append, void *user, char *cause, size_t cause_size) try {
  Names names = pixels->channels < 3 ? Names{"Y", "A"} : Names{"R", "G", "B", "A"};
  names.resize(pixels->channels);
  Imf::Header header(pixels->width, pixels->height);
  for (const std::string &name : names) header.channels().insert(name, Imf::Channel(Imf::FLOAT));
  Imf::StdOSStream stream;
  {
    Imf::OutputFile file(stream, header);  // its destructor completes the file
    file.setFrameBuffer(interleaved(names, pixels->values, header.dataWindow()));
    file.writePixels(pixels->height);
  }
  std::string bytes = stream.str();
  const size_t piece = 1 << 30;
  for (size_t at = 0; at < bytes.size(); at += piece)
    append(user, &bytes[at], static_cast<int>(std::min(piece, bytes.size() - at)));
  return true;
} catch (const std::exception &failure) {
  std::snprintf(cause, cause_size, "%s", failure.what());
  return false;
}
