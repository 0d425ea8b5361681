#include "scene/budget.hpp"

namespace matiz::scene {

Budget Budget::of(const frame::Frame& frame) {
  Budget budget;
  for (const frame::Texture& texture : frame.textures) budget.add(texture);
  for (const frame::Buffer& buffer : frame.buffers) budget.add(buffer.name, buffer.size);
  return budget;
}

void Budget::add(std::string_view name, uint64_t bytes) {
  sum_ += bytes;
  if (bytes <= limits::kResourceBytes && sum_ <= most_) return;
  limits::checkBytes(bytes, limits::kResourceBytes, fmt::format("'{}'", name));
  limits::checkBytes(sum_, most_, fmt::format("with '{}', the textures and buffers", name));
}

void Budget::add(const frame::Texture& texture) {
  add(texture.name, texture.size.texels() * texture.samples * ir::info(texture.format).bytes);
}

}  // namespace matiz::scene
