#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "variant/rewrite/draft.hpp"
#include "variant/rewrite/proposal.hpp"

namespace matiz::variant::rewrite {

struct Rewrite {
  std::string_view kind;  ///< As the report and JSON spell it.
  /// It changes the image, and is tried only where that is allowed.
  bool isLossy = false;
  /// All that it proposes are changes to this one draft. Of two that overlap, one is kept at most.
  std::vector<Proposal> (*propose)(const Draft& draft, const Settings& settings) = nullptr;
};

/// In the order in which they are tried. Each sees the draft that those before it have left.
std::span<const Rewrite> allRewrites();

}  // namespace matiz::variant::rewrite
