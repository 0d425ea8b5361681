#pragma once

#include "ir/builder.hpp"

namespace matiz::emit {

/// Between kinds of 32 bits. GLSL has no bitcast between ints and uints, where a conversion keeps
/// the bits.
ir::ValueId reinterpret(const ir::Builder& builder, ir::ScalarKind to, ir::ValueId value);

/// A bitcast to or from halves, by packing: neither GLSL nor naga has one.
ir::ValueId bitcastHalves(const ir::Builder& builder, ir::TypeId type, ir::ValueId value);

}  // namespace matiz::emit
