#include "wgsl/functions.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "emit/loop_shape.hpp"
#include "emit/statement_writer.hpp"
#include "wgsl/expressions.hpp"
#include "wgsl/spelling.hpp"

namespace matiz::wgsl {
namespace {

using namespace ir;

/// Tint counts both a statement and its block, and stops at 127.
constexpr uint32_t kMaxNesting = 126;

class FunctionWriter final : public emit::StatementWriter {
 public:
  FunctionWriter(const Module& module, const emit::Inlining& inlining, Symbols& symbols,
                 ExpressionWriter& expressions, std::vector<bool>& isNamedConstant,
                 FunctionId function, std::string& text)
      : StatementWriter(module, inlining, symbols, expressions, symbols.localNamer(function), text),
        names_(symbols),
        isNamedConstant_(isNamedConstant),
        id_(function),
        function_(module[function]),
        expressions_(expressions) {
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
      text_.append(symbols_[id]).append(": ").append(symbols_[parameter.type]);
    }
    text_ += ')';
    if (function_.result != kVoid) text_ += " -> " + symbols_[function_.result];
    open({});
  }

  void openEntry() {
    const StageStruct& inputs = entry_->inputs;
    const StageStruct& outputs = entry_->outputs;
    out_ = namer_.claim("out");
    text_ += fmt::format("@{}", stageName(entry_->point->stage));
    if (entry_->point->stage == Stage::Compute) workgroupSize();
    text_ += "\nfn " + symbols_[id_] + "(";
    const std::vector<std::string> sources = entryParameters();
    text_ += ')';
    if (!outputs.members.empty()) text_ += " -> " + outputs.name;
    open({});
    if (!outputs.members.empty()) line("var " + out_ + ": " + outputs.name + ";");
    for (size_t i = 0; i < sources.size(); ++i) {
      const GlobalId global = inputs.members[i].global;
      const ValueId value = module_[global].value;
      if (names_.isEntryLocal(global)) {
        symbols_.setName(value, sources[i]);
      } else {
        line(fmt::format("{} = {};", symbols_[value], sources[i]));
      }
    }
    for (const auto& [name, global] : outputs.members) {
      if (names_.isEntryLocal(global)) symbols_.setName(module_[global].value, out_ + "." + name);
    }
  }

  /// Returns how each input is read. A kernel takes them one by one: in a struct beside others,
  /// `workgroup_id` would count as not uniform, and could not guard a barrier.
  std::vector<std::string> entryParameters() {
    const StageStruct& inputs = entry_->inputs;
    const bool isKernel = entry_->point->stage == Stage::Compute;
    const std::string in = isKernel ? "" : namer_.claim("in");
    if (!isKernel && !inputs.members.empty()) text_ += in + ": " + inputs.name;
    std::vector<std::string> sources;
    sources.reserve(inputs.members.size());
    for (const auto& [name, global] : inputs.members) {
      sources.push_back(isKernel ? namer_.claim(name) : fmt::format("{}.{}", in, name));
      if (!isKernel) continue;
      text_ += fmt::format("{}@builtin({}) {}: {}", sources.size() > 1 ? ", " : "",
                           builtinName(module_[global].io.builtin), sources.back(),
                           symbols_[module_[global].type]);
    }
    return sources;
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

  void declareUnset(ValueId id, TypeId type) override {
    text_ += "var " + declare(id) + ": " + symbols_[type];
  }

  void condition(ValueId id) override { expressions_.value(id); }

  void simpleStatement(ValueId id) override {
    const Instruction& instruction = module_[id];
    switch (instruction.op) {
      case Op::Variable: return variable(id);
      case Op::Let: return let(id);
      case Op::Return: return returnStatement(instruction.operands);
      default: break;
    }
    if (inlining_[id].uses != 0) {
      text_.append("let ").append(declare(id)).append(" = ");
    } else if (instruction.type != kVoid && instruction.op != Op::Call) {
      text_ += "_ = ";
    }
    StatementWriter::simpleStatement(id);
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

  void returnStatement(Statements value) {
    if (entry_ != nullptr && !entry_->outputs.members.empty()) {
      for (const auto& [name, global] : entry_->outputs.members) {
        if (names_.isEntryLocal(global) || symbols_[module_[global].value].empty()) continue;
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

  void switchStatement(ValueId owner) override {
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

  void loop(ValueId id) override {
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
    } else if (!module_.yieldOf(blocks[kTest])) {
      line("break if false;");
    }
    close();
    text_ += '\n';
  }

  void open(ValueId owner) override {
    if (nesting_ >= kMaxNesting) {
      throw module_.sources.error(function_.span,
                                  fmt::format("'{}' nests statements deeper than WGSL allows; move "
                                              "the inner ones to a function of their own",
                                              function_.name));
    }
    StatementWriter::open(owner);
  }

  const Symbols& names_;
  std::vector<bool>& isNamedConstant_;
  FunctionId id_;
  const Function& function_;
  ExpressionWriter& expressions_;
  const Entry* entry_ = nullptr;
  std::string out_;
  uint32_t loops_ = 0;
};

}  // namespace

void writeFunction(const Module& module, const emit::Inlining& inlining, Symbols& symbols,
                   std::vector<bool>& isNamedConstant, FunctionId function, std::string& text) {
  ExpressionWriter expressions(module, inlining, symbols, text);
  FunctionWriter(module, inlining, symbols, expressions, isNamedConstant, function, text).write();
}

}  // namespace matiz::wgsl
