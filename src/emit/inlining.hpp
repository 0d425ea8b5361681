#pragma once

#include <cstdint>
#include <vector>

#include "emit/position.hpp"
#include "ir/module.hpp"

namespace matiz::emit {

enum class Placement : uint8_t {
  Dropped,    ///< Nothing needs it.
  Inline,     ///< Written inside each expression that uses it.
  Statement,  ///< Written where it stands; its users refer to it by name.
};

/// How an If is written.
enum class Choice : uint8_t {
  Branch,  ///< As a statement.
  And,     ///< `condition && then`
  Or,      ///< `condition || else`
  Select,  ///< As one expression, in the way that Selection says.
};

/// How a language picks one of two values by one bool.
enum class Selection : uint8_t {
  Eager,  ///< It computes both, so only an If with cheap and safe arms becomes an expression.
  Lazy,   ///< It has `?:`, which also stands for Op::Select, as `&&` and `||` do for And and Or.
};

/// Decides which values are written inside their users. A value moves there only within its block
/// and past no conflicting access, so the order in which a target evaluates operands never
/// matters. No expression grows deep, so a writer may recurse over what is Inline.
class Inlining {
 public:
  struct Decision {
    Placement placement = Placement::Dropped;
    Choice choice = Choice::Branch;
    uint8_t uses = 0;  ///< How often it is written or named: 0, 1, or 2 for more.
    /// For a Variable: whether it is stored to, or its address is handed on.
    bool isMutated = false;
    bool isIndex = false;  ///< For a Variable: whether its value is used as an index, as it is.
    Position position = 0;
    Position lastUse = 0;  ///< Of the last statement that uses it, or else declares it.
  };

  explicit Inlining(const ir::Module& module, Selection selection = Selection::Eager);

  /// Constants and parameters, which are in no block, only have their uses counted.
  const Decision& operator[](ir::ValueId id) const { return decisions_[id.index]; }
  bool isInline(ir::ValueId id) const { return (*this)[id].placement == Placement::Inline; }
  std::vector<ir::ValueId> statementsOf(ir::BlockId block) const;
  /// What one of the module's entry points reaches, callees first.
  const std::vector<ir::FunctionId>& functionsOf(const ir::EntryPoint& entry) const {
    return functions_[&entry - module_.entryPoints.data()];
  }
  /// The same over all of them.
  const std::vector<ir::FunctionId>& functions() const { return allFunctions_; }

 private:
  const ir::Module& module_;
  std::vector<Decision> decisions_;
  std::vector<std::vector<ir::FunctionId>> functions_;
  std::vector<ir::FunctionId> allFunctions_;
};

}  // namespace matiz::emit
