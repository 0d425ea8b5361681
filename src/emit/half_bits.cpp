#include "emit/half_bits.hpp"

#include <algorithm>
#include <vector>

namespace matiz::emit {

ir::ValueId reinterpret(const ir::Builder& builder, ir::ScalarKind to, ir::ValueId value) {
  const ir::Type& from = builder.module().typeOf(value);
  if (isFloat(from.scalar) == isFloat(to)) return builder.convert(to, value);
  return builder.bitcast(vectorType(to, from.width), value);
}

ir::ValueId bitcastHalves(const ir::Builder& builder, ir::TypeId type, ir::ValueId value) {
  using enum ir::ScalarKind;
  const ir::Type& from = builder.module().typeOf(value);
  const ir::Type& to = builder.module()[type];
  const bool packs = from.scalar == Half;
  const ir::ValueId source =
      packs ? builder.convert(Float, value) : reinterpret(builder, Uint, value);
  std::vector<ir::ValueId> parts(std::min(from.width, to.width));
  for (uint32_t i = 0; i < parts.size(); ++i) {
    parts[i] =
        packs ? builder.op(ir::Op::PackHalf2x16, {builder.swizzle(source, {2 * i, (2 * i) + 1})})
              : builder.op(ir::Op::UnpackHalf2x16, {builder.component(source, i)});
  }
  const ir::TypeId whole = vectorType(packs ? Uint : Float, to.width);
  const ir::ValueId joined = parts.size() == 1 ? parts[0] : builder.construct(whole, parts);
  return packs ? reinterpret(builder, to.scalar, joined) : builder.convert(Half, joined);
}

}  // namespace matiz::emit
