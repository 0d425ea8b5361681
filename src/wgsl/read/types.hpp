#pragma once

#include <optional>

#include "wgsl/read/context.hpp"

namespace matiz::wgsl::reading {

/// The type that `expression` names.
TypeId readType(Context& context, const Expression& expression);

/// For a predeclared `vecN`, `matCxR` or `array` with no template list: its shape, with any kind.
std::optional<ir::Type> shapeOfGenerator(std::string_view name);
bool isPredeclaredType(std::string_view name);
std::vector<std::string_view> predeclaredTypeNames();

/// Checks that the array may exist. `count` is 0 for one sized at run time or by an override.
TypeId arrayOf(Context& context, TypeId element, uint32_t count, ValueId sizedBy, Range range);
void declareStruct(Context& context, const Declaration& declaration);

/// An address space, and the access that is written after it or else implied.
struct Memory {
  AddressSpace space;
  ir::Access access;
};
Memory readMemory(const Context& context, const Expression& space, const Expression* access);

/// Refuses a type that cannot be kept in such memory.
void checkStorable(Context& context, TypeId type, Memory memory, Range range);
/// Refuses a type that no value can have. `what` starts the message.
void checkConstructible(Context& context, TypeId type, Range range, std::string_view what);

}  // namespace matiz::wgsl::reading
