#include "wgsl/functions.hpp"

#include <algorithm>
#include <span>

#include "base/error.hpp"
#include "emit/loop_shape.hpp"
#include "ir/walk.hpp"
#include "wgsl/expressions.hpp"
#include "wgsl/spelling.hpp"

namespace matiz::wgsl {
namespace {

using namespace ir;
using emit::Precedence;
using Statements = std::span<const ValueId>;

/// Tint counts both a statement and its block, and stops at 127.
constexpr uint32_t kMaxNesting = 126;

class FunctionWriter {
 public:
  FunctionWriter(const Module& module, const emit::Inlining& inlining, Symbols& symbols,
                 std::vector<bool>& isNamedConstant, FunctionId function, std::string& text)
      : module_(module),
        inlining_(inlining),
        symbols_(symbols),
        isNamedConstant_(isNamedConstant),
        id_(function),
        function_(module[function]),
        text_(text),
        expressions_(module, inlining, symbols, text),
        namer_(symbols.localNamer(function)) {
    for (const Entry& entry : symbols.entries()) {
      if (entry.point->function == function) entry_ = &entry;
    }
  }

  void write() {
    std::vector<ValueId> body = inlining_.statementsOf(function_.body);
    entry_ != nullptr ? openEntry() : openFunction(body);
    const bool hasResult =
        function_.result != kVoid || (entry_ != nullptr && !entry_->outputs.members.empty());
    if (!hasResult && !body.empty() && module_[body.back()].op == Op::Return) body.pop_back();
    statements(body);
    if (hasResult && !alwaysReturns(function_.body)) {
      indent();
      returnStatement({});
      text_ += ";\n";
    }
    close();
    text_ += '\n';
  }

 private:
  void openFunction(Statements body) {
    text_ += "fn " + symbols_[id_] + "(";
    for (const ValueId id : function_.parameters) {
      const Instruction& parameter = module_[id];
      // A parameter that is copied in order to be assigned leaves its name to the copy.
      const bool isCopied = std::ranges::any_of(body, [&](ValueId statement) {
        return module_[statement].op == Op::Variable && module_[statement].name == parameter.name;
      });
      symbols_.setName(
          id, namer_.claim(parameter.name + (isCopied ? "_in" : ""), inlining_[id].lastUse));
      if (id != function_.parameters[0]) text_ += ", ";
      text_ += symbols_[id] + ": " + symbols_[parameter.type];
    }
    text_ += ')';
    if (function_.result != kVoid) text_ += " -> " + symbols_[function_.result];
    open({});
  }

  void openEntry() {
    const StageStruct& inputs = entry_->inputs;
    const StageStruct& outputs = entry_->outputs;
    const std::string in = namer_.claim("in");
    out_ = namer_.claim("out");
    text_ += fmt::format("@{}", stageName(entry_->point->stage));
    if (entry_->point->stage == Stage::Compute) workgroupSize();
    text_ += "\nfn " + symbols_[id_] + "(";
    if (!inputs.members.empty()) text_ += in + ": " + inputs.name;
    text_ += ')';
    if (!outputs.members.empty()) text_ += " -> " + outputs.name;
    open({});
    if (!outputs.members.empty()) line("var " + out_ + ": " + outputs.name + ";");
    for (const auto& [name, global] : inputs.members) {
      const ValueId value = module_[global].value;
      if (symbols_.isEntryLocal(global)) {
        symbols_.setName(value, fmt::format("{}.{}", in, name));
      } else {
        line(fmt::format("{} = {}.{};", symbols_[value], in, name));
      }
    }
    for (const auto& [name, global] : outputs.members) {
      if (symbols_.isEntryLocal(global)) symbols_.setName(module_[global].value, out_ + "." + name);
    }
  }

  void workgroupSize() {
    std::vector<ValueId> sizes;
    for (const ValueId size : entry_->point->workgroupSize) {
      if (size) sizes.push_back(size);
    }
    while (sizes.size() > 1 && isOne(sizes.back())) sizes.pop_back();
    text_ += " @workgroup_size(";
    for (size_t i = 0; i < sizes.size(); ++i) {
      if (i != 0) text_ += ", ";
      // With no suffix, a literal suits an override of either kind beside it.
      const Constant* known = module_.asConstant(sizes[i]);
      text_ += known != nullptr ? std::to_string(known->scalars[0].asInt()) : symbols_[sizes[i]];
    }
    text_ += sizes.empty() ? "1)" : ")";
  }

  bool alwaysReturns(BlockId block) const {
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

  bool isOne(ValueId id) const {
    const Constant* known = module_.asConstant(id);
    return known != nullptr && (known->type == kInt || known->type == kUint) &&
           known->scalars[0].bits == 1;
  }

  bool isBranchWithResult(ValueId id) const {
    return module_[id].op == Op::If && module_[id].type != kVoid &&
           inlining_[id].choice == emit::Choice::Branch;
  }

  /// Whether `user` does nothing with the result of `branch` that each arm could not do itself.
  bool takesResult(ValueId branch, ValueId user) const {
    const Instruction& instruction = module_[user];
    if (!isBranchWithResult(branch) || inlining_[branch].uses != 1 ||
        instruction.operands.empty() || instruction.operands.back() != branch) {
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

  void statements(Statements list) {
    for (size_t i = 0; i < list.size(); ++i) {
      if (i + 1 < list.size() && takesResult(list[i], list[i + 1])) {
        branch(list[i], destination(list[i + 1], module_[list[i]].type));
        ++i;
      } else {
        statement(list[i]);
      }
    }
  }

  /// The start of a statement that hands a value to `user`. Declares what that takes.
  std::string destination(ValueId user, TypeId type) {
    const Instruction& instruction = module_[user];
    if (instruction.op == Op::Return) return "return ";
    if (instruction.op == Op::Yield) return yieldTo_;
    if (instruction.op == Op::Store) {
      const size_t start = text_.size();
      target(instruction);
      return cut(start) + " = ";
    }
    line("var " + declare(user) + ": " + symbols_[type] + ";");
    return symbols_[user] + " = ";
  }

  void statement(ValueId id) {
    const Instruction& instruction = module_[id];
    if (isBranchWithResult(id)) return branch(id, destination(id, instruction.type));
    if (instruction.op == Op::If && instruction.type == kVoid) return branch(id, {});
    if (instruction.op == Op::Switch) return switchStatement(id);
    if (instruction.op == Op::Loop) return loop(id);
    indent();
    simpleStatement(id);
    text_ += ";\n";
  }

  void simpleStatement(ValueId id) {
    const Instruction& instruction = module_[id];
    switch (instruction.op) {
      case Op::Variable: return variable(id);
      case Op::Let: return let(id);
      case Op::Store: return store(instruction);
      case Op::Return: return returnStatement(instruction.operands);
      case Op::Break: text_ += "break"; return;
      case Op::Continue: text_ += "continue"; return;
      case Op::Discard: text_ += "discard"; return;
      case Op::Yield: text_ += yieldTo_; return expressions_.value(instruction.operands[0]);
      default: break;
    }
    if (inlining_[id].uses != 0) {
      text_ += "let " + declare(id) + " = ";
    } else if (instruction.type != kVoid && instruction.op != Op::Call) {
      text_ += "_ = ";
    }
    expressions_.definition(id);
  }

  void variable(ValueId id) {
    const Instruction& instruction = module_[id];
    const TypeId type = module_[instruction.type].element;
    const bool hasInitial = !instruction.operands.empty();
    text_ += hasInitial && canBeLet(id) ? "let " : "var ";
    text_ += declare(id);
    if (hasInitial) {
      text_ += " = ";
      expressions_.value(instruction.operands[0]);
    } else if (loops_ != 0) {
      // naga zeroes a variable once, however often its declaration runs.
      text_ += " = ";
      expressions_.zero(type);
    } else {
      text_ += ": " + symbols_[type];
    }
  }

  bool canBeLet(ValueId variable) const {
    const ValueId initial = module_[variable].operands[0];
    // To index an array that is a value, a driver may copy it each time.
    if (inlining_[variable].isMutated || module_.typeOf(initial).kind == TypeKind::Array) {
      return false;
    }
    // naga sees through a `let`, and refuses an index out of range even where it is never reached.
    return !inlining_[variable].isIndex ||
           (module_[initial].op != Op::Load && !expressions_.isConstant(initial, isNamedConstant_));
  }

  void let(ValueId id) {
    const Instruction& instruction = module_[id];
    const bool isConstant = expressions_.isConstant(instruction.operands[0], isNamedConstant_);
    isNamedConstant_[id.index] = isConstant;
    text_ += isConstant ? "const " : "let ";
    text_ += declare(id);
    if (isConstant && (instruction.type == kFloat || instruction.type == kInt)) {
      text_ += ": " + symbols_[instruction.type];
    }
    text_ += " = ";
    expressions_.argument(instruction.operands[0]);
  }

  void target(const Instruction& store) {
    if (store.swizzle().empty()) return expressions_.value(store.operands[0]);
    expressions_.operand(store.operands[0], Precedence::Primary);
    text_ += "." + store.swizzle().letters();
  }

  void store(const Instruction& instruction) {
    const size_t start = text_.size();
    target(instruction);
    const ValueId value = instruction.operands[1];
    if (!updatesInPlace(value, start)) {
      text_ += " = ";
      return expressions_.value(value);
    }
    const Op op = module_[value].op;
    const ValueId amount = module_[value].operands[1];
    if ((op == Op::Add || op == Op::Subtract) && isOne(amount) && text_[start] != '*') {
      text_ += op == Op::Add ? "++" : "--";
      return;
    }
    text_ += fmt::format(" {}= ", info(op).symbol);
    if (!ExpressionWriter::mixesShapes(op)) return expressions_.value(amount);
    expressions_.narrowed(amount, Precedence::Primary, emit::Side::Right);
  }

  /// Whether `value` is an operator whose left operand reads as the text from `start` on.
  bool updatesInPlace(ValueId value, size_t start) {
    const Instruction& operation = module_[value];
    const Precedence precedence = emit::precedenceOf(operation.op);
    if (!inlining_.isInline(value) || precedence >= Precedence::Unary ||
        precedence == Precedence::Comparison) {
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

  void returnStatement(Statements value) {
    if (entry_ != nullptr && !entry_->outputs.members.empty()) {
      for (const auto& [name, global] : entry_->outputs.members) {
        if (symbols_.isEntryLocal(global) || symbols_[module_[global].value].empty()) continue;
        text_ += fmt::format("{}.{} = {};\n", out_, name, symbols_[module_[global].value]);
        indent();
      }
      text_ += "return " + out_;
      return;
    }
    text_ += function_.result == kVoid ? "return" : "return ";
    if (function_.result == kVoid) return;
    value.empty() ? expressions_.zero(function_.result) : expressions_.value(value[0]);
  }

  void branch(ValueId id, std::string yieldTo) {
    std::swap(yieldTo_, yieldTo);
    const uint32_t nesting = nesting_;
    indent();
    for (;;) {
      const Instruction& instruction = module_[id];
      ++nesting_;
      text_ += "if ";
      expressions_.value(instruction.operands[0]);
      block(id, inlining_.statementsOf(instruction.blocks[kThen]));
      const std::vector<ValueId> rest = inlining_.statementsOf(instruction.blocks[kElse]);
      if (rest.empty()) break;
      text_ += " else";
      const bool isChain = rest.size() == 1
                               ? module_[rest[0]].op == Op::If && module_[rest[0]].type == kVoid
                               : rest.size() == 2 && module_[rest[1]].op == Op::Yield &&
                                     takesResult(rest[0], rest[1]);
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

  void switchStatement(ValueId owner) {
    const Instruction& instruction = module_[owner];
    indent();
    text_ += "switch ";
    expressions_.value(instruction.operands[0]);
    open(owner);
    ++nesting_;
    for (const BlockId id : instruction.blocks) {
      const Block& arm = module_[id];
      indent();
      for (const ValueId label : arm.labels) {
        text_ += label == arm.labels[0] ? "case " : ", ";
        expressions_.value(label);
      }
      if (arm.isDefault) text_ += arm.labels.empty() ? "default" : ", default";
      text_ += ':';
      std::vector<ValueId> list = inlining_.statementsOf(id);
      if (!list.empty() && module_[list.back()].op == Op::Break) list.pop_back();
      block(owner, list);
      text_ += '\n';
    }
    --nesting_;
    close();
    text_ += '\n';
  }

  void loop(ValueId id) {
    const std::vector<BlockId>& blocks = module_[id].blocks;
    const emit::LoopShape shape = emit::shapeOf(module_, inlining_, id);
    statements(shape.before);
    namer_.openScope(inlining_[id].position);
    indent();
    loopHeader(shape);
    ++loops_;
    ++nesting_;
    open(id);
    if (shape.hasLongTest || shape.hasLongStep) {
      if (const ValueId condition = leadUpToYield(blocks[kTest])) {
        indent();
        text_ += "if ";
        expressions_.negated(condition);
        text_ += " { break; }\n";
      }
    }
    statements(inlining_.statementsOf(blocks[kBody]));
    if (shape.hasLongStep) continuing(id);
    close();
    text_ += '\n';
    --nesting_;
    --loops_;
    namer_.closeScope();
  }

  /// A missing condition is written as `true`, since WGSL refuses a loop with no way out.
  void loopHeader(const emit::LoopShape& shape) {
    if (shape.hasLongStep) {
      text_ += "loop";
      return;
    }
    const bool isFor = shape.initializer || !shape.updates.empty();
    text_ += isFor ? "for (" : "while ";
    if (shape.initializer) simpleStatement(shape.initializer);
    if (isFor) text_ += "; ";
    if (shape.condition) {
      expressions_.value(shape.condition);
    } else {
      text_ += "true";
    }
    if (!isFor) return;
    text_ += shape.updates.empty() ? ";" : "; ";
    for (const ValueId update : shape.updates) simpleStatement(update);
    text_ += ')';
  }

  void continuing(ValueId loop) {
    const std::vector<BlockId>& blocks = module_[loop].blocks;
    indent();
    text_ += "continuing";
    open(loop);
    if (const ValueId condition = leadUpToYield(blocks[kStep])) {
      indent();
      text_ += "break if ";
      expressions_.negated(condition);
      text_ += ";\n";
    } else if (!emit::yieldOf(module_, blocks[kTest])) {
      line("break if false;");
    }
    close();
    text_ += '\n';
  }

  /// Writes a loop's test or step but for its Yield, and gives what that yields.
  ValueId leadUpToYield(BlockId id) {
    std::vector<ValueId> list = inlining_.statementsOf(id);
    const ValueId condition = emit::yieldOf(module_, id);
    if (condition) list.pop_back();
    statements(list);
    return condition;
  }

  void block(ValueId owner, Statements list) {
    open(owner);
    statements(list);
    close();
  }

  /// A block of `owner`, or with none the body, which shares a scope with the parameters.
  void open(ValueId owner) {
    if (++nesting_ > kMaxNesting) {
      throw module_.sources.error(function_.span,
                                  fmt::format("'{}' nests statements deeper than WGSL allows; move "
                                              "the inner ones to a function of their own",
                                              function_.name));
    }
    text_ += " {\n";
    ++indentation_;
    namer_.openScope(owner ? inlining_[owner].position : 0);
  }

  void close() {
    namer_.closeScope();
    --nesting_;
    --indentation_;
    indent();
    text_ += '}';
  }

  void indent() { text_.append(2 * indentation_, ' '); }

  void line(std::string_view content) {
    indent();
    text_ += content;
    text_ += '\n';
  }

  std::string cut(size_t start) {
    std::string tail = text_.substr(start);
    text_.resize(start);
    return tail;
  }

  const std::string& declare(ValueId id) {
    const std::string& name = module_[id].name;
    symbols_.setName(
        id, namer_.claim(name.empty() ? "tmp" : std::string_view(name), inlining_[id].lastUse));
    return symbols_[id];
  }

  const Module& module_;
  const emit::Inlining& inlining_;
  Symbols& symbols_;
  std::vector<bool>& isNamedConstant_;
  FunctionId id_;
  const Function& function_;
  std::string& text_;
  ExpressionWriter expressions_;
  emit::Namer namer_;
  const Entry* entry_ = nullptr;
  std::string out_;
  /// What the value of a Yield is written after, such as `x = `.
  std::string yieldTo_;
  uint32_t indentation_ = 0;
  uint32_t nesting_ = 0;
  uint32_t loops_ = 0;
};

}  // namespace

void writeFunction(const Module& module, const emit::Inlining& inlining, Symbols& symbols,
                   std::vector<bool>& isNamedConstant, FunctionId function, std::string& text) {
  FunctionWriter(module, inlining, symbols, isNamedConstant, function, text).write();
}

}  // namespace matiz::wgsl
