#include "scene/image_file.hpp"

#include <cerrno>
#include <climits>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <memory>
#include <new>

#include <stb_image.h>
#include <stb_image_write.h>
#include <tinyexr.h>

#include "base/error.hpp"
#include "base/file.hpp"
#include "scene/budget.hpp"

namespace matiz::scene {
namespace {

using ir::TextureFormat;

/// Both libraries hand out memory from malloc.
struct Free {
  void operator()(void* memory) const { std::free(memory); }
};
template <class T>
using Allocated = std::unique_ptr<T, Free>;

struct EncodedImage {
  EncodedImage(const std::string& name, std::string_view bytes)
      : path(name),
        data(reinterpret_cast<const unsigned char*>(bytes.data())),
        size(static_cast<int>(bytes.size())) {}

  const std::string& path;
  const unsigned char* data;
  int size;

  Error unreadable(const char* reason) const {
    return inputError("cannot read '{}' as a PNG, JPEG, HDR or EXR image: {}", path,
                      reason != nullptr ? reason : "it is damaged");
  }

  frame::Extent checkedSize(int64_t width, int64_t height) const {
    if (std::min(width, height) < 1 || std::max(width, height) > limits::kTextureSide) {
      throw inputError("'{}' is {}x{}, and a texture's sides are from 1 to {}", path, width, height,
                       limits::kTextureSide);
    }
    return {static_cast<uint32_t>(width), static_cast<uint32_t>(height)};
  }
};

frame::Image copyImage(TextureFormat format, frame::Extent size, const void* texels) {
  const auto* bytes = static_cast<const std::byte*>(texels);
  return {format, size, {bytes, bytes + (size.texels() * ir::info(format).bytes)}};
}

/// tinyexr's account of a failure.
struct ExrMessage {
  const char* text = nullptr;

  ExrMessage() = default;
  ExrMessage(const ExrMessage&) = delete;
  ExrMessage& operator=(const ExrMessage&) = delete;
  ~ExrMessage() { FreeEXRErrorMessage(text); }
};

std::optional<EXRVersion> exrVersionOf(const EncodedImage& file) {
  EXRVersion version;
  if (ParseEXRVersionFromMemory(&version, file.data, file.size) != TINYEXR_SUCCESS) return {};
  return version;
}

frame::Texture readExrHeader(const EncodedImage& file, const EXRVersion& version) {
  ExrMessage message;
  EXRHeader header;
  InitEXRHeader(&header);
  const int status =
      ParseEXRHeaderFromMemory(&header, &version, file.data, file.size, &message.text);
  const EXRBox2i window = header.data_window;
  const int channels = header.num_channels;
  FreeEXRHeader(&header);
  if (status != TINYEXR_SUCCESS) throw file.unreadable(message.text);
  const frame::Extent size = file.checkedSize(int64_t{window.max_x} - window.min_x + 1,
                                              int64_t{window.max_y} - window.min_y + 1);
  // tinyexr decodes every channel, and then keeps four.
  Budget().add(file.path, size.texels() * channels * sizeof(float));
  return {.name = file.path, .format = TextureFormat::RGBA32Float, .size = size};
}

frame::Image decodeExr(const EncodedImage& file, frame::Extent size) {
  ExrMessage message;
  float* texels = nullptr;
  int width = 0;
  int height = 0;
  if (LoadEXRFromMemory(&texels, &width, &height, file.data, file.size, &message.text) < 0) {
    throw file.unreadable(message.text);
  }
  return copyImage(TextureFormat::RGBA32Float, size, Allocated<float>(texels).get());
}

/// WebGPU has no 16-bit unorm format.
frame::Image toHalves(frame::Extent size, const uint16_t* channels) {
  frame::Image image = frame::Image::blank(TextureFormat::RGBA16Float, size);
  for (uint32_t y = 0; y < size.height; ++y) {
    for (uint32_t x = 0; x < size.width; ++x) {
      frame::Texel texel;
      for (double& channel : texel) channel = *channels++ / 65535.0;
      image.set(x, y, 0, texel);
    }
  }
  return image;
}

/// stb takes a PNG that is too large for one of an unknown type.
void checkPngSize(const EncodedImage& file) {
  if (file.size < 24 || std::memcmp(file.data + 12, "IHDR", 4) != 0) return;
  const auto sideAt = [&](size_t at) {
    int64_t side = 0;
    for (size_t i = at; i < at + 4; ++i) side = (side << 8) | file.data[i];
    return side;
  };
  file.checkedSize(sideAt(16), sideAt(20));
}

frame::Texture readHeader(const EncodedImage& file) {
  if (const std::optional<EXRVersion> version = exrVersionOf(file)) {
    return readExrHeader(file, *version);
  }
  int width = 0;
  int height = 0;
  int channels = 0;
  if (stbi_info_from_memory(file.data, file.size, &width, &height, &channels) == 0) {
    checkPngSize(file);
    throw file.unreadable(stbi_failure_reason());
  }
  // A BMP that is stored top row first gives its height as negative.
  frame::Texture shape{.name = file.path,
                       .size = file.checkedSize(width, std::abs(int64_t{height}))};
  if (stbi_is_hdr_from_memory(file.data, file.size) != 0) {
    shape.format = TextureFormat::RGBA32Float;
  } else if (stbi_is_16_bit_from_memory(file.data, file.size) != 0) {
    shape.format = TextureFormat::RGBA16Float;
  }
  return shape;
}

frame::Image decodeWithStb(const EncodedImage& file, TextureFormat format, frame::Extent size) {
  const auto decode = [&]<class T>(T* (*load)(const stbi_uc*, int, int*, int*, int*, int)) {
    int ignored = 0;
    int width = 0;
    int height = 0;
    errno = 0;
    Allocated<T> texels(load(file.data, file.size, &width, &height, &ignored, 4));
    if (!texels && errno == ENOMEM) throw std::bad_alloc();
    if (!texels) throw file.unreadable(stbi_failure_reason());
    return texels;
  };
  switch (format) {
    case TextureFormat::RGBA32Float:
      return copyImage(format, size, decode(stbi_loadf_from_memory).get());
    case TextureFormat::RGBA16Float: return toHalves(size, decode(stbi_load_16_from_memory).get());
    default: return copyImage(format, size, decode(stbi_load_from_memory).get());
  }
}

/// The format whose bytes a PNG of `format` should hold.
TextureFormat pngFormat(TextureFormat format) {
  switch (ir::info(format).encoding) {
    case ir::Encoding::Srgb: return TextureFormat::RGBA8UnormSrgb;
    case ir::Encoding::Uint:
    case ir::Encoding::Sint: return TextureFormat::RGBA8Uint;
    default: return TextureFormat::RGBA8Unorm;
  }
}

}  // namespace

frame::Image readImage(const std::string& path) {
  return decodeImage(path, readBytes(path, INT_MAX));
}

frame::Image decodeImage(const std::string& name, std::string_view bytes) {
  const EncodedImage file(name, bytes);
  const frame::Texture shape = readHeader(file);
  Budget().add(shape);
  return exrVersionOf(file) ? decodeExr(file, shape.size)
                            : decodeWithStb(file, shape.format, shape.size);
}

frame::Texture measureImage(const std::string& path) {
  std::error_code ignored;
  return measureImage(
      path, std::filesystem::is_regular_file(path, ignored) ? readBytes(path, INT_MAX) : "");
}

frame::Texture measureImage(const std::string& name, std::string_view bytes) {
  try {
    return readHeader({name, bytes});
  } catch (const Error&) {
    return {.name = name};
  }
}

std::string encodePng(const frame::Image& image) {
  const frame::Bytes texels =
      frame::convertTexels(image.bytes, image.format, pngFormat(image.format));
  std::string png;
  const auto append = [](void* text, void* data, int size) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(data), size);
  };
  if (stbi_write_png_to_func(append, &png, static_cast<int>(image.size.width),
                             static_cast<int>(image.size.height), 4, texels.data(), 0) == 0) {
    throw inputError("the image is too large for a PNG; choose a smaller size");
  }
  return png;
}

std::string encodeExr(const frame::Image& image) {
  // EXR stores each channel by itself, in the order of their names.
  constexpr std::string_view kNames = "ABGR";
  std::array<std::vector<float>, 4> planes;
  for (uint32_t y = 0; y < image.size.height; ++y) {
    for (uint32_t x = 0; x < image.size.width; ++x) {
      const frame::Texel texel = image.at(x, y);
      for (size_t c = 0; c < 4; ++c) planes[c].push_back(static_cast<float>(texel[3 - c]));
    }
  }
  std::array<unsigned char*, 4> planeBytes{};
  std::array<EXRChannelInfo, 4> channels{};
  std::array<int, 4> types{};
  for (size_t c = 0; c < 4; ++c) {
    planeBytes[c] = reinterpret_cast<unsigned char*>(planes[c].data());
    channels[c].name[0] = kNames[c];
    types[c] = TINYEXR_PIXELTYPE_FLOAT;
  }
  EXRImage exr;
  InitEXRImage(&exr);
  exr.images = planeBytes.data();
  exr.width = static_cast<int>(image.size.width);
  exr.height = static_cast<int>(image.size.height);
  EXRHeader header;
  InitEXRHeader(&header);
  header.num_channels = exr.num_channels = 4;
  header.channels = channels.data();
  header.pixel_types = header.requested_pixel_types = types.data();
  header.compression_type = TINYEXR_COMPRESSIONTYPE_ZIP;

  ExrMessage message;
  unsigned char* memory = nullptr;
  const size_t size = SaveEXRImageToMemory(&exr, &header, &memory, &message.text);
  const Allocated<unsigned char> owner(memory);
  if (size == 0) throw internalError("tinyexr could not encode the image");
  return {reinterpret_cast<const char*>(memory), size};
}

}  // namespace matiz::scene
