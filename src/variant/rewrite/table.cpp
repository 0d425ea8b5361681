#include "variant/rewrite/table.hpp"

#include "variant/rewrite/hoist.hpp"

namespace matiz::variant::rewrite {

std::span<const Rewrite> allRewrites() {
  // clang-format off
  static constexpr Rewrite kRewrites[] = {
      {"hoist", false, proposeHoisting},
  };
  // clang-format on
  return kRewrites;
}

}  // namespace matiz::variant::rewrite
