#include "emit/bounds.hpp"

namespace matiz::emit {

using namespace ir;

bool areInOrder(Folder& folder, const Module& module, ValueId low, ValueId high, bool mayBeEqual) {
  const Evaluation* lows = folder.fold(low);
  const Evaluation* highs = lows != nullptr ? folder.fold(high) : nullptr;
  if (highs == nullptr) return false;
  const ScalarKind kind = module.typeOf(low).scalar;
  for (size_t i = 0; i < lows->value.scalars.size(); ++i) {
    const Scalar a = lows->value.scalars[i];
    const Scalar b = highs->value.scalars[i];
    const bool isLess = a.asNumber(kind) < b.asNumber(kind);
    if (!isLess && !(mayBeEqual && a == b)) return false;
  }
  return true;
}

}  // namespace matiz::emit
