#pragma once

// The fragment stage's side of hoisting.

#include <string>
#include <vector>

#include "variant/rewrite/hoist/interface.hpp"

namespace matiz::variant::rewrite {

/// Whether the function's header and all its calls are spelled out in the file.
bool canGainParameter(const StageText& text, ir::FunctionId function);

/// For each value a name such as `vCameraUp`, after the variable or the function that it is for.
std::vector<std::string> nameHoistedValues(const StageText& text,
                                           const transform::hoist::Plan& plan, Names& taken);

/// Puts the values in place of their expressions, and removes what that leaves idle.
std::vector<TextEdit> editFragment(const StageText& text, const ir::EntryPoint& fragment,
                                   const transform::hoist::Plan& plan,
                                   const HoistInterface& interface, Names& taken);

}  // namespace matiz::variant::rewrite
