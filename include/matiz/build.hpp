#pragma once

// From a graph to shaders.
//
//   Shader shader = build(RenderProgram{.position = clip, .colors = {vec4(wave, 0, 0, 1)}},
//                         {.language = Language::Glsl});
//
// Setup expands conveniences into primitives. Analysis counts uses in each stage, places each
// value and makes the varyings. Generation writes the text.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "matiz/node.hpp"
#include "matiz/reflection.hpp"

namespace matiz::tsl {

/// A vertex and a fragment stage. They are written in WebGPU's coordinates, whatever the language:
/// clip depth runs from 0 to w, and row 0 is on top.
struct RenderProgram {
  /// A vec4 in clip space. If empty, three vertices make a triangle that covers the target.
  Node position{};
  /// One for each target. A scalar is spread, and a vec2 or vec3 gets a blue of 0 and an alpha
  /// of 1.
  std::vector<Node> colors{};
  /// If not empty, a float that replaces the fragment's depth.
  Node depth{};
};

struct ComputeProgram {
  /// A call of an Fn.
  Node body{};
  /// If not empty, invocations whose `instanceIndex` is this or more do nothing.
  Node count{};
  /// One to three constants or overrides.
  std::vector<Node> workgroupSize{64};
};

ComputeProgram compute(const Node& body, const Operand& count,
                       std::initializer_list<Node> workgroupSize = {});
ComputeProgram computeKernel(const Node& body, std::initializer_list<Node> workgroupSize = {});

using Program = std::variant<RenderProgram, ComputeProgram>;

enum class Language : uint8_t { Wgsl, Glsl };

/// What is not pinned takes the lowest free binding of group 0, or the lowest free location.
/// A name that the program does not use keeps its place free, so one table can serve many programs.
struct BuildOptions {
  Language language = Language::Wgsl;
  /// For textures, samplers, storage buffers and uniforms. Uniforms at one binding share a buffer;
  /// any other two names at one binding are an error.
  std::map<std::string, BindingPoint> bindings{};
  /// For the buffer of all uniforms that `bindings` does not name.
  std::optional<BindingPoint> uniformBinding{};
  /// For attributes.
  std::map<std::string, uint32_t> locations{};
  /// Values for overrides, in place of their defaults.
  std::map<std::string, double> overrides{};
  /// Moves the fragment stage's uniform and affine work to the vertex stage, where static cost
  /// says that it pays. The image stays the same but for rounding; nothing is timed.
  bool optimize = false;
};

struct UniformDefaults {
  /// By the name of a field of the Reflection: matrices by column, arrays element after element.
  std::map<std::string, std::vector<double>> values;
  /// The same as the bytes of each uniform buffer.
  std::map<BindingPoint, std::vector<std::byte>> buffers;
  /// The fields that were given no default, and are zero until the host sets them.
  std::set<std::string> unset;
};

struct Shader {
  std::string wgsl;      ///< One module, with `vertexMain` and `fragmentMain`, or `computeMain`.
  std::string vertex;    ///< GLSL ES 3.00.
  std::string fragment;  ///< GLSL ES 3.00.
  Reflection reflection;
  UniformDefaults defaults;
};

/// Fills in the sources of the chosen language. What that language cannot express is an Error.
Shader build(const Program& program, const BuildOptions& options = {});

enum class Phase : uint8_t {
  Graph,       ///< The nodes as they were made.
  Setup,       ///< Primitives alone, stage by stage.
  Analysis,    ///< Each value where it is computed, with its uses; the varyings.
  Generation,  ///< The IR that both languages are written from.
};

/// The program after a phase, as text for people. Its form may change.
std::string dump(const Program& program, Phase phase, const BuildOptions& options = {});
/// The nodes for Graphviz's `dot`: as they were made, or for any later phase as setup leaves them.
std::string graphviz(const Program& program, Phase phase = Phase::Graph);

/// What a convenience is told when setup expands it.
struct Setup {
  Stage stage = Stage::Fragment;
  /// The values that `convenience` was given.
  std::span<const Node> operands;
};

/// A node of a known type whose meaning is worked out in setup: once in each build, for each stage
/// that uses it. `name` is for dumps and errors. Builds on several threads may call `expand` at
/// once.
///
///   inline const Node facing = convenience("facing", float_, [](const Setup& setup) {
///     return setup.stage == Stage::Fragment ? select(frontFacing, 1, -1) : float_(1);
///   });
Node convenience(std::string_view name, Type type, std::function<Node(const Setup&)> expand,
                 Where where = Where::current());
/// With operands, which are read now. Unlike what `expand` captures, they may come from variables.
Node convenience(std::string_view name, Type type, const std::vector<Node>& operands,
                 std::function<Node(const Setup&)> expand, Where where = Where::current());

}  // namespace matiz::tsl
