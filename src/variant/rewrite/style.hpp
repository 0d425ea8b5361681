#pragma once

#include <string>
#include <string_view>

#include "ir/module.hpp"
#include "variant/rewrite/tokens.hpp"

namespace matiz::variant::rewrite {

/// How new code is spelled, so that it fits the file that it goes into.
struct Style {
  Style(const ir::Module& module, const Tokens& tokens);

  /// Of a scalar, a vector or a matrix; so are the types below.
  std::string typeName(ir::TypeId type) const;
  /// `name` with its type, as a parameter or a variable has them.
  std::string typed(std::string_view name, ir::TypeId type, uint32_t arrayLength = 0) const;
  /// A statement that gives `value` a name.
  std::string let(std::string_view name, ir::TypeId type, std::string_view value) const;
  /// A statement that declares a variable, and sets it to zero.
  std::string variable(std::string_view name, ir::TypeId type) const;

  const ir::Module& module;
  bool isWgsl;
  /// GLSL ES 1.00 and its like, which have `varying`, and lack `flat` and a `mix` by bools.
  bool isOldGlsl = false;
  std::string precision;  ///< Goes before a GLSL type, where the default is less than high.
  std::string indent = "    ";
};

/// The shortest that reads back as the same 32-bit float, in both languages.
std::string floatLiteral(double value);

/// `name` as a part of a camelCase name.
std::string capitalized(std::string_view name);

/// `lines`, each with `indent` before it.
std::string indented(std::string_view lines, std::string_view indent);
/// `lines`, each without `indent` if it starts with that.
std::string outdented(std::string_view lines, std::string_view indent);

}  // namespace matiz::variant::rewrite
