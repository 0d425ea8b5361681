#include "wgsl/printer.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "wgsl/derivatives.hpp"
#include "wgsl/expressions.hpp"
#include "wgsl/functions.hpp"
#include "wgsl/spelling.hpp"

namespace matiz::wgsl {
namespace {

using namespace ir;

std::string interpolation(const StageIo& io) {
  if (io.interpolation == Interpolation::Flat) return "@interpolate(flat) ";
  const bool isLinear = io.interpolation == Interpolation::Linear;
  if (io.sampling == Sampling::Center) return isLinear ? "@interpolate(linear) " : "";
  return fmt::format("@interpolate({}, {}) ", isLinear ? "linear" : "perspective",
                     io.sampling == Sampling::Centroid ? "centroid" : "sample");
}

std::string attributes(const StageIo& io, bool isVarying) {
  if (io.builtin == BuiltinValue::None) {
    return fmt::format("@location({}) {}", io.location, isVarying ? interpolation(io) : "");
  }
  const std::string_view name = builtinName(io.builtin);
  return fmt::format("@builtin({}) {}", name,
                     io.invariant && name == "position" ? "@invariant " : "");
}

class Printer {
 public:
  Printer(const Module& module, const emit::Inlining& inlining, Symbols& symbols)
      : module_(module),
        inlining_(inlining),
        symbols_(symbols),
        expressions_(module, inlining, symbols, text_),
        isNamedConstant_(module.instructions.size()) {}

  std::string print() {
    text_.reserve(emit::likelyTextSize(module_));
    if (symbols_.usesHalf()) text_ += "enable f16;\n";
    if (hasConditionalDerivatives(module_, inlining_.functions())) {
      text_ += "diagnostic(off, derivative_uniformity);\n";
    }
    for (const TypeId id : symbols_.types()) {
      if (module_[id].kind == TypeKind::Struct) structure(id);
    }
    for (const Entry& entry : symbols_.entries()) {
      if (entry.point->stage == Stage::Compute) continue;
      structure(entry.inputs, entry.point->stage == Stage::Fragment);
      structure(entry.outputs, entry.point->stage == Stage::Vertex);
    }
    rootBlock();
    for (const FunctionId id : symbols_.functions()) {
      paragraph();
      writeFunction(module_, inlining_, symbols_, isNamedConstant_, id, text_);
    }
    return std::move(text_);
  }

 private:
  void paragraph() {
    if (!text_.empty()) text_ += '\n';
  }

  void structure(TypeId id) {
    paragraph();
    text_ += "struct " + symbols_[id] + " {\n";
    const std::vector<std::string>& names = symbols_.memberNames(id);
    for (size_t i = 0; i < names.size(); ++i) {
      const Member& member = module_[id].members[i];
      text_ += "  ";
      if (member.align != 0) text_ += fmt::format("@align({}) ", member.align);
      if (member.size != 0) text_ += fmt::format("@size({}) ", member.size);
      text_.append(names[i]).append(": ").append(symbols_[member.type]).append(",\n");
    }
    text_ += "}\n";
  }

  void structure(const StageStruct& stage, bool areVaryings) {
    if (stage.members.empty()) return;
    paragraph();
    text_ += "struct " + stage.name + " {\n";
    for (const auto& [name, id] : stage.members) {
      text_ += fmt::format("  {}{}: {},\n", attributes(module_[id].io, areVaryings), name,
                           symbols_[module_[id].type]);
    }
    text_ += "}\n";
  }

  /// Resources by binding, then constants, then variables.
  void rootBlock() {
    std::vector<ValueId> resources;
    std::vector<ValueId> constants;
    std::vector<ValueId> variables;
    for (const ValueId id : inlining_.statementsOf(module_.root)) {
      if (module_[id].op != Op::Global) {
        constants.push_back(id);
      } else if (!symbols_.isEntryLocal(module_[id].global())) {
        (module_[module_[id].global()].isResource() ? resources : variables).push_back(id);
      }
    }
    std::ranges::stable_sort(resources, {},
                             [&](ValueId id) { return module_[module_[id].global()].binding; });
    declarations(resources);
    declarations(constants);
    declarations(variables);
  }

  void declarations(const std::vector<ValueId>& list) {
    if (!list.empty()) paragraph();
    for (const ValueId id : list) {
      module_[id].op == Op::Global ? global(module_[module_[id].global()]) : constant(id);
      text_ += ";\n";
    }
  }

  void global(const Global& global) {
    if (global.isResource()) {
      text_ +=
          fmt::format("@group({}) @binding({}) ", global.binding.group, global.binding.binding);
    }
    text_ += "var";
    if (global.space != AddressSpace::Handle) {
      const bool isWritable =
          global.space == AddressSpace::Storage && global.access != Access::Read;
      text_.append("<").append(spaceName(global.space)).append(isWritable ? ", read_write>" : ">");
    }
    text_.append(" ").append(symbols_[global.value]).append(": ").append(symbols_[global.type]);
    const Operands& initial = module_[global.value].operands;
    if (initial.empty() || global.isResource()) return;
    text_ += " = ";
    expressions_.value(initial[0]);
  }

  /// What is no constant here depends on an override.
  void constant(ValueId id) {
    const Instruction& instruction = module_[id];
    const bool isOverride = instruction.op == Op::Override;
    bool isConstant = !isOverride;
    for (const ValueId operand : instruction.operands) {
      isConstant = isConstant && expressions_.isConstant(operand, isNamedConstant_);
    }
    isNamedConstant_[id.index] = isConstant;
    if (!isConstant && module_[instruction.type].kind != TypeKind::Scalar) {
      throw module_.sources.error(instruction.span,
                                  "this use of a vector in an override's default is not supported",
                                  {{"compute the default from scalars"}});
    }
    if (isOverride && instruction.immediate != 0) {
      text_ += fmt::format("@id({}) ", instruction.immediate - 1);
    }
    text_ += (isConstant ? "const " : "override ") + symbols_[id];
    if (!isConstant || instruction.type == kFloat || instruction.type == kInt) {
      text_ += ": " + symbols_[instruction.type];
    }
    if (instruction.operands.empty()) return;
    text_ += " = ";
    isOverride ? expressions_.value(instruction.operands[0]) : expressions_.definition(id);
  }

  const Module& module_;
  const emit::Inlining& inlining_;
  Symbols& symbols_;
  std::string text_;
  ExpressionWriter expressions_;
  std::vector<bool> isNamedConstant_;
};

}  // namespace

std::string print(const Module& module, const emit::Inlining& inlining, Symbols& symbols) {
  return Printer(module, inlining, symbols).print();
}

}  // namespace matiz::wgsl
