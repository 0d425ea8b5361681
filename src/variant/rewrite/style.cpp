#include "variant/rewrite/style.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>

#include "glsl/write/spelling.hpp"
#include "wgsl/spelling.hpp"

namespace matiz::variant::rewrite {

Style::Style(const ir::Module& module, const Tokens& tokens)
    : module(module), isWgsl(module.coordinates == ir::Coordinates::WebGpu) {
  isOldGlsl = !isWgsl && (tokens.has({"varying"}) || tokens.has({"gl_FragColor"}));
  if (tokens.has({"precision", "mediump", "float"}) || tokens.has({"precision", "lowp", "float"})) {
    precision = "highp ";
  }
  for (const Statement& declaration : tokens.declarations()) {
    if (declaration.inner.empty()) continue;
    const std::string_view used = tokens.indentAt(tokens[declaration.inner[0].first].begin);
    if (!used.empty()) indent = used;
  }
}

std::string Style::typeName(ir::TypeId type) const {
  return isWgsl ? wgsl::simpleTypeName(module[type]) : glsl::writing::simpleTypeName(module[type]);
}

std::string Style::typed(std::string_view name, ir::TypeId type, uint32_t arrayLength) const {
  if (isWgsl && arrayLength == 0) return fmt::format("{}: {}", name, typeName(type));
  if (isWgsl) return fmt::format("{}: array<{}, {}>", name, typeName(type), arrayLength);
  return fmt::format("{}{} {}{}", module[type].scalar == ir::ScalarKind::Bool ? "" : precision,
                     typeName(type), name,
                     arrayLength == 0 ? "" : fmt::format("[{}]", arrayLength));
}

std::string Style::let(std::string_view name, ir::TypeId type, std::string_view value) const {
  return isWgsl ? fmt::format("let {} = {};", name, value)
                : fmt::format("{} = {};", typed(name, type), value);
}

std::string Style::variable(std::string_view name, ir::TypeId type) const {
  if (isWgsl) return fmt::format("var {};", typed(name, type));
  return let(name, type, type == ir::kFloat ? "0.0" : typeName(type) + "(0)");
}

std::string floatLiteral(double value) {
  const std::string digits = fmt::format("{}", static_cast<float>(value));
  return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
}

std::string capitalized(std::string_view name) {
  std::string text;
  bool startsWord = true;
  for (const char c : name) {
    const bool isKept = isWordCharacter(c) && c != '_';
    const auto upper = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
    if (isKept) text += startsWord ? upper : c;
    startsWord = !isKept;
  }
  return text;
}

std::string indented(std::string_view lines, std::string_view indent) {
  std::string text;
  for (const char c : lines) {
    if ((text.empty() || text.back() == '\n') && c != '\n' && c != '\r') text += indent;
    text += c;
  }
  return text;
}

std::string outdented(std::string_view lines, std::string_view indent) {
  std::string text;
  while (!lines.empty()) {
    if (lines.starts_with(indent)) lines.remove_prefix(indent.size());
    const size_t length = std::min(lines.find('\n'), lines.size() - 1) + 1;
    text += lines.substr(0, length);
    lines.remove_prefix(std::min(length, lines.size()));
  }
  return text;
}

}  // namespace matiz::variant::rewrite
