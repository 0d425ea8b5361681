#pragma once

#include <array>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "scene/textures.hpp"
#include "scene/uniforms.hpp"

namespace matiz::scene {

/// The uniforms and textures of one module, in whatever language it was written, bound in a frame.
class Inputs {
 public:
  /// Adds the resources to `frame`. Values in `besideFile` are taken only where `options` names no
  /// file, and only if it exists and has the form of one. `existing` binds resources that
  /// `frame` has already, and nothing is made or guessed for those.
  Inputs(frame::Frame& frame, const std::shared_ptr<const ir::Module>& module,
         const Options& options, frame::Extent targetSize, const std::string& besideFile,
         std::span<const frame::Binding> existing = {});

  const std::vector<frame::Binding>& bindings() const { return bindings_; }
  const std::vector<Assumption>& assumed() const { return assumed_; }

  /// `frame` is the one that they were bound in, once it is whole.
  std::vector<OtherGuess> otherGuesses(const frame::Frame& frame) const;

  /// Fills the uniforms again, for another moment.
  void setTime(frame::Frame& frame, double time);

 private:
  void setUniforms(const Options& options, const std::string& besideFile);
  Surroundings surroundingsIn(const frame::Frame& frame) const;
  void fillBuffers(frame::Frame& frame, ValueGuess guess) const;

  Uniforms uniforms_;
  frame::Extent targetSize_;
  double time_;
  std::map<ir::BindingPoint, frame::BufferId> buffers_;
  std::vector<GuessedTexture> guessedTextures_;
  std::array<frame::TextureId, 4> channels_;
  std::vector<frame::Binding> bindings_;
  std::vector<Assumption> assumed_;
};

}  // namespace matiz::scene
