#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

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

  /// The symbols of all open scopes, outermost first.
  std::span<Symbol* const> visible() const { return visible_; }

 private:
  static constexpr size_t kUnbound = SIZE_MAX;

  size_t positionOf(std::string_view name) const;

  std::deque<Symbol> symbols_;
  std::vector<Symbol*> visible_;
  /// For each of `visible_`, the position of the symbol that it hides.
  std::vector<size_t> hidden_;
  std::vector<size_t> starts_{0};
  std::unordered_map<std::string_view, size_t> positions_;
};

}  // namespace matiz::glsl
