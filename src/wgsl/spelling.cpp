#include "wgsl/spelling.hpp"

#include "base/error.hpp"
#include "base/hash_set.hpp"
#include "base/words.hpp"

namespace matiz::wgsl {
namespace {

using namespace ir;

constexpr std::string_view kKeywords =
    "alias break case const const_assert continue continuing default diagnostic discard else "
    "enable false fn for if let loop override requires return struct switch true var while "
    // Reserved by naga alone, which does not let types be hidden either.
    "binding_array signed array atomic bool f16 f32 f64 i32 i64 u32 u64 ptr sampler "
    "sampler_comparison "
    "vec2 vec3 vec4 mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4 "
    "texture_1d texture_2d texture_2d_array texture_3d texture_cube texture_cube_array "
    "texture_multisampled_2d texture_external texture_storage_1d texture_storage_2d "
    "texture_storage_2d_array texture_storage_3d texture_depth_2d texture_depth_2d_array "
    "texture_depth_cube texture_depth_cube_array texture_depth_multisampled_2d";

constexpr std::string_view kReserved =
    "NULL Self abstract active alignas alignof as asm asm_fragment async attribute auto await "
    "become cast catch class co_await co_return co_yield coherent column_major "
    "common compile compile_fragment concept const_cast consteval constexpr constinit crate "
    "debugger decltype delete demote demote_to_helper do dynamic_cast enum explicit export extends "
    "extern external fallthrough filter final finally friend from fxgroup get goto groupshared "
    "highp impl implements import inline instanceof interface layout lowp macro macro_rules match "
    "mediump meta mod module move mut mutable namespace new nil noexcept noinline nointerpolation "
    "non_coherent noncoherent noperspective null nullptr of operator package packoffset partition "
    "pass patch pixelfragment precise precision premerge priv protected pub public readonly ref "
    "regardless register reinterpret_cast require resource restrict self set shared sizeof smooth "
    "snorm static static_assert static_cast std subroutine super target template this "
    "thread_local throw trait try type typedef typeid typename typeof union unless unorm unsafe "
    "unsized use using varying virtual volatile wgsl where with writeonly yield";

constexpr std::string_view kPredeclared =
    "function private workgroup uniform storage read write read_write bitcast frexp "
    "atomicCompareExchangeWeak textureSample textureSampleBias textureSampleLevel "
    "textureSampleGrad textureSampleCompare textureSampleCompareLevel textureGather "
    "textureGatherCompare textureLoad textureStore";

HashSet<std::string> wordsOf(std::string_view text) {
  HashSet<std::string> words;
  words.insertAll(split(text, ' '));
  return words;
}

HashSet<std::string> keywords() {
  HashSet<std::string> words = wordsOf(kKeywords);
  words.insertAll(wordsOf(kReserved));
  return words;
}

HashSet<std::string> predeclaredNames() {
  HashSet<std::string> names = wordsOf(kPredeclared);
  for (const FormatInfo& format : textureFormats()) names.insert(format.name);
  const Types types;
  for (uint32_t width = 2; width <= 4; ++width) {
    for (const ScalarKind kind : {ScalarKind::Int, ScalarKind::Uint}) {
      names.insert(simpleTypeName(types[vectorType(kind, width)]));
    }
    for (const ScalarKind kind : {ScalarKind::Float, ScalarKind::Half}) {
      names.insert(simpleTypeName(types[vectorType(kind, width)]));
      for (uint32_t rows = 2; rows <= 4; ++rows) {
        names.insert(simpleTypeName(types[matrixType(width, rows, kind)]));
      }
    }
  }
  return names;
}

std::string_view scalarName(ScalarKind kind) {
  switch (kind) {
    case ScalarKind::Bool: return "bool";
    case ScalarKind::Int: return "i32";
    case ScalarKind::Uint: return "u32";
    case ScalarKind::Float: return "f32";
    case ScalarKind::Half: return "f16";
    default: throw internalError("an abstract type reached the WGSL writer");
  }
}

std::string_view aliasSuffix(ScalarKind kind) {
  if (kind == ScalarKind::Bool) return "<bool>";
  return kind == ScalarKind::Half ? "h" : scalarName(kind).substr(0, 1);
}

std::string textureName(const TextureType& texture) {
  const std::string_view dimension = dimensionName(texture.dimension);
  if (texture.storageFormat) {
    return fmt::format("texture_storage_{}<{}, {}>", dimension, info(*texture.storageFormat).name,
                       accessName(texture.access));
  }
  const std::string_view samples = texture.multisampled ? "multisampled_" : "";
  if (texture.depth) return fmt::format("texture_depth_{}{}", samples, dimension);
  return fmt::format("texture_{}{}<{}>", samples, dimension, scalarName(texture.sampled));
}

}  // namespace

bool isReserved(const std::string& name) {
  static const HashSet<std::string> kWords = wordsOf(kReserved);
  return kWords.contains(name);
}

bool isKeyword(const std::string& name) {
  static const HashSet<std::string> kWords = keywords();
  return kWords.contains(name);
}

bool isPredeclared(const std::string& name) {
  static const HashSet<std::string> kNames = predeclaredNames();
  return kNames.contains(name);
}

std::string simpleTypeName(const Type& type) {
  constexpr std::string_view kVectors[] = {"vec2", "vec3", "vec4"};
  switch (type.kind) {
    case TypeKind::Scalar: return std::string(scalarName(type.scalar));
    case TypeKind::Vector:
      return std::string(kVectors[type.width - 2]).append(aliasSuffix(type.scalar));
    case TypeKind::Matrix:
      return fmt::format("mat{}x{}{}", type.count, type.width, aliasSuffix(type.scalar));
    case TypeKind::Atomic: return fmt::format("atomic<{}>", scalarName(type.scalar));
    case TypeKind::Texture: return textureName(type.texture);
    case TypeKind::Sampler: return type.comparison ? "sampler_comparison" : "sampler";
    default: throw internalError("this type has no name of its own in WGSL");
  }
}

std::string_view dimensionName(Dimension dimension) {
  constexpr std::string_view kNames[] = {"1d", "2d", "2d_array", "3d", "cube", "cube_array"};
  return kNames[static_cast<size_t>(dimension)];
}

std::string_view spaceName(AddressSpace space) {
  switch (space) {
    case AddressSpace::Function: return "function";
    case AddressSpace::Workgroup: return "workgroup";
    case AddressSpace::Uniform: return "uniform";
    case AddressSpace::Storage: return "storage";
    default: return "private";
  }
}

std::string_view accessName(Access access) {
  if (access == Access::ReadWrite) return "read_write";
  return access == Access::Read ? "read" : "write";
}

std::string_view builtinName(BuiltinValue builtin) {
  switch (builtin) {
    case BuiltinValue::VertexIndex: return "vertex_index";
    case BuiltinValue::InstanceIndex: return "instance_index";
    case BuiltinValue::Position:
    case BuiltinValue::FragCoord: return "position";
    case BuiltinValue::FrontFacing: return "front_facing";
    case BuiltinValue::FragDepth: return "frag_depth";
    case BuiltinValue::SampleIndex: return "sample_index";
    case BuiltinValue::SampleMask: return "sample_mask";
    case BuiltinValue::LocalInvocationId: return "local_invocation_id";
    case BuiltinValue::LocalInvocationIndex: return "local_invocation_index";
    case BuiltinValue::GlobalInvocationId: return "global_invocation_id";
    case BuiltinValue::WorkgroupId: return "workgroup_id";
    case BuiltinValue::NumWorkgroups: return "num_workgroups";
    default: throw internalError("WGSL has no such built-in value");
  }
}

}  // namespace matiz::wgsl
