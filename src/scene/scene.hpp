#pragma once

#include <functional>
#include <string>
#include <vector>

#include "frame/frame.hpp"
#include "scene/options.hpp"
#include "scene/pace.hpp"

namespace matiz::scene {

/// Something that the input left open, what it was taken to be, and the option that sets it.
struct Assumption {
  std::string name;    ///< "iChannel0"
  std::string value;   ///< "256x256 rgba8unorm noise, mipmap, repeat"
  std::string option;  ///< "--texture iChannel0=FILE"
};

/// The same scene under another guess, as plausible as the first, at inputs that were not given.
struct OtherGuess {
  enum class Kind {
    Contents,  ///< Other texels in textures of the same size.
    Sizes,     ///< Larger textures.
    Values,    ///< Other uniform values.
  };

  Kind kind = Kind::Contents;
  std::string description;         ///< Follows "with": "smooth textures in place of noise".
  std::vector<Assumption> inputs;  ///< Those that it changes.
  /// The frame has the same modules, ids and steps as the scene's.
  std::function<frame::Frame()> makeFrame;
};

/// The scene from one of its cameras.
struct View {
  std::string name;
  /// The frame has the same passes as the scene's.
  std::function<frame::Frame()> makeFrame;
  /// Those of this view.
  std::function<std::vector<OtherGuess>()> otherGuesses;
};

/// The text that a module was read from, and how, so that it can be read again once changed.
struct Origin {
  std::vector<SourceFile> stages;
  SourceOptions options;
  /// The module's own. Copies of a module share its files, which is how they are known.
  SourceMap sources;
  bool isMainImage = false;
};

struct Scene {
  frame::Frame frame;
  std::vector<Assumption> assumed;
  std::vector<OtherGuess> otherGuesses;
  /// Where there are several, and none was chosen. `frame` is that of the first.
  std::vector<View> views;
  std::vector<Origin> origins;  ///< Of the modules that were read from shader files.
  Pace pace;                    ///< Only a capture has frames in it.
};

}  // namespace matiz::scene
