#include "ir/member_finder.hpp"

#include <algorithm>

namespace matiz::ir {

std::optional<uint32_t> MemberFinder::find(TypeId type, std::string_view name) {
  constexpr size_t kMostSearched = 32;
  const std::vector<Member>& members = types_[type].members;
  if (members.size() <= kMostSearched) {
    const auto found = std::ranges::find(members, name, &Member::name);
    if (found == members.end()) return {};
    return static_cast<uint32_t>(found - members.begin());
  }
  HashMap<std::string_view, uint32_t>& positions = largeStructs_[type];
  if (positions.empty()) {
    // Backwards, so that the first of one name stays.
    for (size_t i = members.size(); i-- > 0;) positions[members[i].name] = static_cast<uint32_t>(i);
  }
  const uint32_t* position = positions.find(name);
  return position != nullptr ? std::optional(*position) : std::nullopt;
}

}  // namespace matiz::ir
