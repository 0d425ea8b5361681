#pragma once

#include <vector>

#include "variant/rewrite/stage_text.hpp"

namespace matiz::variant::rewrite {

/// The text of each operand of a call, a product or a comparison; for `c ? a : b`, of c, a and b.
/// Constants and names have no instruction whose span could tell it. Empty where a macro hides
/// which part of the text is which operand.
std::vector<Extent> spelledOperands(const StageText& text, ir::ValueId id);

/// The items between the bracket at token `open` and the one that closes it.
std::vector<Extent> listItems(const Tokens& tokens, size_t open);

/// The scalar that `id` spreads over a vector, or else `id`.
ir::ValueId unspread(const ir::Module& module, ir::ValueId id);

}  // namespace matiz::variant::rewrite
