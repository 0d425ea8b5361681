#pragma once

// The text by which hoisted values get from one stage to the next.

#include <string>
#include <vector>

#include "transform/hoist/packing.hpp"
#include "variant/rewrite/stage_text.hpp"

namespace matiz::variant::rewrite {

/// In GLSL each value is a varying of its own name where there is room for that. Otherwise, and in
/// WGSL, the values are private globals of both stages, and travel packed in vectors.
class HoistInterface {
 public:
  /// `taken` has the words of both stages, and gains those that this makes up.
  HoistInterface(const StageText& fragment, const transform::hoist::Plan& plan,
                 std::vector<std::string> names, uint32_t firstLocation, Names& taken);

  const std::vector<std::string>& names() const { return names_; }
  const Style& style() const { return style_; }
  size_t varyingCount() const { return isDirect_ ? names_.size() : packed_.varyings.size(); }

  /// The values' variables and, in GLSL, the varyings.
  std::string declarations(ir::Stage stage) const;
  /// For WGSL: each varying with its attributes, as a member or a parameter.
  std::vector<std::string> wgslVaryings() const;
  /// Each packed varying's name, and what the vertex stage puts in it.
  std::vector<std::pair<std::string, std::string>> packedValues() const;
  /// The function that fills the fragment stage's variables, and its call. Empty if none is needed.
  std::string unpacker() const;
  std::string unpackCall() const;

 private:
  std::string glslVarying(const std::string& typedName, ir::Interpolation interpolation,
                          ir::Sampling sampling, ir::Stage stage) const;
  std::string columnOf(const transform::hoist::Piece& piece) const;
  ir::TypeId typeOfVarying(size_t varying) const;

  const ir::Module& module_;
  const transform::hoist::Plan& plan_;
  std::vector<std::string> names_;
  uint32_t firstLocation_;
  const Style& style_;
  bool needsLocations_ = false;
  bool isDirect_ = false;
  transform::hoist::Packed packed_;
  std::vector<std::string> varyingNames_;
  std::string unpackerName_;
};

}  // namespace matiz::variant::rewrite
