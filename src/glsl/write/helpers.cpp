#include "glsl/write/helpers.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include <fmt/core.h>

#include "base/error.hpp"
#include "glsl/write/spelling.hpp"

namespace matiz::glsl::writing {

using namespace ir;

struct Helpers::Row {
  enum Shape : uint8_t { kAnyWidth, kByComponent };

  Op op;
  std::string_view name;
  Shape shape;
  std::array<std::string_view, 4> parameters;
  /// `$T` is the result's type and `$U` its uints. With none, GLSL has the operation for scalars.
  std::string_view body;
  std::optional<ScalarKind> kind;  ///< Of the result, where the op has several rows.
};

const Helpers::Row& Helpers::rowFor(Op op, ScalarKind kind) {
  using enum Row::Shape;
  // clang-format off
  static constexpr Row kRows[] = {
      {Op::Select, "select", kByComponent, {"ifFalse", "ifTrue", "condition"}},
      {Op::And, "both", kByComponent, {"a", "b"}},
      {Op::Or, "either", kByComponent, {"a", "b"}},
      {Op::Divide, "divide", kByComponent, {"a", "b"}, R"(
  return a / (b == 0 || (a == -2147483647 - 1 && b == -1) ? 1 : b);)"},
      {Op::Remainder, "remainder", kByComponent, {"a", "b"}, R"(
  int divisor = b == 0 || b == -1 ? 1 : b;
  return a - a / divisor * divisor;)", ScalarKind::Int},
      {Op::Remainder, "remainder", kAnyWidth, {"a", "b"}, R"(
  return a - b * trunc(a / b);)"},
      {Op::Convert, "toInt", kAnyWidth, {"x"}, R"(
  return $T(clamp(x, -2147483648.0, 2147483520.0));)", ScalarKind::Int},
      {Op::Convert, "toUint", kAnyWidth, {"x"}, R"(
  return $T(clamp(x, 0.0, 4294967040.0));)"},
      {Op::Smoothstep, "smoothstepAnyOrder", kAnyWidth, {"edge0", "edge1", "x"}, R"(
  $T t = clamp((x - edge0) / (edge1 - edge0), 0.0, 1.0);
  return t * t * (3.0 - 2.0 * t);)"},
      {Op::Ldexp, "timesPowerOfTwo", kByComponent, {"x", "exponent"}, R"(
  int rest = clamp(exponent, -252, 254);
  int part = rest >> 1;
  return x * intBitsToFloat((part + 127) << 23) * intBitsToFloat((rest - part + 127) << 23);)"},
      {Op::FrexpFraction, "frexpFraction", kByComponent, {"x"}, R"(
  return x == 0.0 ? x : uintBitsToFloat((floatBitsToUint(x) & 0x807FFFFFu) | 0x3F000000u);)"},
      {Op::FrexpExponent, "frexpExponent", kByComponent, {"x"}, R"(
  return x == 0.0 ? 0 : ((floatBitsToInt(x) >> 23) & 0xFF) - 126;)"},
      {Op::QuantizeToHalf, "quantizeToF16", kByComponent, {"x"}, R"(
  return unpackHalf2x16(packHalf2x16(vec2(x, 0.0))).x;)"},
      {Op::CountOneBits, "countOneBits", kAnyWidth, {"x"}, R"(
  $U v = $U(x);
  v -= (v >> 1) & 0x55555555u;
  v = (v & 0x33333333u) + ((v >> 2) & 0x33333333u);
  return $T((((v + (v >> 4)) & 0x0F0F0F0Fu) * 0x01010101u) >> 24);)"},
      // These four read a bit's place from a float's exponent. With the bit below the highest one
      // cleared, rounding cannot carry into it.
      // glslang keeps WGSL's names for the first two for an extension of Intel's.
      {Op::CountLeadingZeros, "leadingZeros", kByComponent, {"x"}, R"(
  uint top = uint(x) & ~(uint(x) >> 1);
  return $T(min(158 - (floatBitsToInt(float(top)) >> 23), 32));)"},
      {Op::CountTrailingZeros, "trailingZeros", kByComponent, {"x"}, R"(
  uint lowest = uint(x) & ~(uint(x) - 1u);
  return $T(lowest == 0u ? 32 : (floatBitsToInt(float(lowest)) >> 23) - 127);)"},
      {Op::FirstLeadingBit, "firstLeadingBit", kByComponent, {"x"}, R"(
  uint v = uint(x < $T(0) ? ~x : x);
  return $T(max((floatBitsToInt(float(v & ~(v >> 1))) >> 23) - 127, -1));)"},
      {Op::FirstTrailingBit, "firstTrailingBit", kByComponent, {"x"}, R"(
  uint lowest = uint(x) & ~(uint(x) - 1u);
  return $T(max((floatBitsToInt(float(lowest)) >> 23) - 127, -1));)"},
      {Op::ReverseBits, "reverseBits", kAnyWidth, {"x"}, R"(
  $U v = $U(x);
  v = ((v >> 1) & 0x55555555u) | ((v & 0x55555555u) << 1);
  v = ((v >> 2) & 0x33333333u) | ((v & 0x33333333u) << 2);
  v = ((v >> 4) & 0x0F0F0F0Fu) | ((v & 0x0F0F0F0Fu) << 4);
  v = ((v >> 8) & 0x00FF00FFu) | ((v & 0x00FF00FFu) << 8);
  return $T((v >> 16) | (v << 16));)"},
      {Op::ExtractBits, "extractBits", kAnyWidth, {"x", "offset", "count"}, R"(
  uint n = min(count, 32u - min(offset, 32u));
  return n == 0u ? $T(0) : (x << (32u - offset - n)) >> (32u - n);)"},
      {Op::InsertBits, "insertBits", kAnyWidth, {"x", "bits", "offset", "count"}, R"(
  uint n = min(count, 32u - min(offset, 32u));
  if (n == 0u) return x;
  $T mask = $T((0xFFFFFFFFu >> (32u - n)) << offset);
  return (x & ~mask) | ((bits << offset) & mask);)"},
      {Op::PackSnorm4x8, "pack4x8snorm", kAnyWidth, {"v"}, R"(
  uvec4 bytes = uvec4(ivec4(floor(0.5 + 127.0 * clamp(v, -1.0, 1.0)))) & 0xFFu;
  return bytes.x | (bytes.y << 8) | (bytes.z << 16) | (bytes.w << 24);)"},
      {Op::PackUnorm4x8, "pack4x8unorm", kAnyWidth, {"v"}, R"(
  uvec4 bytes = uvec4(0.5 + 255.0 * clamp(v, 0.0, 1.0));
  return bytes.x | (bytes.y << 8) | (bytes.z << 16) | (bytes.w << 24);)"},
      {Op::UnpackSnorm4x8, "unpack4x8snorm", kAnyWidth, {"bits"}, R"(
  return max(vec4((ivec4(bits) << ivec4(24, 16, 8, 0)) >> 24) / 127.0, -1.0);)"},
      {Op::UnpackUnorm4x8, "unpack4x8unorm", kAnyWidth, {"bits"}, R"(
  return vec4((uvec4(bits) >> ivec4(0, 8, 16, 24)) & 0xFFu) / 255.0;)"},
  };
  // clang-format on
  for (const Row& row : kRows) {
    if (row.op == op && row.kind.value_or(kind) == kind) return row;
  }
  throw internalError("{} has no helper in GLSL", info(op).name);
}

ValueId Helpers::call(const Builder& builder, const Instruction& operation) {
  FunctionId& function =
      functions_[{operation.op, operation.type, module_[operation.operands[0]].type}];
  if (!function) function = define(rowFor(operation.op, module_[operation.type].scalar), operation);
  return builder.call(function, operation.operands);
}

FunctionId Helpers::define(const Row& row, const Instruction& operation) {
  const FunctionId function = module_.addFunction(std::string(row.name), operation.type);
  std::string text = "(";
  for (size_t i = 0; i < operation.operands.size(); ++i) {
    const TypeId type = module_[operation.operands[i]].type;
    module_.addParameter(function, std::string(row.parameters[i]), type);
    text += fmt::format("{}{} {}", i == 0 ? "" : ", ", simpleTypeName(module_[type]),
                        row.parameters[i]);
  }
  const Type& result = module_[operation.type];
  if (row.shape == Row::kByComponent && result.width > 1) {
    applyToComponents(row, function);
    return function;
  }
  text += ") {";
  for (size_t i = 0; i < row.body.size(); ++i) {
    if (row.body[i] != '$') {
      text += row.body[i];
    } else {
      const bool isResult = row.body[++i] == 'T';
      text +=
          simpleTypeName(isResult ? result : module_[vectorType(ScalarKind::Uint, result.width)]);
    }
  }
  texts_[function] = text + "\n}\n";
  return function;
}

void Helpers::applyToComponents(const Row& row, FunctionId function) {
  const Builder body(module_, module_[function].body);
  const Type& result = module_[module_[function].result];
  std::vector<ValueId> components;
  components.reserve(result.width);
  for (uint32_t i = 0; i < result.width; ++i) {
    Instruction scalar{
        .op = row.op, .type = result.element, .operands = module_[function].parameters};
    for (ValueId& operand : scalar.operands) operand = body.component(operand, i);
    components.push_back(row.body.empty() ? body.append(scalar) : call(body, scalar));
  }
  body.jump(Op::Return, body.construct(module_[function].result, components));
}

bool Helpers::mentions(std::string_view word) const {
  const auto isLetter = [](char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; };
  return std::ranges::any_of(texts_, [&](const auto& entry) {
    // A text neither starts nor ends with a word.
    const std::string& text = entry.second;
    for (size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) {
      if (!isLetter(text[at - 1]) && !isLetter(text[at + word.size()])) return true;
    }
    return false;
  });
}

}  // namespace matiz::glsl::writing
