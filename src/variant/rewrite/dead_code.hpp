#pragma once

#include <vector>

#include "analysis/slice.hpp"
#include "variant/rewrite/stage_text.hpp"

namespace matiz::variant::rewrite {

/// Adds to `edits` the removal of the statements and functions that were needed `before` them and
/// are not `after`, and drops the edits that lie inside others. What was idle all along stays, and
/// so does whatever declares a name that the remaining text still has.
void removeDeadCode(const StageText& text, const analysis::Slice& before,
                    const analysis::Slice& after, std::vector<TextEdit>& edits);

}  // namespace matiz::variant::rewrite
