#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/hash_map.hpp"
#include "base/small_vector.hpp"
#include "ir/module.hpp"

namespace matiz::glsl {

struct Signature;

/// What a name stands for. A default precision is a symbol too, named by its type's keyword.
/// An Interface is the instance of an `in` or `out` block, whose members are named
/// `instance.member`.
struct Symbol {
  enum class Kind : uint8_t { Variable, Struct, Function, Block, Interface, DefaultPrecision };

  Kind kind = Kind::Variable;
  std::string_view name;
  Span span;
  ir::TypeId type;
  /// A pointer if `isPlace`. None for what holds only samplers.
  ir::ValueId value;
  bool isPlace = false;
  bool isConstant = false;
  /// Completes "it is ..."; empty for a variable that may be assigned.
  std::string_view whyReadOnly;
  /// Where its samplers or blocks start in Linkage::resources.
  std::optional<uint32_t> firstResource;
  /// For a member of a block with no instance name. `type` and `value` are then the block's.
  std::optional<uint32_t> blockMember;
  /// A Shadertoy channel, whose first use says what kind of sampler it is.
  bool isOpenChannel = false;
  bool isWritten = false;
  uint32_t uses = 0;
  ir::Precision precision = ir::Precision::None;
  std::vector<Signature*> overloads;
};

/// Nested scopes. A symbol outlives its scope, so pointers to it stay valid.
class Scopes {
 public:
  void push() { starts_.push_back(visible_.size()); }
  void pop();

  /// Hides any other symbol of that name until the current scope ends.
  Symbol& add(Symbol symbol);
  Symbol* find(std::string_view name) const;
  Symbol* findInCurrent(std::string_view name) const;

  /// False while no struct has been declared, which spares most names a search.
  bool mayHaveStructs() const { return mayHaveStructs_; }

  /// The symbols of all open scopes, outermost first.
  std::span<Symbol* const> visible() const { return visible_; }

 private:
  /// What a name stands for now, and its place in `visible_`.
  struct Binding {
    Symbol* symbol;
    size_t position;
  };

  Arena<Symbol> symbols_;
  SmallVector<Symbol*, 64> visible_;
  /// For each of `visible_`, what it hides.
  SmallVector<Binding, 64> hidden_;
  SmallVector<size_t, 16> starts_{0};
  HashMap<std::string_view, Binding> bindings_;
  bool mayHaveStructs_ = false;
};

}  // namespace matiz::glsl
