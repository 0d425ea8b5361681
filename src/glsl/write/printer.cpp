#include "glsl/write/printer.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "glsl/write/expressions.hpp"
#include "glsl/write/functions.hpp"
#include "glsl/write/limits.hpp"

namespace matiz::glsl::writing {
namespace {

using namespace ir;

class Printer {
 public:
  Printer(const Plan& plan, Symbols& symbols)
      : plan_(plan), module_(plan.module), symbols_(symbols), expressions_(plan, symbols, text_) {}

  std::string print() {
    text_.reserve(emit::likelyTextSize(module_));
    text_ += "#version 300 es\nprecision highp float;\nprecision highp int;\n";
    paragraph([&](ValueId id) { return symbols_.isMacro(id); }, &Printer::macro);
    for (const FunctionId id : symbols_.functions()) {
      if (!plan_.helpers.isText(id)) continue;
      text_ += fmt::format("\n{} {}{}", symbols_[module_[id].result], symbols_[id],
                           plan_.helpers.textOf(id));
    }
    structs();
    globals({AddressSpace::Uniform, AddressSpace::Handle}, &Printer::uniform);
    globals({AddressSpace::Input}, &Printer::stageVariable);
    globals({AddressSpace::Output}, &Printer::stageVariable);
    paragraph([&](ValueId id) { return module_[id].op != Op::Global && !symbols_.isMacro(id); },
              &Printer::constant);
    globals({AddressSpace::Private}, &Printer::variable);

    PointerUses pointerUses(module_);
    for (const FunctionId id : symbols_.functions()) {
      if (plan_.helpers.isText(id) || id == symbols_.entry().function) continue;
      text_ += '\n';
      writeFunction(plan_, symbols_, pointerUses, id, text_);
    }
    text_ += '\n';
    writeFunction(plan_, symbols_, pointerUses, symbols_.entry().function, text_);
    return std::move(text_);
  }

 private:
  using Write = void (Printer::*)(ValueId);

  template <class Predicate>
  void paragraph(const Predicate& belongs, Write write) {
    text_ += '\n';
    const size_t start = text_.size();
    for (const ValueId id : symbols_.rootStatements()) {
      if (belongs(id)) (this->*write)(id);
    }
    if (text_.size() == start) text_.pop_back();
  }

  void globals(std::initializer_list<AddressSpace> spaces, Write write) {
    const auto belongs = [&](ValueId id) {
      return module_[id].op == Op::Global && std::ranges::count(spaces, globalOf(id).space) != 0;
    };
    paragraph(belongs, write);
  }

  const Global& globalOf(ValueId id) const { return module_[module_[id].global()]; }

  void declaration(ValueId id) {
    expressions_.declarator(module_.valueTypeOf(id), module_[id].precision, symbols_[id]);
  }

  void structs() {
    std::unordered_set<std::string_view> rows;
    for (const TypeId id : symbols_.types()) {
      const std::string_view row = symbols_.rowName(module_[id]);
      if (!row.empty() && rows.insert(row).second) {
        text_ += fmt::format("\nstruct {} {{\n  ", row);
        expressions_.declarator(module_[id].element, Precision::None, Symbols::kRowMember);
        text_ += ";\n};\n";
      } else if (symbols_.isDeclared(id)) {
        text_ += "\nstruct " + symbols_[id];
        members(id);
        text_ += ";\n";
      }
    }
  }

  void members(TypeId structure) {
    text_ += " {\n";
    const std::vector<std::string>& names = symbols_.memberNames(structure);
    for (size_t i = 0; i < names.size(); ++i) {
      const Member& member = module_[structure].members[i];
      text_ += "  ";
      expressions_.declarator(member.type, member.precision, names[i]);
      text_ += ";\n";
    }
    text_ += '}';
  }

  void macro(ValueId id) {
    const Instruction& instruction = module_[id];
    const std::string& name = symbols_[id];
    if (instruction.op != Op::Override) {
      text_ += "#define " + name + " (";
      definition(id);
      text_ += ")\n";
      return;
    }
    text_ += fmt::format("#ifndef {0}\n#define {0} ", name);
    if (instruction.operands.empty()) {
      expressions_.constant(instruction.type, std::array{Scalar{}});
      text_ += " // It has no default: define it.";
    } else {
      expressions_.operand(instruction.operands[0], emit::Precedence::Primary);
    }
    text_ += "\n#endif\n";
  }

  void definition(ValueId id) {
    if (module_[id].op == Op::If && plan_.inlining[id].choice == emit::Choice::Branch) {
      throw lacks(module_, module_[id].span, "such choice outside functions");
    }
    expressions_.definition(id);
  }

  void constant(ValueId id) {
    text_ += "const ";
    declaration(id);
    text_ += " = ";
    definition(id);
    text_ += ";\n";
  }

  void uniform(ValueId id) {
    if (isBlock(module_, globalOf(id))) {
      text_ += "layout(std140) uniform " + symbols_.blockName(id);
      members(globalOf(id).type);
      if (!symbols_[id].empty()) text_ += " " + symbols_[id];
    } else {
      text_ += "uniform ";
      declaration(id);
    }
    text_ += ";\n";
  }

  void stageVariable(ValueId id) {
    const StageIo& io = globalOf(id).io;
    const bool isOutput = globalOf(id).space == AddressSpace::Output;
    const bool isVarying = isOutput == (symbols_.entry().stage == Stage::Vertex);
    const bool isInvariant = io.invariant && isOutput && isVarying;
    if (io.builtin != BuiltinValue::None) {
      if (isInvariant) text_ += "invariant " + symbols_[id] + ";\n";
      return;
    }
    if (isInvariant) text_ += "invariant ";
    if (!isVarying) {
      text_ += fmt::format("layout(location = {}) ", io.location);
    } else if (io.interpolation == Interpolation::Flat) {
      text_ += "flat ";
    } else if (io.sampling == Sampling::Centroid) {
      text_ += "centroid ";
    }
    text_ += isOutput ? "out " : "in ";
    declaration(id);
    text_ += ";\n";
  }

  void variable(ValueId id) {
    declaration(id);
    for (const ValueId initial : module_[id].operands) {
      text_ += " = ";
      expressions_.value(initial);
    }
    text_ += ";\n";
  }

  const Plan& plan_;
  const Module& module_;
  Symbols& symbols_;
  std::string text_;
  ExpressionWriter expressions_;
};

}  // namespace

std::string print(const Plan& plan, Symbols& symbols) {
  return Printer(plan, symbols).print();
}

}  // namespace matiz::glsl::writing
