#pragma once

#include "wgsl/read/context.hpp"

namespace matiz::wgsl::reading {

/// WGSL's `continuing` sees what the loop's body declares, but a Loop's step does not. Makes each
/// such value travel in a variable of the setup.
void carryIntoStep(Context& context, ValueId loop);

}  // namespace matiz::wgsl::reading
