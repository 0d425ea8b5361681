#include "glsl/write/spelling.hpp"

#include <cctype>

#include "base/error.hpp"
#include "base/hash_set.hpp"
#include "glsl/keywords.hpp"
#include "ir/texture_call.hpp"

namespace matiz::glsl::writing {

using namespace ir;

namespace {

/// WebGL refuses a name of over 1024 characters.
constexpr size_t kLongestName = 1000;

// clang-format off
/// Beside the reader's keywords: what some compilers reserve in every version, and our own words.
constexpr std::string_view kOtherWords[] = {
    "main", "defined", "buffer", "shared", "precise", "packed", "devicecoherent", "nonprivate",
    "samplerExternalOES", "samplerCubeArray", "samplerCubeArrayShadow", "isamplerCubeArray",
    "usamplerCubeArray", "image2DRect", "iimage2DRect", "uimage2DRect", "imageCubeArray",
    "iimageCubeArray", "uimageCubeArray", "image2DMS", "iimage2DMS", "uimage2DMS", "image2DMSArray",
    "iimage2DMSArray", "uimage2DMSArray", "dmat2", "dmat3", "dmat4", "dmat2x2", "dmat2x3",
    "dmat2x4", "dmat3x2", "dmat3x3", "dmat3x4", "dmat4x2", "dmat4x3", "dmat4x4",
};

/// Beside those of ops.def. glslang declares those of extensions even where they are off.
constexpr std::string_view kOtherFunctions[] = {
    "modf", "matrixCompMult", "outerProduct", "floatBitsToInt", "floatBitsToUint", "intBitsToFloat",
    "uintBitsToFloat", "texelFetch", "texelFetchOffset", "textureSize", "texture", "textureOffset",
    "textureLod", "textureLodOffset", "textureGrad", "textureGradOffset", "textureProj",
    "textureProjOffset", "textureProjLod", "textureProjLodOffset", "textureProjGrad",
    "textureProjGradOffset", "texture2D", "texture2DProj", "texture2DLodEXT", "texture2DGradEXT",
    "texture2DProjLodEXT", "texture2DProjGradEXT", "textureCubeLodEXT", "textureCubeGradEXT",
    "shadow2DEXT", "shadow2DProjEXT", "countLeadingZeros", "countTrailingZeros", "average",
    "averageRounded", "absoluteDifference", "addSaturate", "subtractSaturate", "multiply32x16",
};
// clang-format on

std::string_view sampleFunction(const TextureCall& call) {
  if (call.level) return call.offset ? "textureLodOffset" : "textureLod";
  if (call.ddx) return call.offset ? "textureGradOffset" : "textureGrad";
  return call.offset ? "textureOffset" : "texture";
}

std::string_view bitcastFunction(ScalarKind from, ScalarKind to) {
  if (isFloat(from)) return to == ScalarKind::Int ? "floatBitsToInt" : "floatBitsToUint";
  return from == ScalarKind::Int ? "intBitsToFloat" : "uintBitsToFloat";
}

}  // namespace

bool isReservedWord(const std::string& name) {
  static const HashSet<std::string_view> kWords = [] {
    HashSet<std::string_view> words;
    words.insertAll(kOtherWords);
    return words;
  }();
  return findKeyword(name) != nullptr || kWords.contains(name) ||
         name.find("__") != std::string::npos;
}

bool isBuiltinFunctionName(const std::string& name) {
  static const HashSet<std::string_view> kNames = [] {
    HashSet<std::string_view> names;
    names.insertAll(kOtherFunctions);
    for (const OpInfo& row : allOps()) names.insert(row.glsl);
    return names;
  }();
  return kNames.contains(name);
}

std::string legalName(std::string_view name) {
  const bool isBuiltin = name.starts_with("gl_") && name.size() > 3;
  std::string legal;
  for (const char c : name.substr(isBuiltin ? 3 : 0, kLongestName)) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < 0x80 && std::isalnum(byte) != 0) {
      legal += isBuiltin && legal.empty() ? static_cast<char>(std::tolower(byte)) : c;
    } else if (c != ']' && !legal.ends_with('_')) {
      legal += '_';
    }
  }
  // With an underscore added, a suffix must not complete a reserved prefix either.
  for (const std::string_view prefix : {"gl", "GL", "webgl", "_webgl"}) {
    if (legal.starts_with(prefix) &&
        (legal.size() == prefix.size() || legal[prefix.size()] == '_')) {
      return "my" + legal;
    }
  }
  return legal;
}

std::string simpleTypeName(const Type& type) {
  if (type.scalar != ScalarKind::Half) return builtinTypeName(type);
  Type wide = type;
  wide.scalar = ScalarKind::Float;
  return builtinTypeName(wide);
}

std::string_view builtinVariableName(BuiltinValue builtin) {
  switch (builtin) {
    case BuiltinValue::VertexIndex: return "gl_VertexID";
    case BuiltinValue::InstanceIndex: return "gl_InstanceID";
    case BuiltinValue::Position: return "gl_Position";
    case BuiltinValue::PointSize: return "gl_PointSize";
    case BuiltinValue::FragCoord: return "gl_FragCoord";
    case BuiltinValue::FrontFacing: return "gl_FrontFacing";
    case BuiltinValue::PointCoord: return "gl_PointCoord";
    case BuiltinValue::FragDepth: return "gl_FragDepth";
    default: throw internalError("GLSL ES has no such built-in variable");
  }
}

std::string_view functionName(const Module& module, const Instruction& instruction) {
  const OpInfo& row = info(instruction.op);
  switch (instruction.op) {
    case Op::TextureSample: return sampleFunction(TextureCall::of(instruction));
    case Op::TextureLoad: return "texelFetch";
    case Op::TextureSize: return "textureSize";
    case Op::Bitcast:
      return bitcastFunction(module.typeOf(instruction.operands[0]).scalar,
                             module[instruction.type].scalar);
    case Op::Select: return module[instruction.operands[2]].type == kBool ? "" : row.glsl;
    default: return !row.symbol.empty() && instruction.type == kBool ? "" : row.glsl;
  }
}

}  // namespace matiz::glsl::writing
