#include "glsl/write/functions.hpp"

#include <algorithm>

#include "emit/loop_shape.hpp"
#include "emit/statement_writer.hpp"
#include "glsl/write/expressions.hpp"

namespace matiz::glsl::writing {
namespace {

using namespace ir;

/// Whether a Continue in `block` belongs to the loop around it.
bool continues(const Module& module, BlockId block) {
  return std::ranges::any_of(module[block].instructions, [&](ValueId id) {
    const Instruction& instruction = module[id];
    if (instruction.op == Op::Loop) return false;
    return instruction.op == Op::Continue ||
           std::ranges::any_of(instruction.blocks,
                               [&](BlockId arm) { return continues(module, arm); });
  });
}

class FunctionWriter final : public emit::StatementWriter {
 public:
  FunctionWriter(const Plan& plan, Symbols& symbols, ExpressionWriter& expressions, FunctionId id,
                 std::string& text)
      : StatementWriter(plan.module, plan.inlining, symbols, expressions, symbols.localNamer(id),
                        text),
        qualifiers_(plan.qualifiers),
        expressions_(expressions),
        id_(id),
        function_(plan.module[id]) {}

  void write(PointerUses& pointerUses) {
    std::vector<ValueId> body = inlining_.statementsOf(function_.body);
    text_ += precisionPrefix(module_, function_.result, function_.precision);
    text_.append(symbols_[function_.result]).append(" ").append(symbols_[id_]).push_back('(');
    for (const ValueId id : function_.parameters) {
      if (id != function_.parameters[0]) text_ += ", ";
      parameter(id, pointerUses, body);
    }
    text_ += ')';
    open({});
    const bool hasResult = function_.result != kVoid;
    if (!hasResult && !body.empty() && module_[body.back()].op == Op::Return) body.pop_back();
    statements(body);
    if (hasResult && !alwaysReturns(function_.body)) {
      indent();
      text_ += "return ";
      expressions_.constant(function_.result,
                            std::vector<Scalar>(module_.types.scalarCount(function_.result)));
      text_ += ";\n";
    }
    close();
    text_ += '\n';
  }

 private:
  /// GLSL can assign to a parameter, so one that is only copied to a variable becomes it.
  void parameter(ValueId id, PointerUses& pointerUses, std::vector<ValueId>& body) {
    if (module_.typeOf(id).kind == TypeKind::Pointer) {
      const Direction direction = pointerUses.direction(id_, id);
      if (direction != Direction::In) text_ += direction == Direction::Out ? "out " : "inout ";
    }
    const auto copy = std::ranges::find_if(body, [&](ValueId statement) {
      const Instruction& variable = module_[statement];
      return variable.op == Op::Variable && !variable.operands.empty() &&
             variable.operands[0] == id && variable.name == module_[id].name;
    });
    if (copy != body.end() && inlining_[id].uses == 1) {
      id = *copy;
      body.erase(copy);
    }
    declaration(id);
  }

  void declaration(ValueId id) { declareUnset(id, module_.valueTypeOf(id)); }

  void declareUnset(ValueId id, TypeId type) override {
    expressions_.declarator(type, qualifiers_.precision(id), declare(id));
  }

  void simpleStatement(ValueId id) override {
    const Instruction& instruction = module_[id];
    if (instruction.op == Op::Variable) {
      declaration(id);
      if (instruction.operands.empty()) return;
      text_ += " = ";
      return expressions_.value(instruction.operands[0]);
    }
    if (instruction.op == Op::Let || inlining_[id].uses != 0) {
      if (qualifiers_.isConstant(id)) text_ += "const ";
      declaration(id);
      text_ += " = ";
    }
    StatementWriter::simpleStatement(id);
  }

  void condition(ValueId id) override {
    text_ += '(';
    expressions_.value(id);
    text_ += ')';
  }

  void switchStatement(ValueId owner) override {
    indent();
    text_ += "switch ";
    condition(module_[owner].operands[0]);
    open(owner);
    for (const BlockId id : module_[owner].blocks) switchCase(owner, id);
    close();
    text_ += '\n';
  }

  void switchCase(ValueId owner, BlockId id) {
    const Block& arm = module_[id];
    for (const ValueId label : arm.labels) {
      indent();
      text_ += "case ";
      expressions_.value(label);
      text_ += label == arm.labels.back() && !arm.isDefault ? ":" : ":\n";
    }
    if (arm.isDefault) {
      indent();
      text_ += "default:";
    }
    open(owner);
    statements(inlining_.statementsOf(id));
    if (arm.instructions.empty() || !has(module_[arm.instructions.back()].op, kTerminator)) {
      line("break;");
    }
    close();
    text_ += '\n';
  }

  void loop(ValueId id) override {
    const std::vector<BlockId>& blocks = module_[id].blocks;
    const emit::LoopShape shape = emit::shapeOf(module_, inlining_, id, true);
    statements(shape.before);
    namer_.openScope(inlining_[id].position);
    indent();
    if (!shape.hasLongStep) {
      header(shape);
      open(id);
      if (shape.hasLongTest) breakUnless(blocks[kTest]);
      statements(inlining_.statementsOf(blocks[kBody]));
      close();
    } else if (isDoWhile(blocks)) {
      text_ += "do";
      block(id, inlining_.statementsOf(blocks[kBody]));
      text_ += " while ";
      condition(module_.yieldOf(blocks[kStep]));
      text_ += ';';
    } else {
      continues(module_, blocks[kBody]) ? loopWithStepFirst(id) : loopWithStepLast(id);
    }
    text_ += '\n';
    namer_.closeScope();
  }

  bool isDoWhile(const std::vector<BlockId>& blocks) const {
    return module_.yieldOf(blocks[kStep]) && inlining_.statementsOf(blocks[kTest]).empty() &&
           inlining_.statementsOf(blocks[kStep]).size() == 1;
  }

  void header(const emit::LoopShape& shape) {
    if (!shape.initializer && shape.updates.empty()) {
      text_ += shape.condition ? "while " : "while (true)";
      if (shape.condition) condition(shape.condition);
      return;
    }
    text_ += "for (";
    if (shape.initializer) simpleStatement(shape.initializer);
    text_ += shape.condition ? "; " : ";";
    if (shape.condition) expressions_.value(shape.condition);
    text_ += ';';
    for (const ValueId update : shape.updates) {
      text_ += update == shape.updates[0] ? " " : ", ";
      simpleStatement(update);
    }
    text_ += ')';
  }

  void loopWithStepLast(ValueId id) {
    const std::vector<BlockId>& blocks = module_[id].blocks;
    text_ += "while (true)";
    open(id);
    breakUnless(blocks[kTest]);
    statements(inlining_.statementsOf(blocks[kBody]));
    breakUnless(blocks[kStep]);
    close();
  }

  /// A `continue` would skip a step at the end, so each round but the first starts with it.
  void loopWithStepFirst(ValueId id) {
    const std::vector<BlockId>& blocks = module_[id].blocks;
    const std::string flag = namer_.claim("isRepeat");
    text_ += "for (bool " + flag + " = false;; " + flag + " = true)";
    open(id);
    indent();
    text_ += "if (" + flag + ")";
    open(id);
    breakUnless(blocks[kStep]);
    close();
    text_ += '\n';
    breakUnless(blocks[kTest]);
    statements(inlining_.statementsOf(blocks[kBody]));
    close();
  }

  void breakUnless(BlockId testOrStep) {
    const ValueId goesOn = leadUpToYield(testOrStep);
    if (!goesOn) return;
    indent();
    text_ += "if (";
    expressions_.negated(goesOn);
    text_ += ") break;\n";
  }

  const Qualifiers& qualifiers_;
  ExpressionWriter& expressions_;
  FunctionId id_;
  const Function& function_;
};

}  // namespace

void writeFunction(const Plan& plan, Symbols& symbols, PointerUses& pointerUses,
                   FunctionId function, std::string& text) {
  ExpressionWriter expressions(plan, symbols, text);
  FunctionWriter(plan, symbols, expressions, function, text).write(pointerUses);
}

}  // namespace matiz::glsl::writing
