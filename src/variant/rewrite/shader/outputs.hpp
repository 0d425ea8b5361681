#pragma once

// Taking inputs and outputs out of a stage's text. Whether all their uses went is for
// Draft::accepts to say.

#include <span>
#include <vector>

#include "variant/rewrite/stage_text.hpp"

namespace matiz::variant::rewrite {

enum class Declarations : uint8_t { Stay, Go };

/// Removes what the stage does for `outputs` alone.
void dropOutputs(const StageText& text, std::span<const ir::GlobalId> outputs,
                 Declarations declarations, std::vector<TextEdit>& edits);

/// Removes the declaration of an input or an output. In GLSL it stays while its name is in use.
void dropDeclaration(const StageText& text, ir::GlobalId global, std::vector<TextEdit>& edits);

}  // namespace matiz::variant::rewrite
