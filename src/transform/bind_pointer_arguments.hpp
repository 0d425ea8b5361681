#pragma once

#include <cstdint>

#include "ir/module.hpp"

namespace matiz::transform {

enum class PointerArguments : uint8_t {
  /// Into uniform, storage or workgroup memory. They hide from an analysis what an access touches.
  IntoSharedMemory,
  /// Also those to a part of any other variable, as in `f(&s.a)`, on which naga aborts.
  AllButWholeVariables,
};

/// Copies a function for each way in which such arguments are made. The copy follows that path of
/// members itself, and takes its indices; it names shared memory, and takes any other variable
/// whole.
void bindPointerArguments(ir::Module& module, PointerArguments which);

}  // namespace matiz::transform
