#pragma once

#include <span>
#include <string>
#include <vector>

#include "ir/layout.hpp"
#include "scene/options.hpp"
#include "scene/scene.hpp"

namespace matiz::scene {

/// How a storage buffer is laid out: a head, and then any number of elements.
struct BufferShape {
  struct Part {
    ir::Field field;
    ir::Type type;
  };

  static BufferShape of(const ir::Module& module, ir::GlobalId global);

  uint32_t elementsIn(uint64_t bytes) const {
    return static_cast<uint32_t>((bytes - head) / stride);
  }

  std::string name;
  /// Those of the head, and of the first element.
  std::vector<Part> parts;
  uint32_t head = 0;
  uint32_t stride = 0;
  /// Where the shader gives the length, which is 1 for what is no array.
  std::optional<uint32_t> fixedElements;
};

/// A storage buffer that the shader uses and was not given.
struct GuessedBuffer {
  BufferShape shape;
  uint32_t elements = 0;
  Pattern::Kind contents = Pattern::Kind::Noise;
  frame::BufferId id;

  /// Another length that is as plausible.
  std::optional<uint32_t> otherElements() const;
  frame::Buffer make() const;
  Assumption assumption() const;
};

frame::Buffer givenBuffer(const BufferShape& shape, const BufferSetting& setting);
/// Its size alone, which is quick to tell. It is 0 for a pipe or a missing file.
uint64_t givenBytes(const BufferShape& shape, const BufferSetting& setting);

struct BoundBuffers {
  std::vector<frame::Binding> bindings;
  std::vector<GuessedBuffer> guessed;
  /// The length of the first open array that was given, and otherwise one for each pixel.
  uint32_t elements = 0;
};

/// Adds to `frame` a storage buffer for each that `module` uses, but for those that `existing`
/// binds.
BoundBuffers bindBuffers(frame::Frame& frame, const ir::Module& module,
                         std::span<const BufferSetting> settings, frame::Extent targetSize,
                         std::span<const frame::Binding> existing);

}  // namespace matiz::scene
