#pragma once

// Expressions that compute an operand and then may throw it away.

#include <vector>

#include "variant/rewrite/stage_text.hpp"

namespace matiz::variant::rewrite {

struct Choice {
  struct Arm {
    Extent text;
    ir::TypeId type;
    /// The value of the gate at which this arm is thrown away: 0 or 1, for false or true.
    int idleAt = 0;
  };

  ir::ValueId id;
  /// A bool that picks one of two arms, or a float that weighs them.
  ir::ValueId gate;
  Extent gateText;
  std::vector<Arm> arms;
};

/// The ways to read `id` as a select, a `?:`, a mix, or a product with a factor that can be zero.
std::vector<Choice> choicesAt(const StageText& text, ir::ValueId id);

}  // namespace matiz::variant::rewrite
