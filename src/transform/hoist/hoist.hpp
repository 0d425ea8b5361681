#pragma once

#include "transform/hoist/plan.hpp"

namespace matiz::transform::hoist {

/// Carries out a plan on the IR of a module that has one vertex and one fragment stage, for code
/// that has no text to keep. `options.freeVaryings` is lowered by those in use. Returns whether
/// anything moved.
bool hoistToVertex(ir::Module& module, PlanOptions options = {});

}  // namespace matiz::transform::hoist
