#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

/// The shader cases of Khronos's dEQP, as whole programs and plain data.
///
/// To run a case, for each of its `drawCount` draws: set the uniforms, give every vertex the same
/// attributes, and draw a quad through `kPositionAttribute`. If `checksOutputs`, each pixel is
/// white where the outputs are right, and black where they are not.
namespace matiz::test::conformance {

/// A vec4 in clip space.
constexpr std::string_view kPositionAttribute = "dEQP_Position";

enum class Expectation : uint8_t {
  Pass,
  BuildSuccessful,  ///< It compiles and links, but is not to be run.
  CompileFail,
  LinkFail,  ///< Each stage compiles on its own.
  CompileOrLinkFail,
};

struct Type {
  enum class Scalar : uint8_t { Float, Int, Uint, Bool };
  Scalar scalar = Scalar::Float;
  uint32_t rows = 1;
  /// More than 1 only for a matrix.
  uint32_t columns = 1;

  bool operator==(const Type&) const = default;
};

struct Value {
  /// As the shader declares it. A member of a uniform struct has a dotted path.
  std::string name;
  Type type;
  /// The components for each draw, column by column. True is 1.
  std::vector<std::vector<double>> draws;
};

struct Case {
  /// Such as `gles3/switch/basic_static.vertex`: a case for `both` stages gives one for each.
  std::string name;
  /// 100 or 300. The sources of a 100 case often have no `#version`, and need the strict dialect.
  uint32_t version = 100;
  Expectation expectation = Expectation::Pass;
  std::string vertex;
  std::string fragment;

  size_t drawCount = 1;
  /// All are of floats, since GLSL ES 1.00 has no others. The shader converts them.
  std::vector<Value> attributes;
  /// The case's own, and the right value of each output, as `ref_NAME`.
  std::vector<Value> uniforms;
  bool checksOutputs = false;

  bool mustBuild() const {
    return expectation == Expectation::Pass || expectation == Expectation::BuildSuccessful;
  }
};

/// Reads the text of a `.test` file. The names of its cases start with `prefix`.
std::vector<Case> parseCases(std::string_view text, const std::string& prefix);

/// The cases in `$MATIZ_TESTDATA/conformance`, from the files whose name starts with `prefix`, such
/// as `gles3/` or `gles3/switch`. There are none where the variable is not set.
std::vector<Case> loadCases(std::string_view prefix = "");

}  // namespace matiz::test::conformance
