#pragma once

#include <functional>
#include <vector>

#include "glsl/qualifiers.hpp"

namespace matiz::glsl {

/// Whether a type starts at the cursor.
bool atType(const Context& context);
/// A type's name or a struct's definition, and any `[size]` after it.
TypeId parseType(Context& context);

/// A name and any `[size]` after it.
Declarator parseDeclarator(Context& context, const Qualifiers& qualifiers, TypeId type);

using MemberCheck = std::function<void(const Qualifiers&, const Declarator&)>;
/// `{ ... }`, of a struct or a block. `check` sees each member with its qualifiers.
std::vector<ir::Member> parseMembers(Context& context, const MemberCheck& check);

/// What follows `precision`.
void parseDefaultPrecision(Context& context);
void declareInitialPrecisions(Context& context);
/// The precision that is written or else in force. None for a type that has none.
ir::Precision resolvePrecision(const Context& context, const Qualifiers& qualifiers, TypeId type,
                               const Span& span);

TypeId arrayOf(Context& context, TypeId element, int64_t count, const Span& span);
/// `float[]` or `float[2][]`, which waits for an initialiser or a constructor's arguments.
bool isUnsized(const Context& context, TypeId type);
void requireSized(const Context& context, const Declarator& declarator);
/// Refuses an array, struct or block that is too large or too deep.
void checkLimits(const Context& context, TypeId type, const Span& span);

}  // namespace matiz::glsl
