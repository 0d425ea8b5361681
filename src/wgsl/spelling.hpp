#pragma once

#include <string>
#include <string_view>

#include "ir/module.hpp"

namespace matiz::wgsl {

/// Whether the specification keeps this word for later use.
bool isReserved(const std::string& name);
/// Whether nothing, not even a member of a struct, may have this name.
bool isKeyword(const std::string& name);
/// Whether a declaration of this name would hide a type, an enumerant or a function that ops.def
/// does not list.
bool isPredeclared(const std::string& name);

/// A scalar, vector, matrix, atomic, texture or sampler.
std::string simpleTypeName(const ir::Type& type);
std::string_view dimensionName(ir::Dimension dimension);
std::string_view spaceName(ir::AddressSpace space);
std::string_view accessName(ir::Access access);
std::string_view builtinName(ir::BuiltinValue builtin);

/// The immediate of the Equal that stands for `.exchanged`, by comparing the old value of an
/// AtomicCompareExchange with the expected one. WGSL's exchange may fail though they are equal.
constexpr uint32_t kAsksIfExchanged = 1;

}  // namespace matiz::wgsl
