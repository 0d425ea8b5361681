#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace matiz::ir {

enum class Op : uint8_t {
#define MATIZ_OP(id, ...) id,
#include "ir/ops.def"
#undef MATIZ_OP
};

using Traits = uint16_t;

constexpr Traits kPure = 1 << 0;    ///< Depends on its operands alone, so it may move or go.
constexpr Traits kReads = 1 << 1;   ///< Observes memory.
constexpr Traits kWrites = 1 << 2;  ///< Has an effect.
constexpr Traits kControl = 1 << 3;
constexpr Traits kTerminator = 1 << 4;
constexpr Traits kFragmentOnly = 1 << 5;
constexpr Traits kComputeOnly = 1 << 6;
constexpr Traits kUsesQuad = 1 << 7;  ///< Reads neighbouring lanes: must not sink into a branch.
constexpr Traits kTexture = 1 << 8;
constexpr Traits kAtomic = 1 << 9;
constexpr Traits kGlsl300 = 1 << 10;      ///< The GLSL function is not in ES 100.
constexpr Traits kGlslDesktop = 1 << 11;  ///< The GLSL function is not in ES 300 either.
constexpr Traits kDerivative = kUsesQuad | kFragmentOnly;
constexpr Traits kBarrier = kReads | kWrites | kComputeOnly;

/// Which unit of a GPU does the work. Special is the slower one for reciprocals and sines.
enum class CostClass : uint8_t { Free, Simple, Special, Texture, Memory };

/// A row of ops.def, which explains the columns.
struct OpInfo {
  Op op;
  std::string_view name;
  std::string_view signature;
  std::string_view kinds;
  std::string_view symbol;
  std::string_view wgsl;
  std::string_view glsl;
  Traits traits;
  CostClass costClass;
  uint8_t operations;

  /// The letters of the signature's operands; empty for a row typed by rule.
  std::string_view operandPattern() const { return signature.substr(signature.empty() ? 0 : 2); }
};

inline constexpr OpInfo kOps[] = {
#define MATIZ_OP(id, signature, kinds, symbol, wgsl, glsl, traits, cost, operations) \
  {Op::id, #id, signature, kinds, symbol, wgsl, glsl, traits, CostClass::cost, operations},
#include "ir/ops.def"  // NOLINT(readability-duplicate-include): the table, a second time.
#undef MATIZ_OP
};

constexpr std::span<const OpInfo> allOps() {
  return kOps;
}
constexpr const OpInfo& info(Op op) {
  return kOps[static_cast<size_t>(op)];
}

/// Whether `op` has any of `traits`.
inline bool has(Op op, Traits traits) {
  return (info(op).traits & traits) != 0;
}

/// Whether component i of the result depends on component i of each operand and on no other.
bool isComponentwise(Op op);

}  // namespace matiz::ir
