#pragma once

#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "glsl/context.hpp"

namespace matiz::glsl {

struct Qualifiers {
  struct Written {
    Keyword keyword;
    const Token* token;
  };

  std::vector<Written> written;
  /// Attribute, Varying, Uniform, Buffer, In, Out, InOut or None.
  Keyword storage = Keyword::None;
  ir::Precision precision = ir::Precision::None;
  std::optional<uint32_t> location;
  BlockLayout layout;
  std::optional<uint32_t> binding;
  std::optional<uint32_t> set;
  std::optional<uint32_t> offset;
  std::optional<uint32_t> align;
  std::optional<uint32_t> constantId;
  bool isPushConstant = false;

  bool has(Keyword keyword) const;
};

/// Reads any qualifiers, and checks their order.
Qualifiers parseQualifiers(Context& context);

/// Refuses those that are neither `allowed` nor a precision. `subject` is "a parameter" or such.
void allowOnly(const Context& context, const Qualifiers& qualifiers,
               std::initializer_list<Keyword> allowed, std::string_view subject);
/// Refuses a `layout` that is meant for the other kind of declaration.
void checkLayout(const Context& context, const Qualifiers& qualifiers, bool isForBlock);

}  // namespace matiz::glsl
