#pragma once

#include "sim/shader/lower/lowering.hpp"

namespace matiz::sim {

/// Begins the code, and lowers the entry point's function with all that it calls. `prepare` runs
/// before it, and `finish` after it for the lanes that are left.
void lowerFlow(Lowering& lowering, void (*prepare)(Lowering&), void (*finish)(Lowering&));

}  // namespace matiz::sim
