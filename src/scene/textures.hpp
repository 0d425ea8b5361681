#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "scene/options.hpp"
#include "scene/scene.hpp"

namespace matiz::scene {

/// What a guessed iChannelN measures.
constexpr frame::Extent kChannelSize{256, 256};

/// A texture that the shader uses and was not given.
struct GuessedTexture {
  std::string name;
  Pattern pattern;
  Filtering filtering = Filtering::Mipmap;
  frame::Wrap wrap = frame::Wrap::Repeat;
  /// Another size that is as plausible, where the first does not follow from the target's.
  std::optional<frame::Extent> largerSize;
  ir::Dimension dimension = ir::Dimension::D2;
  frame::TextureId id;
  uint32_t samples = 1;
  /// It is only written, or is multisampled and so cannot be filled.
  bool isBlank = false;

  /// Without contents.
  frame::Texture shape() const;
  frame::Texture make() const;
  Assumption assumption() const;
};

struct BoundTextures {
  std::vector<frame::Binding> bindings;
  std::vector<GuessedTexture> guessed;
};

/// The texture of `setting`, as a shader that declares `type` reads it.
frame::Texture givenTexture(const TextureSetting& setting, const ir::TextureType& type);
/// Its size and format alone, which are quick to tell.
frame::Texture givenShape(const TextureSetting& setting, const ir::TextureType& type);

frame::Sampler makeSampler(Filtering filtering, frame::Wrap wrap, bool compares);

/// Adds to `frame` a texture for each that `module` uses or `settings` names, and their samplers,
/// but for those that `existing` binds.
BoundTextures bindTextures(frame::Frame& frame, const std::shared_ptr<const ir::Module>& module,
                           std::span<const TextureSetting> settings, frame::Extent targetSize,
                           std::span<const frame::Binding> existing);

}  // namespace matiz::scene
