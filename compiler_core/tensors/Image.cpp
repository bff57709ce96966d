#include "compiler_core/tensors/Image.h"

#include "compiler_core/records/TensorValues.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/tensors/TensorSize.h"

#include <gdk-pixbuf/gdk-pixbuf.h>

#include <cmath>

namespace stairwell {
namespace {

using Settings = records::ImageSettings;

struct Unreference {
  void operator()(gpointer object) const { g_object_unref(object); }
};
using Picture = std::unique_ptr<GdkPixbuf, Unreference>;

constexpr int64_t mostPixels = int64_t{1} << 28;

/// The positions of a picture's axes in a tensor; -1 for channels that have none.
struct Axes {
  int channels, rows, columns;
};

llvm::Expected<Axes> axesOf(const records::TensorSpec &spec, Settings::Layout layout) {
  int rank = spec.shape_size();
  if (rank == 2)
    return Axes{-1, 0, 1};
  auto holdsChannels = [&](int axis) { return llvm::is_contained({1, 3, 4}, spec.shape(axis)); };
  if (rank == 3 || rank == 4) {
    Axes first{rank - 3, rank - 2, rank - 1}, last{rank - 1, rank - 3, rank - 2};
    if (layout == Settings::AUTOMATIC &&
        holdsChannels(first.channels) == holdsChannels(last.channels) &&
        (holdsChannels(first.channels) || spec.shape(first.channels) < 0 ||
         spec.shape(last.channels) < 0))
      return badInput(
          "input '{0}' is {1}, which does not tell where the channels are; choose a layout",
          spec.name(), describe(spec));
    Axes axes =
        layout == Settings::NHWC || (layout == Settings::AUTOMATIC && holdsChannels(last.channels))
            ? last
            : first;
    if (holdsChannels(axes.channels) || spec.shape(axes.channels) < 0)
      return axes;
  }
  return badInput(
      "input '{0}' needs {1}, and got a picture, which has rows, columns and 1, 3 or 4 channels",
      spec.name(), describe(spec));
}

llvm::Expected<Picture> decode(llvm::StringRef path) {
  if (auto bytes = readFile(path); !bytes)
    return bytes.takeError();
  int width = 0, height = 0;
  if (gdk_pixbuf_get_file_info(path.str().c_str(), &width, &height) &&
      int64_t{width} * height > mostPixels)
    return badInput("{0}: {1}x{2} pixels are more than the {3} that are read", path, width, height,
                    mostPixels);
  GError *failure = nullptr;
  Picture stored(gdk_pixbuf_new_from_file(path.str().c_str(), &failure));
  std::unique_ptr<GError, decltype(&g_error_free)> owner(failure, g_error_free);
  if (!stored)
    return badInput("{0}: {1}", path, failure ? failure->message : "not a picture");
  return Picture(gdk_pixbuf_apply_embedded_orientation(stored.get()));
}

/// Null if there is no memory for it.
Picture resized(Picture picture, int width, int height, Settings::Resize resize) {
  int wide = gdk_pixbuf_get_width(picture.get()), tall = gdk_pixbuf_get_height(picture.get());
  if (resize == Settings::CROP) {
    double scale = std::min(1.0 * wide / width, 1.0 * tall / height);
    int keptWidth = std::max(1, static_cast<int>(std::lround(width * scale)));
    int keptHeight = std::max(1, static_cast<int>(std::lround(height * scale)));
    picture.reset(gdk_pixbuf_new_subpixbuf(picture.get(), (wide - keptWidth) / 2,
                                           (tall - keptHeight) / 2, keptWidth, keptHeight));
  }
  return Picture(gdk_pixbuf_scale_simple(picture.get(), width, height, GDK_INTERP_BILINEAR));
}

/// From 0 to 255.
double channelOf(const guint8 *pixel, bool hasAlpha, int channel, int channels, bool bgr) {
  // The weights of ITU-R 601, in thousandths so that a grey stays exact.
  if (channels == 1)
    return (299 * pixel[0] + 587 * pixel[1] + 114 * pixel[2]) / 1000.0;
  if (channel == 3)
    return hasAlpha ? pixel[3] : 255;
  return pixel[bgr ? 2 - channel : channel];
}

llvm::Error fill(records::Tensor &tensor, GdkPixbuf *picture, Axes axes, const Settings &settings) {
  int channels = axes.channels < 0 ? 1 : static_cast<int>(tensor.shape(axes.channels));
  for (const auto *numbers : {&settings.mean(), &settings.deviation()})
    if (numbers->size() > 1 && numbers->size() != channels)
      return badInput("the normalisation has {0} numbers, and the input {1} channel(s)",
                      numbers->size(), channels);
  if (llvm::is_contained(settings.deviation(), 0))
    return badInput("the normalisation divides by 0");
  bool floats = isFloat(tensor.type());
  double scale = settings.has_scale() ? settings.scale() : floats ? 1 / 255.0 : 1;
  int64_t width = tensor.shape(axes.columns), area = width * tensor.shape(axes.rows);
  const guint8 *pixels = gdk_pixbuf_read_pixels(picture);
  int64_t rowBytes = gdk_pixbuf_get_rowstride(picture),
          pixelBytes = gdk_pixbuf_get_n_channels(picture);
  for (int channel = 0; channel < channels; ++channel) {
    double mean = settings.mean().empty() ? 0 : settings.mean(channel % settings.mean_size());
    double deviation =
        settings.deviation().empty() ? 1 : settings.deviation(channel % settings.deviation_size());
    for (int64_t at = 0; at < area; ++at) {
      const guint8 *pixel = pixels + at / width * rowBytes + at % width * pixelBytes;
      double value =
          (channelOf(pixel, pixelBytes == 4, channel, channels, settings.bgr()) * scale - mean) /
          deviation;
      int64_t index = axes.channels > axes.columns ? at * channels + channel : channel * area + at;
      if (floats)
        setValue(tensor, index, value);
      else if (!setValueFromText(tensor, index, std::to_string(std::llround(value))))
        return badInput("a pixel becomes {0}, which is no {1}", std::llround(value),
                        typeName(tensor.type()));
    }
  }
  return llvm::Error::success();
}

} // namespace

bool isImageFile(llvm::StringRef path) {
  return llvm::is_contained({".png", ".jpg", ".jpeg"}, extensionOf(path));
}

llvm::Expected<records::Tensor> readImage(llvm::StringRef path, const records::TensorSpec &spec,
                                          const Settings &settings) {
  llvm::Expected<Axes> axes = axesOf(spec, settings.layout());
  if (!axes)
    return withPlace(path, axes.takeError());
  llvm::Expected<Picture> picture = decode(path);
  if (!picture)
    return picture.takeError();

  std::vector<int64_t> shape(spec.shape().begin(), spec.shape().end());
  if (shape.size() == 4)
    shape.front() = 1;
  if (axes->channels >= 0 && shape[axes->channels] < 0)
    shape[axes->channels] = 3;
  int64_t &height = shape[axes->rows], &width = shape[axes->columns];
  if (height <= 0 || settings.resize() == Settings::KEEP)
    height = gdk_pixbuf_get_height(picture->get());
  if (width <= 0 || settings.resize() == Settings::KEEP)
    width = gdk_pixbuf_get_width(picture->get());
  llvm::Expected<records::Tensor> tensor = allocateTensor(spec.type(), shape);
  if (!tensor)
    return withPlace(path, tensor.takeError());
  Picture fitted = resized(std::move(*picture), static_cast<int>(width), static_cast<int>(height),
                           settings.resize());
  if (!fitted)
    return badInput("{0}: it cannot be scaled to {1}x{2}", path, width, height);
  if (llvm::Error error = fill(*tensor, fitted.get(), *axes, settings))
    return withPlace(path, std::move(error));
  return tensor;
}

} // namespace stairwell
