#pragma once

// The vertex stage's side of hoisting.

#include "variant/rewrite/draft.hpp"
#include "variant/rewrite/hoist/interface.hpp"

namespace matiz::variant::rewrite {

struct HoistedWork {
  const Program& program;
  const StageText& fragment;
  const analysis::Frequencies& frequencies;
  const transform::hoist::Plan& plan;
  const HoistInterface& interface;
  std::string_view common;  ///< The text that both stages have beside their own.
};

/// Adds to `change`, which has the fragment stage's edits, the code that computes the values and
/// hands them over. `file` is the vertex stage's, or null for a full-screen triangle that was only
/// assumed, and is now written out.
void editVertex(const HoistedWork& work, const SourceFile* file, Names& taken, Change& change);

}  // namespace matiz::variant::rewrite
