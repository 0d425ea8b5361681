#include "device/webgpu/transfer.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/error.hpp"
#include "base/round_up.hpp"
#include "device/webgpu/depth_upload.hpp"
#include "device/webgpu/enums.hpp"
#include "frame/passes.hpp"

namespace matiz::device::webgpu {
namespace {

/// The queue keeps a copy of whatever it is given until the device has taken it, so large contents
/// go in pieces, with no more than two on their way.
class Pacer {
 public:
  static constexpr size_t kPieceBytes = size_t{8} << 20;

  explicit Pacer(const Context& context) : context_(context) {}

  void wrote(size_t bytes) {
    queued_ += bytes;
    if (queued_ < kPieceBytes) return;
    queued_ = 0;
    const auto previous = std::exchange(last_, context_.flush());
    if (previous) context_.waitFor(*previous);
  }

 private:
  const Context& context_;
  size_t queued_ = 0;
  std::optional<WGPUSubmissionIndex> last_;
};

void writeColors(const Context& context, WGPUTexture target, const frame::Texture& texture) {
  Pacer pacer(context);
  for (uint32_t level = 0; level < texture.levels; ++level) {
    const frame::Extent size = texture.levelSize(level);
    const uint32_t rowBytes = size.width * ir::info(texture.format).bytes;
    const auto rowsPerPiece = static_cast<uint32_t>(Pacer::kPieceBytes / rowBytes);
    const std::byte* next = texture.contents[level]->data();
    for (uint32_t z = 0; z < size.depth; ++z) {
      for (uint32_t y = 0; y < size.height; y += rowsPerPiece) {
        const WGPUExtent3D piece{size.width, std::min(rowsPerPiece, size.height - y), 1};
        const WGPUTexelCopyTextureInfo to{target, level, {0, y, z}, WGPUTextureAspect_All};
        const WGPUTexelCopyBufferLayout layout{0, rowBytes, piece.height};
        const size_t bytes = size_t{rowBytes} * piece.height;
        wgpuQueueWriteTexture(context.queue(), &to, next, bytes, &layout, &piece);
        pacer.wrote(bytes);
        next += bytes;
      }
    }
  }
}

WGPUTextureDimension storedDimension(ir::Dimension dimension) {
  if (dimension == ir::Dimension::D1) return WGPUTextureDimension_1D;
  return dimension == ir::Dimension::D3 ? WGPUTextureDimension_3D : WGPUTextureDimension_2D;
}

}  // namespace

Buffer upload(const Context& context, const frame::Buffer& buffer) {
  // Unlike a texture's, a buffer's usage does not change how fast it is.
  const WGPUBufferUsage usage = WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst |
                                WGPUBufferUsage_Index | WGPUBufferUsage_Vertex |
                                WGPUBufferUsage_Uniform | WGPUBufferUsage_Storage |
                                WGPUBufferUsage_Indirect;
  const uint64_t size = roundUp(std::max<uint64_t>(buffer.size, 1), kBufferPadding);
  Buffer created = context.createBuffer(buffer.name, size, usage);
  if (!buffer.contents) return created;

  // The queue takes whole words.
  const std::byte* bytes = buffer.contents->data();
  const uint64_t whole = buffer.size / 4 * 4;
  Pacer pacer(context);
  for (uint64_t at = 0; at < whole; at += Pacer::kPieceBytes) {
    const size_t piece = std::min<uint64_t>(Pacer::kPieceBytes, whole - at);
    wgpuQueueWriteBuffer(context.queue(), created.get(), at, bytes + at, piece);
    pacer.wrote(piece);
  }
  if (whole < buffer.size) {
    uint32_t last = 0;
    std::memcpy(&last, bytes + whole, buffer.size - whole);
    wgpuQueueWriteBuffer(context.queue(), created.get(), whole, &last, sizeof last);
  }
  context.check(fmt::format("fill buffer '{}'", buffer.name));
  return created;
}

Texture upload(const Context& context, const frame::Texture& texture, WGPUTextureUsage usage) {
  const bool isDepth = frame::isDepth(texture.format);
  if (isDepth || texture.samples > 1) usage |= WGPUTextureUsage_RenderAttachment;
  const WGPUTextureDescriptor descriptor{
      .label = toWgpu(texture.name),
      .usage = usage | WGPUTextureUsage_CopySrc | WGPUTextureUsage_CopyDst,
      .dimension = storedDimension(texture.dimension),
      .size = toWgpu(texture.size),
      .format = toWgpu(texture.format),
      .mipLevelCount = texture.levels,
      .sampleCount = texture.samples};
  Texture created(wgpuDeviceCreateTexture(context.device(), &descriptor));
  context.check(fmt::format("create texture '{}'", texture.name));
  if (texture.contents.empty()) return created;

  (isDepth ? drawDepths : writeColors)(context, created.get(), texture);
  context.check(fmt::format("fill texture '{}'", texture.name));
  return created;
}

frame::Bytes download(const Context& context, WGPUBuffer buffer, uint64_t size) {
  const uint64_t padded = wgpuBufferGetSize(buffer);
  frame::Bytes bytes;
  context.download(
      padded,
      [&](WGPUCommandEncoder encoder, WGPUBuffer staging) {
        wgpuCommandEncoderCopyBufferToBuffer(encoder, buffer, 0, staging, 0, padded);
      },
      [&](std::span<const std::byte> mapped) {
        bytes.assign(mapped.data(), mapped.data() + size);
      });
  return bytes;
}

frame::Image download(const Context& context, WGPUTexture source, const frame::Texture& texture,
                      uint32_t level) {
  constexpr uint32_t kRowAlignment = 256;
  frame::Image image = frame::Image::blank(texture.format, texture.levelSize(level));
  const size_t rowBytes = size_t{image.size.width} * ir::info(texture.format).bytes;
  const auto pitch = static_cast<uint32_t>(roundUp(rowBytes, kRowAlignment));
  const size_t rows = size_t{image.size.height} * image.size.depth;
  context.download(
      pitch * rows,
      [&](WGPUCommandEncoder encoder, WGPUBuffer staging) {
        const WGPUTexelCopyTextureInfo from{source, level, {}, WGPUTextureAspect_All};
        const WGPUTexelCopyBufferInfo to{{0, pitch, image.size.height}, staging};
        const WGPUExtent3D size = toWgpu(image.size);
        wgpuCommandEncoderCopyTextureToBuffer(encoder, &from, &to, &size);
      },
      [&](std::span<const std::byte> mapped) {
        for (size_t row = 0; row < rows; ++row) {
          std::memcpy(&image.bytes[row * rowBytes], &mapped[row * pitch], rowBytes);
        }
      });
  return image;
}

}  // namespace matiz::device::webgpu
