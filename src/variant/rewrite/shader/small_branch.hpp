#pragma once

// An `if` that only assigns cheap values, and its text without the branch.

#include <functional>
#include <string>
#include <vector>

#include "variant/rewrite/draft.hpp"

namespace matiz::variant::rewrite {

struct Assignment {
  std::string target;
  std::string value;  ///< All that is stored: `x + 1.0` for `x += 1.0`.
  ir::TypeId type;
};

struct SmallBranch {
  ir::ValueId id;
  Nesting place;
  Extent condition;
  std::vector<Assignment> ifTrue;
  std::vector<Assignment> ifFalse;
  /// An operation that the branch may be keeping from an argument for which it is undefined.
  ir::ValueId guarded;

  /// Both arms set one variable.
  bool isChoice() const {
    return ifTrue.size() == 1 && ifFalse.size() == 1 && ifTrue[0].target == ifFalse[0].target;
  }
};

/// For each of `stages`, those on which the lanes of a wave often disagree.
std::vector<std::vector<SmallBranch>> findSmallBranches(const Draft& draft,
                                                        const std::deque<StageText>& stages,
                                                        const Settings& settings);

/// The text of one of two values, or of a blend of them.
using Chooser = std::function<std::string(const std::string& ifFalse, const std::string& ifTrue,
                                          ir::TypeId type)>;

/// Adds to `change` the branch's assignments, each by `choose`, after the statements `first`.
void replaceBranch(const StageText& text, const SmallBranch& branch, std::string first,
                   const Chooser& choose, Change& change);

}  // namespace matiz::variant::rewrite
