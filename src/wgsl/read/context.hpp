#pragma once

#include <array>
#include <map>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "ir/builder.hpp"
#include "ir/member_finder.hpp"
#include "wgsl/read/syntax.hpp"
#include "wgsl/read/type_facts.hpp"

namespace matiz::wgsl::reading {

using ir::AddressSpace;
using ir::BlockId;
using ir::Op;
using ir::ScalarKind;
using ir::TypeId;
using ir::TypeKind;
using ir::ValueId;

/// When an expression's value is known.
enum class Phase : uint8_t { Constant, Override, Runtime };

/// What an expression gives.
struct Operand {
  TypeId type = ir::kVoid;  ///< For a reference, of what it refers to.
  ValueId value;            ///< For a reference, the pointer.
  /// The Op::Constant that a constant expression comes to. `value` may keep the user's names.
  ValueId known;
  Range range;
  Phase phase = Phase::Runtime;
  bool isReference = false;
  bool isComponent = false;  ///< A reference into a vector, which has no address.
  ir::Swizzle component;     ///< For a reference such as `v.zx`, whose pointer is that of `v`.
  /// The `const` of abstract type that it is, which gets a Let once a use gives it a type.
  const Declaration* abstractConstant = nullptr;
};

/// What a declaration came to.
struct Symbol {
  Operand operand;  ///< For a struct or an alias, just the type.
  /// For an entry point's parameter: its Input, or one for each member.
  std::vector<ir::GlobalId> inputs;
  /// For one that is a built-in value which Matiz lacks: its name. It may stand unused.
  std::string_view lackedBuiltin;

  // For a `const` of abstract type: where its Lets go, and those that it has, by scalar kind.
  BlockId block;
  uint32_t position = 0;
  std::array<ValueId, ir::kScalarKindCount> lets;

  ir::FunctionId function;
  uint32_t callDepth = 0;
  bool isEntryPoint = false;
  bool mustBeUsed = false;
};

/// What a host sets an override by: its `@id`, or else its name.
std::string overrideKey(const ir::Instruction& override);

/// What the parts of the reader share while they turn one file's tree into IR.
struct Context {
  Context(ir::Module& target, const SyntaxTree& syntax);

  ir::Builder at(Range range) const { return {module, block, Span::of(range)}; }
  Symbol& symbolOf(const Declaration& declaration) { return symbols[declaration.index]; }
  std::string nameOf(TypeId type) const;
  const ir::Scalars& scalarsOf(const Operand& constant) const {
    return module.asConstant(constant.known)->scalars;
  }

  template <class... Args>
  Error error(Range range, fmt::format_string<Args...> format, Args&&... args) const {
    return module.sources.error(Span::of(range), fmt::format(format, std::forward<Args>(args)...));
  }
  /// An error about two things that cannot both be.
  Error conflict(Range range, std::string message, Range other) const;
  /// For an identifier that nothing declares. `predeclared` are the names that would fit there.
  Error unknown(const Expression& identifier, std::string_view what,
                std::vector<std::string_view> predeclared = {}) const;

  ir::Module& module;
  const SyntaxTree& tree;
  FactTable facts;
  ir::MemberFinder members;
  std::vector<Symbol> symbols;
  std::unordered_map<TypeId, const Declaration*> structs;
  /// What modf, frexp and atomicCompareExchangeWeak give, by function and argument type.
  std::map<std::pair<std::string_view, TypeId>, TypeId> resultStructs;
  std::unordered_map<uint64_t, ValueId> conversions;  ///< Of abstract constants.
  /// By `overrideKey`, with those of earlier files.
  std::unordered_map<std::string, ValueId> overrides;
  /// For a private variable that is computed from overrides: what stores its first value. Outside
  /// functions WGSL cannot name a vector made from overrides, and naga can compute little.
  std::map<ir::GlobalId, BlockId> initializers;

  BlockId block;                           ///< Where instructions go.
  Symbol* function = nullptr;              ///< The one being read.
  std::vector<const Declaration*> locals;  ///< Of that function, so far.
  /// In an operand that a constant `&&` or `||` skips, and that therefore cannot fail.
  bool isSkipped = false;
  bool hasExternalTextures = false;
};

/// Gives a variable another value for as long as it lives.
template <class T>
class Scoped {
 public:
  Scoped(T& variable, T value) : variable_(variable), saved_(std::exchange(variable, value)) {}
  Scoped(const Scoped&) = delete;
  Scoped& operator=(const Scoped&) = delete;
  ~Scoped() { variable_ = saved_; }

 private:
  T& variable_;
  T saved_;
};

}  // namespace matiz::wgsl::reading
