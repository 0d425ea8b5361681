#pragma once

#include <algorithm>
#include <vector>

#include "analysis/slice.hpp"

namespace matiz::analysis {

/// For each slot, such as a variable's, the parts that will be read before they are overwritten.
/// It lists only the slots that have any, which are few however long the shader is.
class Liveness {
 public:
  struct Entry {
    size_t slot;
    Parts parts;
  };

  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }
  bool empty() const { return entries_.empty(); }

  Parts operator[](size_t slot) const {
    const auto at = std::ranges::lower_bound(entries_, slot, {}, &Entry::slot);
    return at != end() && at->slot == slot ? at->parts : 0;
  }

  void set(size_t slot, Parts parts) {
    const auto at = std::ranges::lower_bound(entries_, slot, {}, &Entry::slot);
    if (at == end() || at->slot != slot) {
      if (parts != 0) entries_.insert(at, {slot, parts});
    } else if (parts != 0) {
      at->parts = parts;
    } else {
      entries_.erase(at);
    }
  }

  /// Each returns whether anything was new.
  bool add(size_t slot, Parts parts) {
    const Parts known = (*this)[slot];
    if ((parts & ~known) == 0) return false;
    set(slot, known | parts);
    return true;
  }
  bool add(const Liveness& other) {
    bool grew = false;
    for (const auto& [slot, parts] : other) grew = add(slot, parts) || grew;
    return grew;
  }

 private:
  std::vector<Entry> entries_;  ///< In order of slot.
};

}  // namespace matiz::analysis
