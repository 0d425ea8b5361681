#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/hash_map.hpp"
#include "base/small_vector.hpp"
#include "emit/position.hpp"

namespace matiz::emit {

/// Hands out identifiers that are legal and distinct, and as close as may be to those asked for.
class Namer {
 public:
  using Predicate = std::function<bool(const std::string&)>;
  /// Changes a name where a language forbids more than an added underscore can mend.
  using Respell = std::string (*)(std::string_view);

  explicit Namer(Predicate isReserved, Respell respell = nullptr)
      : isReserved_(std::move(isReserved)), respell_(respell) {}

  /// `wanted` itself if it is free, `wanted_` if it is reserved, and otherwise `wanted_1` and on.
  /// A scope that opens at or after `lastUse` may take the name again, and hide this one.
  std::string claim(std::string_view wanted, Position lastUse = kNever);

  /// Whether no claim stands in the way of `name`.
  bool isFree(const std::string& name) const;

  /// Closing a scope frees the names claimed since it was opened.
  void openScope(Position start) { scopes_.push_back({start, claims_.size()}); }
  void closeScope();

 private:
  struct Scope {
    Position start;
    size_t firstClaim;
  };

  /// What to put back when the scope closes.
  struct Claim {
    std::string name;
    Position hiddenLastUse = 0;
  };

  std::string variantOf(const std::string& stem, bool isReserved);

  Predicate isReserved_;
  Respell respell_;
  /// 0 for a name that is not taken.
  HashMap<std::string, Position> lastUses_;
  std::vector<Claim> claims_;
  SmallVector<Scope, 8> scopes_;
  HashMap<std::string, uint32_t> lastSuffix_;
};

}  // namespace matiz::emit
