#pragma once

#include "ir/module.hpp"

namespace matiz::transform {

/// Leaves no Store to several components but not all, for targets that cannot assign to a swizzle.
/// `v.xy = e` becomes `v = vec4(e, v.zw)`. Memory that other invocations see is instead written
/// one component at a time.
void widenSwizzleStores(ir::Module& module);

}  // namespace matiz::transform
