#pragma once

#include <cstddef>
#include <cstdint>

/// Limits on input, set well above real use. Passing one is an input error, never a crash.
namespace matiz::limits {

constexpr size_t kSourceBytes = size_t{64} << 20;
/// Of one GLSL stage once it is preprocessed, or of one WGSL file.
constexpr size_t kTokens = size_t{4} << 20;
/// Instructions of one module, with those that a writer or a rewrite adds.
constexpr uint32_t kOperations = 1U << 22;
/// Of one text that a writer gives.
constexpr size_t kWrittenBytes = size_t{256} << 20;
/// Of expressions, statements, types and calls. Code that walks them may recurse this deep.
constexpr uint32_t kNesting = 256;
/// Blocks that are open at once, over a whole chain of calls.
constexpr uint32_t kNestingThroughCalls = 2048;
constexpr uint32_t kIncludeDepth = 64;
/// Tokens that macros and includes may add to one stage.
constexpr size_t kExpandedTokens = size_t{8} << 20;
/// Scalars in one value of array or struct type, outside WGSL's storage buffers.
constexpr uint32_t kScalarsPerValue = 1U << 20;
/// Scalars in all the constant arrays and structs that one module, or one pass over it, computes.
constexpr size_t kConstantScalars = size_t{32} << 20;
/// With those of the structs inside. An array counts one element.
constexpr uint32_t kMembersPerType = 1U << 16;
/// That the layouts of one module's buffers list.
constexpr uint32_t kBufferFields = 1U << 18;
constexpr uint32_t kParameters = 256;
/// Of one GLSL function.
constexpr uint32_t kOverloads = 1024;
/// Of one function that a pass copies or follows for each mix of arguments. Each call in a chain
/// can double those.
constexpr uint32_t kArgumentMixes = 1024;
/// Of one WGSL module.
constexpr uint32_t kEntryPoints = 256;
/// For a stage's inputs, and for its outputs. No device has more.
constexpr uint32_t kLocations = 64;
constexpr uint32_t kTextureSide = 16384;
/// Of one texture or buffer that Matiz makes up.
constexpr size_t kResourceBytes = size_t{2} << 30;

}  // namespace matiz::limits
