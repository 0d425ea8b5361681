#pragma once

#include <deque>

#include "ir/type.hpp"

namespace matiz::wgsl::reading {

/// What WGSL's rules ask about a type. Sizes are wide, since nothing has bounded them yet.
struct TypeFacts {
  uint64_t size = 0;
  uint64_t align = 1;
  uint64_t scalars = 0;
  uint64_t members = 0;  ///< With those of the structs inside.
  uint32_t depth = 0;
  /// Of its scalars, where it is made of one kind: so not for a struct.
  std::optional<ir::ScalarKind> kind;
  bool isPlain = false;  ///< A number, an atomic, or made of them.
  bool hasBool = false;
  bool hasAtomic = false;
  bool isRuntimeSized = false;
  bool isOverrideSized = false;

  bool isConstructible() const {
    return isPlain && !hasAtomic && !isRuntimeSized && !isOverrideSized;
  }
  bool isAbstract() const {
    return kind == ir::ScalarKind::AbstractInt || kind == ir::ScalarKind::AbstractFloat;
  }
};

/// Works out each type's facts once.
class FactTable {
 public:
  explicit FactTable(const ir::Types& types) : types_(types) {}

  const TypeFacts& operator[](ir::TypeId id) {
    while (known_.size() <= id.index) {
      known_.push_back(factsOf(types_[{static_cast<uint32_t>(known_.size())}]));
    }
    return known_[id.index];
  }

 private:
  /// A type's parts have lower ids than it has, so theirs are known.
  TypeFacts factsOf(const ir::Type& type) const;
  TypeFacts factsOfStruct(const ir::Type& type) const;

  const ir::Types& types_;
  std::deque<TypeFacts> known_;
};

}  // namespace matiz::wgsl::reading
