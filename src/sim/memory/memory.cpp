#include "sim/memory/memory.hpp"

#include <algorithm>
#include <cstring>
#include <string>
#include <utility>

#include "base/error.hpp"
#include "frame/usage.hpp"

namespace matiz::sim {

std::byte* Memory::Block::bytes() const {
  // Nothing writes shared contents, since `prepare` copies them first.
  return shared ? const_cast<std::byte*>(shared->data()) : own.get();
}

frame::Bytes Memory::Block::copy() const {
  return {bytes(), bytes() + size};
}

void Memory::Block::prepare(bool isWritten) {
  if (own || (!isWritten && shared && shared->size() >= size)) return;
  own = allocateZeroed<std::byte>(size);
  if (shared) std::copy_n(shared->data(), std::min<uint64_t>(size, shared->size()), own.get());
  shared = nullptr;
}

Memory::Memory(const frame::Frame& frame) : frame_(frame) {
  // Lanes hold offsets in 32 bits.
  const auto block = [](const std::string& name, uint64_t size, frame::SharedBytes contents) {
    if (size > UINT32_MAX) {
      throw inputError("'{}' takes {} bytes, and the simulator's limit is 4 GiB", name, size);
    }
    Block made{size, std::move(contents)};
    made.prepare(false);
    return made;
  };
  buffers_.reserve(frame.buffers.size());
  for (const frame::Buffer& buffer : frame.buffers) {
    buffers_.push_back(block(buffer.name, buffer.size, buffer.contents));
  }
  for (const frame::Texture& texture : frame.textures) {
    std::vector<Block>& levels = textures_.emplace_back();
    const uint64_t texelBytes = uint64_t{ir::info(texture.format).bytes} * texture.samples;
    for (uint32_t level = 0; level < texture.levels; ++level) {
      levels.push_back(block(texture.name, texture.levelSize(level).texels() * texelBytes,
                             level < texture.contents.size() ? texture.contents[level] : nullptr));
    }
  }
}

void Memory::prepare(const frame::Step& step) {
  const frame::Usage usage = frame::usageOf(frame_, step);
  for (const auto& use : usage.buffers) buffers_[use.id.index].prepare(use.writes);
  for (const auto& use : usage.textures) {
    for (Block& level : textures_[use.id.index]) level.prepare(use.writes);
  }
}

std::span<std::byte> Memory::buffer(frame::BufferId id) const {
  return {buffers_[id.index].bytes(), buffers_[id.index].size};
}

Surface Memory::surface(frame::TextureId id, uint32_t level) const {
  const frame::Texture& texture = frame_.textures[id];
  return {textures_[id.index][level].bytes(), texture.format, texture.levelSize(level),
          texture.samples};
}

frame::Bytes Memory::read(frame::BufferId id) const {
  return buffers_[id.index].copy();
}

frame::Image Memory::read(frame::TextureId id, uint32_t level) const {
  const Surface from = surface(id, level);
  if (from.samples == 1) return {from.format, from.size, textures_[id.index][level].copy()};
  frame::Image image = frame::Image::blank(from.format, from.size);
  const size_t bytes = ir::info(from.format).bytes;
  for (size_t at = 0; at < image.bytes.size(); at += bytes) {
    std::memcpy(&image.bytes[at], from.bytes + (at * from.samples), bytes);
  }
  return image;
}

}  // namespace matiz::sim
