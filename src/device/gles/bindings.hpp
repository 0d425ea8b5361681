#pragma once

#include <set>
#include <vector>

#include "device/gles/loader.hpp"
#include "device/gles/uniforms.hpp"

namespace matiz::device::gles {

/// A draw's program, with its uniforms and textures.
class Bindings {
 public:
  /// `standIns` gains those that the draw reads.
  Bindings(const Loader& loader, const frame::Draw& draw, uint32_t targetHeight,
           std::set<const StandIn*>& standIns);

  void use() const;

 private:
  struct Block {
    GLuint binding;
    GLuint buffer;
    GLintptr offset;
    GLsizeiptr size;
  };
  struct Unit {
    const Texture* texture;
    uint32_t firstLevel;
    uint32_t levels;
    GLuint sampler = 0;
  };

  void addLoose(const Reflection::Resource& resource, std::span<const std::byte> bytes);
  void addBuffer(const Loader& loader, const Reflection::Resource& resource,
                 const frame::BufferRange& range);
  void addTexture(const Loader& loader, const Reflection::Resource& resource,
                  const frame::Draw& draw, std::set<const StandIn*>& standIns);
  bool canBindItself(const Texture& texture, const frame::TextureView& view, GLenum target) const;

  std::shared_ptr<Program> program_;
  std::vector<UniformValue> uniforms_;
  std::vector<Block> blocks_;
  std::vector<Unit> units_;
};

}  // namespace matiz::device::gles
