#include "wgsl/read/statements.hpp"

#include <algorithm>

#include "wgsl/read/calls.hpp"
#include "wgsl/read/continuing.hpp"
#include "wgsl/read/declarations.hpp"
#include "wgsl/read/expressions.hpp"
#include "wgsl/read/overloads.hpp"
#include "wgsl/spelling.hpp"

namespace matiz::wgsl::reading {
namespace {

/// A set of the ways in which control can leave a statement.
using Behaviours = uint8_t;
constexpr Behaviours kNext = 1 << 0;
constexpr Behaviours kBreak = 1 << 1;
constexpr Behaviours kContinue = 1 << 2;
constexpr Behaviours kReturn = 1 << 3;

class StatementReader {
 public:
  explicit StatementReader(Context& context) : context_(context), module_(context.module) {}

  /// What cannot be reached is checked like the rest, in a block that nothing holds.
  Behaviours statements(List<Statement> list) {
    const Scoped restore(context_.block, context_.block);
    Behaviours all = kNext;
    for (const Statement* next : list) {
      const Behaviours own = statement(*next);
      if ((all & kNext) != 0) all = (all & ~kNext) | own;
      if ((own & kNext) == 0 && next != list.back()) context_.block = module_.blocks.add({});
    }
    return all;
  }

 private:
  Behaviours statementsIn(BlockId block, List<Statement> list) {
    const Scoped inside(context_.block, block);
    return statements(list);
  }

  Behaviours statementIn(BlockId block, const Statement* one) {
    return one != nullptr ? statementsIn(block, {&one, 1}) : kNext;
  }

  Behaviours statement(const Statement& statement) {
    using Kind = Statement::Kind;
    switch (statement.kind) {
      case Kind::Declaration:
        declare(context_, *statement.declaration);
        context_.locals.push_back(statement.declaration);
        return kNext;
      case Kind::Assign:
      case Kind::CompoundAssign:
      case Kind::Increment: assign(statement); return kNext;
      case Kind::Call: readCall(context_, *statement.value, Use::Statement); return kNext;
      case Kind::Discard: context_.at(statement.range).jump(Op::Discard); return kNext;
      case Kind::If: return branch(statement);
      case Kind::Switch: return switchOn(statement);
      case Kind::For:
      case Kind::Loop: return loop(statement);
      case Kind::Break: return jump(statement, Op::Break, kBreak);
      case Kind::Continue: return jump(statement, Op::Continue, kContinue);
      case Kind::Return: return jump(statement, Op::Return, kReturn);
      default: return statements(statement.body);
    }
  }

  Error notAssignable(const Expression& target) const {
    const Expression* root = &target;
    while (root->kind == Expression::Kind::Member || root->kind == Expression::Kind::Index) {
      root = root->left;
    }
    const bool isNamed = root->kind == Expression::Kind::Identifier;
    if (isNamed && root->declaration()->kind != Declaration::Kind::Var) {
      const TypeId type = context_.symbolOf(*root->declaration()).operand.type;
      if (module_[type].kind != TypeKind::Pointer) {
        return context_.error(target.range, "cannot assign to '{}': only a 'var' can change",
                              root->name->text);
      }
      if (root == &target) {
        return context_.error(target.range, "cannot assign to a pointer; did you mean '*{}'?",
                              root->name->text);
      }
    }
    return context_.error(target.range, "only a variable can be assigned to");
  }

  Operand writable(const Expression& expression) {
    const Operand target = readExpression(context_, expression);
    if (!target.isReference) throw notAssignable(expression);
    if (const ir::Type& pointer = module_.typeOf(target.value);
        pointer.access == ir::Access::Read) {
      throw context_.error(target.range, "cannot assign to {} memory{}", spaceName(pointer.space),
                           pointer.space == AddressSpace::Storage ? " that is not read_write" : "");
    }
    if (const TypeFacts& facts = context_.facts[target.type]; !facts.isConstructible()) {
      throw context_.error(target.range, "cannot assign to '{}'{}", context_.nameOf(target.type),
                           facts.hasAtomic ? "; use atomicStore(&x, value)" : "");
    }
    for (uint32_t i = 0, seen = 0; i < target.component.size(); ++i) {
      if (((seen >> target.component[i]) & 1) != 0)
        throw context_.error(target.range, "cannot assign to one component twice");
      seen |= 1U << target.component[i];
    }
    return target;
  }

  void assign(const Statement& statement) {
    if (statement.target == nullptr) {
      readValue(context_, *statement.value);
      return;
    }
    const Range range = statement.range;
    const Operand target = writable(*statement.target);
    Operand value;
    if (statement.kind == Statement::Kind::Assign) {
      value = readValue(context_, *statement.value);
    } else {
      const bool isIncrement = statement.kind == Statement::Kind::Increment;
      if (isIncrement && target.type != ir::kInt && target.type != ir::kUint) {
        throw context_.error(range, "'++' and '--' take an integer, not '{}'",
                             context_.nameOf(target.type));
      }
      const Operand old = load(context_, target);
      const Operand amount = isIncrement ? numberOperand(context_, target.type, 1, range)
                                         : readValue(context_, *statement.value);
      value = applyOperator(context_, statement.op, old, amount, range);
    }
    value = convert(context_, value, target.type, "the value assigned");
    context_.at(range).store(target.value, value.value, target.component);
  }

  ValueId condition(const Expression& expression) {
    return convert(context_, readValue(context_, expression), ir::kBool, "a condition").value;
  }

  Behaviours branch(const Statement& statement) {
    const ValueId id = context_.at(statement.range).branch(condition(*statement.value));
    const Behaviours taken = statementsIn(module_[id].blocks[ir::kThen], statement.body);
    return taken | statementIn(module_[id].blocks[ir::kElse], statement.next);
  }

  Behaviours switchOn(const Statement& statement) {
    Operand selector = readValue(context_, *statement.value);
    std::vector<Operand> labels;
    for (const Statement* clause : statement.body) {
      for (const Expression* label : clause->labels) {
        labels.push_back(readConstant(context_, *label, "a case"));
        if (labels.back().type == ir::kUint)
          selector = materialize(context_, selector, ScalarKind::Uint);
      }
    }
    selector = concretize(context_, selector);
    if (selector.type != ir::kInt && selector.type != ir::kUint) {
      throw context_.error(selector.range, "'switch' takes an integer, not '{}'",
                           context_.nameOf(selector.type));
    }
    if (std::ranges::count(statement.body, true, &Statement::isDefault) != 1) {
      throw context_.error(statement.range, "a 'switch' needs exactly one 'default'");
    }
    const std::vector<ValueId> values = distinctLabels(labels, selector.type);

    const ir::Builder builder = context_.at(statement.range);
    const ValueId id = builder.switchOn(selector.value);
    const Scoped allowed(allowed_, static_cast<Behaviours>(allowed_ | kBreak));
    Behaviours all = 0;
    auto next = values.begin();
    for (const Statement* clause : statement.body) {
      const auto first = std::exchange(next, next + std::ssize(clause->labels));
      all |=
          statementsIn(builder.addCase(id, {first, next}, clause->isDefault).block(), clause->body);
    }
    return (all & kBreak) != 0 ? (all & ~kBreak) | kNext : all;
  }

  std::vector<ValueId> distinctLabels(std::span<const Operand> labels, TypeId type) {
    std::vector<ValueId> values;
    std::unordered_map<ValueId, Range> seen;
    for (const Operand& label : labels) {
      values.push_back(convert(context_, label, type, "a case").known);
      if (const auto [earlier, isNew] = seen.emplace(values.back(), label.range); !isNew) {
        throw context_.conflict(label.range, "this case comes twice", earlier->second);
      }
    }
    return values;
  }

  Behaviours loop(const Statement& statement) {
    const ValueId id = context_.at(statement.range).loop();
    const std::vector<BlockId>& blocks = module_[id].blocks;
    statementIn(blocks[ir::kSetup], statement.initializer);
    if (statement.value != nullptr) {
      const Scoped test(context_.block, blocks[ir::kTest]);
      context_.at(statement.value->range).jump(Op::Yield, condition(*statement.value));
    }
    Behaviours all = statement.value != nullptr ? kBreak : 0;
    {
      const Scoped allowed(allowed_, static_cast<Behaviours>(allowed_ | kBreak | kContinue));
      all |= statementsIn(blocks[ir::kBody], statement.body);
    }
    if (statement.kind == Statement::Kind::For) {
      statementIn(blocks[ir::kStep], statement.next);
    } else if (statement.next != nullptr) {
      all |= continuing(*statement.next, id, (all & (kNext | kContinue)) != 0);
    }
    if ((all & (kBreak | kReturn)) == 0) {
      throw context_.error(statement.range, "this loop never ends: it has no 'break' or 'return'");
    }
    return (all & kReturn) | ((all & kBreak) != 0 ? kNext : 0);
  }

  Behaviours continuing(const Statement& statement, ValueId loop, bool isReached) {
    const Scoped allowed(allowed_, Behaviours{0});
    const Scoped step(context_.block,
                      isReached ? module_[loop].blocks[ir::kStep] : module_.blocks.add({}));
    statements(statement.body);
    if (statement.value != nullptr) {
      const ir::Builder builder = context_.at(statement.value->range);
      const ValueId leaves = condition(*statement.value);
      const bool isNegation = module_[leaves].op == Op::Not;
      builder.jump(Op::Yield,
                   isNegation ? module_[leaves].operands[0] : builder.op(Op::Not, {leaves}));
    }
    if (!isReached) return 0;
    carryIntoStep(context_, loop);
    return statement.value != nullptr ? kBreak : 0;
  }

  Behaviours jump(const Statement& statement, Op op, Behaviours behaviour) {
    if ((allowed_ & behaviour) == 0) {
      const std::string_view word =
          op == Op::Return ? "return" : module_.sources.text(statement.range);
      if ((allowed_ & kReturn) == 0) {
        throw context_.error(statement.range, "'{}' cannot leave 'continuing'{}", word,
                             op == Op::Break ? "; end it with 'break if'" : "");
      }
      throw context_.error(statement.range, "'{}' belongs in a loop{}", word,
                           op == Op::Break ? " or a switch" : "");
    }
    context_.at(statement.range).jump(op, op == Op::Return ? result(statement) : ValueId{});
    return behaviour;
  }

  ValueId result(const Statement& statement) {
    const ir::Function& function = module_[context_.function->function];
    if (statement.value == nullptr && function.result == ir::kVoid) return {};
    if (statement.value == nullptr) {
      throw context_.error(statement.range, "'{}' must return '{}'", function.name,
                           context_.nameOf(function.result));
    }
    if (function.result == ir::kVoid) {
      throw context_.error(statement.value->range, "'{}' declares no result; add '-> type'",
                           function.name);
    }
    return convert(context_, readValue(context_, *statement.value), function.result, "the result")
        .value;
  }

  Context& context_;
  ir::Module& module_;
  Behaviours allowed_ = kReturn;  ///< The jumps that have somewhere to go.
};

}  // namespace

bool readBody(Context& context, List<Statement> body) {
  return (StatementReader(context).statements(body) & kNext) != 0;
}

}  // namespace matiz::wgsl::reading
