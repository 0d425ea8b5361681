#include "ir/op.hpp"

namespace matiz::ir {

bool isComponentwise(Op op) {
  const std::string_view signature = info(op).signature;
  return op == Op::Convert ||
         (!signature.empty() && signature.find_first_not_of(":TtBbIU") == std::string_view::npos);
}

}  // namespace matiz::ir
