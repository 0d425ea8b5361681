#pragma once

#include <optional>
#include <string_view>
#include <unordered_map>

#include "base/hash_map.hpp"
#include "ir/type.hpp"

namespace matiz::ir {

/// Finds members by name, in a time that does not grow with their struct.
class MemberFinder {
 public:
  explicit MemberFinder(const Types& types) : types_(types) {}

  /// Nothing if `type` has no such member, or is no struct.
  std::optional<uint32_t> find(TypeId type, std::string_view name);

 private:
  const Types& types_;
  std::unordered_map<TypeId, HashMap<std::string_view, uint32_t>> largeStructs_;
};

}  // namespace matiz::ir
