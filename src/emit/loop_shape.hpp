#pragma once

#include <vector>

#include "emit/inlining.hpp"

namespace matiz::emit {

/// How a Loop fits `for (initializer; condition; update)`. Any of the three may be absent.
struct LoopShape {
  /// The statements of the setup that must stand before the loop.
  std::vector<ir::ValueId> before;
  ir::ValueId initializer;
  ir::ValueId condition;
  std::vector<ir::ValueId> updates;
  /// The test has statements of its own, so it belongs at the top of the body.
  bool hasLongTest = false;
  /// The step does not fit, so no part of the header is filled.
  bool hasLongStep = false;
};

/// Only a language with a comma operator gets several updates.
LoopShape shapeOf(const ir::Module& module, const Inlining& inlining, ir::ValueId loop,
                  bool hasComma = false);

}  // namespace matiz::emit
