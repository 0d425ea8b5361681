#include "emit/statement_writer.hpp"

#include <algorithm>

#include "emit/text_limit.hpp"
#include "ir/walk.hpp"

namespace matiz::emit {

using namespace ir;

void StatementWriter::statements(Statements list) {
  for (size_t i = 0; i < list.size(); ++i) {
    if (i + 1 < list.size() && takesResult(list[i], list[i + 1])) {
      branch(list[i], destination(list[i + 1], module_[list[i]].type));
      ++i;
    } else {
      statement(list[i]);
    }
  }
}

bool StatementWriter::isBranchWithResult(ValueId id) const {
  return module_[id].op == Op::If && module_[id].type != kVoid &&
         inlining_[id].choice == Choice::Branch;
}

/// Whether `user` does nothing with the result of `branch` that each arm could not do itself.
bool StatementWriter::takesResult(ValueId branch, ValueId user) const {
  const Instruction& instruction = module_[user];
  if (!isBranchWithResult(branch) || inlining_[branch].uses != 1 || instruction.operands.empty() ||
      instruction.operands.back() != branch) {
    return false;
  }
  switch (instruction.op) {
    case Op::Let:
    case Op::Variable:
    case Op::Return: return true;
    case Op::Yield: return !yieldTo_.empty();
    case Op::Store: return !inlining_.isInline(instruction.operands[0]);
    default: return false;
  }
}

/// The start of a statement that hands a value to `user`. Declares what that takes.
std::string StatementWriter::destination(ValueId user, TypeId type) {
  const Instruction& instruction = module_[user];
  if (instruction.op == Op::Return) return "return ";
  if (instruction.op == Op::Yield) return yieldTo_;
  if (instruction.op == Op::Store) {
    const size_t start = text_.size();
    target(instruction);
    const std::string place = text_.substr(start);
    text_.resize(start);
    return place + " = ";
  }
  indent();
  declareUnset(user, type);
  text_ += ";\n";
  return symbols_[user] + " = ";
}

void StatementWriter::statement(ValueId id) {
  const Instruction& instruction = module_[id];
  checkTextSize(text_, module_, instruction.span);
  if (isBranchWithResult(id)) return branch(id, destination(id, instruction.type));
  if (instruction.op == Op::If && instruction.type == kVoid) return branch(id, {});
  if (instruction.op == Op::Switch) return switchStatement(id);
  if (instruction.op == Op::Loop) return loop(id);
  indent();
  simpleStatement(id);
  text_ += ";\n";
}

void StatementWriter::simpleStatement(ValueId id) {
  const Instruction& instruction = module_[id];
  switch (instruction.op) {
    case Op::Store: return store(instruction);
    case Op::Break: text_ += "break"; return;
    case Op::Continue: text_ += "continue"; return;
    case Op::Discard: text_ += "discard"; return;
    case Op::Yield: text_ += yieldTo_; return expressions_.value(instruction.operands[0]);
    case Op::Return:
      text_ += instruction.operands.empty() ? "return" : "return ";
      if (!instruction.operands.empty()) expressions_.value(instruction.operands[0]);
      return;
    default: return expressions_.definition(id);
  }
}

void StatementWriter::target(const Instruction& store) {
  if (store.swizzle().empty()) return expressions_.value(store.operands[0]);
  expressions_.operand(store.operands[0], Precedence::Primary);
  text_ += '.';
  text_ += store.swizzle().letters();
}

void StatementWriter::store(const Instruction& instruction) {
  const size_t start = text_.size();
  target(instruction);
  const ValueId value = instruction.operands[1];
  if (!updatesInPlace(value, start)) {
    text_ += " = ";
    return expressions_.value(value);
  }
  const Op op = module_[value].op;
  const ValueId amount = module_[value].operands[1];
  // In `*p++`, the increment would bind first.
  if ((op == Op::Add || op == Op::Subtract) && isOne(amount) && text_[start] != '*') {
    text_ += op == Op::Add ? "++" : "--";
    return;
  }
  text_ += ' ';
  text_ += info(op).symbol;
  text_ += "= ";
  expressions_.mixesShapes(op) ? expressions_.narrowed(amount) : expressions_.value(amount);
}

/// Whether `value` is an operator whose left operand reads as the text from `start` on.
bool StatementWriter::updatesInPlace(ValueId value, size_t start) {
  const Instruction& operation = module_[value];
  const Precedence precedence = precedenceOf(operation.op);
  if (!inlining_.isInline(value) || precedence >= Precedence::Unary ||
      precedence == Precedence::Comparison || operation.type == kBool) {
    return false;
  }
  const Op left = module_[operation.operands[0]].op;
  if (left != Op::Load && left != Op::Swizzle && left != Op::Index && left != Op::Member) {
    return false;
  }
  const size_t end = text_.size();
  expressions_.value(operation.operands[0]);
  const bool isSame = text_.compare(start, end - start, text_, end) == 0;
  text_.resize(end);
  return isSame;
}

void StatementWriter::branch(ValueId id, std::string yieldTo) {
  std::swap(yieldTo_, yieldTo);
  const uint32_t nesting = nesting_;
  indent();
  for (;;) {
    const Instruction& instruction = module_[id];
    ++nesting_;
    text_ += "if ";
    condition(instruction.operands[0]);
    block(id, inlining_.statementsOf(instruction.blocks[kThen]));
    const std::vector<ValueId> rest = inlining_.statementsOf(instruction.blocks[kElse]);
    if (rest.empty()) break;
    text_ += " else";
    const bool isChain =
        rest.size() == 1
            ? module_[rest[0]].op == Op::If && module_[rest[0]].type == kVoid
            : rest.size() == 2 && module_[rest[1]].op == Op::Yield && takesResult(rest[0], rest[1]);
    if (!isChain) {
      block(id, rest);
      break;
    }
    text_ += ' ';
    id = rest[0];
  }
  text_ += '\n';
  nesting_ = nesting;
  std::swap(yieldTo_, yieldTo);
}

ValueId StatementWriter::leadUpToYield(BlockId id) {
  std::vector<ValueId> list = inlining_.statementsOf(id);
  const ValueId yielded = module_.yieldOf(id);
  if (yielded) list.pop_back();
  statements(list);
  return yielded;
}

void StatementWriter::block(ValueId owner, Statements list) {
  open(owner);
  statements(list);
  close();
}

void StatementWriter::open(ValueId owner) {
  text_ += " {\n";
  ++nesting_;
  ++indentation_;
  namer_.openScope(owner ? inlining_[owner].position : 0);
}

void StatementWriter::close() {
  namer_.closeScope();
  --nesting_;
  --indentation_;
  indent();
  text_ += '}';
}

bool StatementWriter::alwaysReturns(BlockId block) const {
  if (module_[block].instructions.empty()) return false;
  const Instruction& last = module_[module_[block].instructions.back()];
  if (last.op == Op::Switch) {
    return std::ranges::all_of(last.blocks, [&](BlockId arm) {
      bool breaks = false;
      walk(module_, arm, [&](ValueId id) { breaks = breaks || module_[id].op == Op::Break; });
      return !breaks && alwaysReturns(arm);
    });
  }
  return last.op == Op::Return || (last.op == Op::If && alwaysReturns(last.blocks[kThen]) &&
                                   alwaysReturns(last.blocks[kElse]));
}

bool StatementWriter::isOne(ValueId id) const {
  const Constant* known = module_.asConstant(id);
  return known != nullptr && (known->type == kInt || known->type == kUint) &&
         known->scalars[0].bits == 1;
}

const std::string& StatementWriter::declare(ValueId id) {
  const std::string& name = module_[id].name;
  symbols_.setName(
      id, namer_.claim(name.empty() ? "tmp" : std::string_view(name), inlining_[id].lastUse));
  return symbols_[id];
}

void StatementWriter::line(std::string_view content) {
  indent();
  text_ += content;
  text_ += '\n';
}

}  // namespace matiz::emit
