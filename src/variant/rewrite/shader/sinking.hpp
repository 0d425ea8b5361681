#pragma once

#include <vector>

#include "variant/rewrite/stage_text.hpp"

namespace matiz::variant::rewrite {

/// Whether `id`, or what it calls, takes a derivative or lets one choose a mip level.
bool needsWholeQuad(const ir::Module& module, ir::ValueId id);

/// The statements before `place`, in its block, that serve only `operand`, which is a part of it.
/// They can move down to it, and under a condition. If `mayDiverge`, none of them needs its quad.
std::vector<const Statement*> statementsOnlyFor(const StageText& text, ir::FunctionId function,
                                                const Nesting& place, Extent operand,
                                                bool mayDiverge);

}  // namespace matiz::variant::rewrite
