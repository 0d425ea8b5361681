#include "wgsl/read/literals.hpp"

#include <charconv>
#include <cmath>
#include <optional>

#include <fmt/core.h>

#include "ir/evaluator.hpp"

namespace matiz::wgsl::reading {
namespace {

using ir::ScalarKind;

/// A number without its prefix and suffix.
struct Digits {
  std::string_view text;
  ScalarKind kind;
  bool isHex;
  bool isWhole;  ///< It has neither point nor exponent.
};

Digits digitsOf(std::string_view text) {
  const bool isHex = text.starts_with("0x") || text.starts_with("0X");
  if (isHex) text.remove_prefix(2);
  const bool hasExponent = text.find_first_of(isHex ? "pP" : "eE") != std::string_view::npos;
  const bool isWhole = !hasExponent && text.find('.') == std::string_view::npos;
  std::optional<ScalarKind> kind;
  if (isWhole && text.ends_with('i')) kind = ScalarKind::Int;
  if (isWhole && text.ends_with('u')) kind = ScalarKind::Uint;
  if ((!isHex || hasExponent) && text.ends_with('f')) kind = ScalarKind::Float;
  if ((!isHex || hasExponent) && text.ends_with('h')) kind = ScalarKind::Half;
  if (kind) text.remove_suffix(1);
  return {text, kind.value_or(isWhole ? ScalarKind::AbstractInt : ScalarKind::AbstractFloat), isHex,
          isWhole};
}

std::from_chars_result parseDigits(const Digits& digits, ir::Scalar& scalar) {
  const char* first = digits.text.data();
  const char* last = first + digits.text.size();
  if (ir::isInteger(digits.kind)) {
    int64_t value = 0;
    std::from_chars_result result = std::from_chars(first, last, value, digits.isHex ? 16 : 10);
    scalar = ir::Scalar::ofInt(value);
    if (ir::wrapTo(digits.kind, scalar.bits) != value) result.ec = std::errc::result_out_of_range;
    return result;
  }
  double value = 0;
  std::from_chars_result result = std::from_chars(
      first, last, value, digits.isHex ? std::chars_format::hex : std::chars_format::general);
  const bool isTiny = digits.text.find('-') != std::string_view::npos;
  if (isTiny && result.ec == std::errc::result_out_of_range) result.ec = {};
  scalar = ir::Scalar::ofFloat(ir::roundTo(digits.kind, value));
  if (!std::isfinite(scalar.asFloat())) result.ec = std::errc::result_out_of_range;
  return result;
}

}  // namespace

ir::Constant readNumber(const SourceMap& sources, Range range) {
  const std::string_view text = sources.text(range);
  const Digits digits = digitsOf(text);
  const auto error = [&](std::string_view fault) {
    return sources.error(Span::of(range), fmt::format("'{}' {}", text, fault));
  };
  ir::Scalar scalar;
  const auto [end, status] = parseDigits(digits, scalar);
  if (status == std::errc::invalid_argument || end != digits.text.data() + digits.text.size()) {
    throw error("is not a number");
  }
  if (digits.isWhole && !digits.isHex && digits.text.size() > 1 && digits.text[0] == '0') {
    throw error("starts with a zero, which WGSL does not allow");
  }
  const ir::TypeId type = ir::scalarType(digits.kind);
  if (status != std::errc{}) throw error("is too large for " + ir::Types().name(type));
  return {type, {scalar}};
}

}  // namespace matiz::wgsl::reading
