#pragma once

#include <cstdint>

#include "glsl/preprocessor.hpp"

namespace matiz::glsl {

/// All that differs between versions and dialects. The reader asks this, never a version number.
struct Features {
  bool es100 = false;  ///< `attribute`, `varying` and `gl_FragColor`.
  bool es300 = false;  ///< `in` and `out`, `uint`, bit operators, `switch`, arrays as values.
  /// What ES 3.10 shares with desktop GLSL: bindings, storage and interface blocks, gathers, arrays
  /// of arrays.
  bool es310 = false;
  /// Implicit conversions, initialiser lists, and uniforms with a value.
  bool desktop = false;
  /// Refuses what the specification does even where the meaning is plain, such as a missing
  /// precision or qualifiers out of order.
  bool isStrict = false;
  bool highpByDefault = false;
  bool oldTextureNames = false;
  bool derivatives = false;
  bool textureLodExtension = false;
  bool fragDepthExtension = false;
  /// A global may start from a value that is not constant.
  bool runTimeInitialisers = false;
  /// A shader may give its own function the name of a built-in one.
  bool builtinOverloads = false;
  uint32_t drawBuffers = 1;
  bool keepsAlpha = false;  ///< Of `mainImage`.
};

Features featuresOf(const Preprocessed& source, Dialect dialect, bool isMainImage);

}  // namespace matiz::glsl
