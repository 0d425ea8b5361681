#include "glsl/literals.hpp"

#include <algorithm>
#include <charconv>
#include <limits>

namespace matiz::glsl {
namespace {

bool removeSuffix(std::string_view& text, char lower, char upper) {
  if (!text.ends_with(lower) && !text.ends_with(upper)) return false;
  text.remove_suffix(1);
  return true;
}

Error malformed(const Context& context, const Token& token) {
  return context.error(token.span, "'{}' is not a valid number", token.text);
}

ValueId readFloat(Context& context, const Token& token) {
  std::string_view text = token.text;
  if (context.features.desktop && (text.ends_with("lf") || text.ends_with("LF"))) {
    throw context.error(token.span, "'{}' is not supported: WebGPU has no doubles", text);
  }
  if (removeSuffix(text, 'f', 'F')) context.requireEs300(token.span, "the suffix 'f'");
  double value = 0;
  const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (end != text.data() + text.size()) throw malformed(context, token);
  // Shaders write 1e99 for "far away", and no target can spell an infinity.
  constexpr double kLargest = std::numeric_limits<float>::max();
  if (status != std::errc{}) value = text.find('-') == std::string_view::npos ? kLargest : 0;
  return context.at(token.span).number(ir::kFloat, std::min(value, kLargest));
}

ValueId readInteger(Context& context, const Token& token, bool isHexadecimal) {
  std::string_view text = token.text.substr(isHexadecimal ? 2 : 0);
  const bool isUnsigned = removeSuffix(text, 'u', 'U');
  if (isUnsigned) context.requireEs300(token.span, "the suffix 'u'");
  int base = text.starts_with('0') ? 8 : 10;
  if (isHexadecimal) base = 16;
  uint32_t bits = 0;
  const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), bits, base);
  if (text.empty() || end != text.data() + text.size()) throw malformed(context, token);
  if (status != std::errc{}) {
    throw context.error(token.span, "'{}' does not fit in 32 bits", token.text);
  }
  const ir::Builder builder = context.at(token.span);
  return isUnsigned ? builder.number(ir::kUint, bits)
                    : builder.number(ir::kInt, static_cast<int32_t>(bits));
}

}  // namespace

Operand readNumber(Context& context, const Token& token) {
  const bool isHexadecimal = token.text.starts_with("0x") || token.text.starts_with("0X");
  const auto marksFloat = [](char c) { return c == '.' || c == 'e' || c == 'E'; };
  const bool isFloat = !isHexadecimal && std::ranges::any_of(token.text, marksFloat);
  const ValueId value =
      isFloat ? readFloat(context, token) : readInteger(context, token, isHexadecimal);
  return {context.module[value].type, value, token.span, true};
}

}  // namespace matiz::glsl
