#include "ir/op.hpp"

namespace matiz::ir {
namespace {

constexpr OpInfo kOps[] = {
#define MATIZ_OP(id, signature, kinds, symbol, wgsl, glsl, traits, cost, operations) \
  {Op::id, #id, signature, kinds, symbol, wgsl, glsl, traits, CostClass::cost, operations},
#include "ir/ops.def"
#undef MATIZ_OP
};

}  // namespace

std::span<const OpInfo> allOps() {
  return kOps;
}

const OpInfo& info(Op op) {
  return kOps[static_cast<size_t>(op)];
}

bool isComponentwise(Op op) {
  const std::string_view signature = info(op).signature;
  return op == Op::Convert ||
         (!signature.empty() && signature.find_first_not_of(":TtBbIUF") == std::string_view::npos);
}

}  // namespace matiz::ir
