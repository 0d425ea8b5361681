#pragma once

#include <array>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "scene/buffers.hpp"
#include "scene/overrides.hpp"
#include "scene/textures.hpp"
#include "scene/uniforms.hpp"

namespace matiz::scene {

/// An OtherGuess as a change to a frame, so that those of many passes need only one copy of it.
struct Reguess {
  OtherGuess::Kind kind;
  std::string description;
  std::vector<Assumption> inputs;
  std::function<void(frame::Frame&)> apply;
};

/// The uniforms, textures and buffers of one module, in whatever language it was written, bound in
/// a frame.
class Inputs {
 public:
  /// Adds the resources to `frame`. Values in `besideFile` are taken only where `options` names no
  /// file, and only if it exists and has the form of one. `existing` binds resources that
  /// `frame` has already, and nothing is made or guessed for those.
  Inputs(frame::Frame& frame, const std::shared_ptr<const ir::Module>& module,
         const Options& options, frame::Extent targetSize, const std::string& besideFile,
         std::span<const frame::Binding> existing = {});

  const std::vector<frame::Binding>& bindings() const { return bindings_; }
  /// For each shader of the module.
  std::map<std::string, double> overrides() const { return overrides_.values(ValueGuess::First); }
  /// Gives them to the pipelines that `frame` has by now.
  void applyOverrides(frame::Frame& frame) const { overrides_.applyTo(frame, ValueGuess::First); }
  /// How long the storage buffers are taken to be.
  uint32_t elements() const { return elements_; }
  const std::vector<Assumption>& assumed() const { return assumed_; }

  /// `frame` is the one that they were bound in, once it is whole.
  std::vector<OtherGuess> otherGuesses(const frame::Frame& frame) const;
  std::vector<Reguess> reguesses(const frame::Frame& frame) const;

  /// Fills the uniforms again, for another moment.
  void setTime(frame::Frame& frame, double time);

 private:
  void setUniforms(const Options& options, const std::string& besideFile);
  Reguess withOtherContents() const;
  Reguess withOtherSizes() const;
  Reguess withOtherValues(const frame::Frame& frame) const;
  /// Remakes the guessed resources and uniforms of a frame as they now are here.
  std::function<void(frame::Frame&)> remaker(ValueGuess guess) const;
  Surroundings surroundingsIn(const frame::Frame& frame) const;
  void fillBuffers(frame::Frame& frame, ValueGuess guess) const;

  Uniforms uniforms_;
  Overrides overrides_;
  frame::Extent targetSize_;
  double time_;
  uint32_t elements_ = 0;
  std::map<ir::BindingPoint, frame::BufferId> buffers_;
  std::vector<GuessedTexture> guessedTextures_;
  std::vector<GuessedBuffer> guessedBuffers_;
  std::array<frame::TextureId, 4> channels_;
  std::vector<frame::Binding> bindings_;
  std::vector<Assumption> assumed_;
};

}  // namespace matiz::scene
