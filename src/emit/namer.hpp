#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace matiz::emit {

/// Hands out identifiers that are legal and distinct, and as close as may be to those asked for.
class Namer {
 public:
  using Predicate = std::function<bool(const std::string&)>;

  explicit Namer(Predicate isReserved) : isReserved_(std::move(isReserved)) {}

  /// `wanted` itself if it is free, `wanted_` if it is reserved, and otherwise `wanted_1` and on.
  std::string claim(std::string_view wanted);

  /// Closing a scope frees the names claimed since it was opened.
  void openScope() { scopeStarts_.push_back(claimed_.size()); }
  void closeScope();

 private:
  Predicate isReserved_;
  std::unordered_set<std::string> taken_;
  std::vector<std::string> claimed_;
  std::vector<size_t> scopeStarts_;
  std::unordered_map<std::string, uint32_t> lastSuffix_;
};

}  // namespace matiz::emit
