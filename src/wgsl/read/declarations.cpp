#include "wgsl/read/declarations.hpp"

#include "wgsl/read/attributes.hpp"
#include "wgsl/read/expressions.hpp"
#include "wgsl/read/functions.hpp"
#include "wgsl/read/types.hpp"

namespace matiz::wgsl::reading {
namespace {

std::string nameOf(const Declaration& declaration) {
  return std::string(declaration.name->text);
}

/// The declared type and the initial value, each of which may follow from the other. Where there
/// is no value, the operand has a type alone.
Operand readInitial(Context& context, const Declaration& declaration, Phase latest) {
  const TypeId type = declaration.type != nullptr ? readType(context, *declaration.type) : TypeId{};
  if (declaration.value == nullptr) return {.type = type};
  const Operand value = readValue(context, *declaration.value);
  if (value.phase > latest) {
    throw context.error(
        value.range, "the value of '{}' must be {}", declaration.name->text,
        latest == Phase::Constant ? "a constant expression" : "made of constants and overrides");
  }
  if (type) return convert(context, value, type, "the initial value");
  return declaration.kind == Declaration::Kind::Const ? value : concretize(context, value);
}

void declareConst(Context& context, const Declaration& declaration) {
  Symbol& symbol = context.symbolOf(declaration);
  symbol.operand = readInitial(context, declaration, Phase::Constant);
  if (context.facts[symbol.operand.type].isAbstract()) {
    symbol.operand.abstractConstant = &declaration;
    symbol.block = context.block;
    symbol.position = static_cast<uint32_t>(context.module[context.block].instructions.size());
  } else {
    symbol.operand.value =
        context.at(declaration.range).let(nameOf(declaration), symbol.operand.value);
  }
}

void declareLet(Context& context, const Declaration& declaration) {
  const Operand value = readInitial(context, declaration, Phase::Runtime);
  const ValueId let = context.at(declaration.range).let(nameOf(declaration), value.value);
  context.symbolOf(declaration).operand = runtimeOperand(context, let, declaration.range);
}

/// An override that an earlier file declared in the same way is the same one to a host.
ValueId addOverride(Context& context, ir::Instruction override) {
  ValueId& id = context.overrides[overrideKey(override)];
  if (id) {
    const ir::Instruction& other = context.module[id];
    if (other.name == override.name && other.type == override.type &&
        other.operands == override.operands) {
      return id;
    }
    if (other.immediate != 0) {
      throw context.conflict(override.span.expansion,
                             fmt::format("'@id({})' is taken", other.immediate - 1),
                             other.span.expansion);
    }
  }
  return id = context.at({}).append(std::move(override));
}

void declareOverride(Context& context, const Declaration& declaration) {
  const std::optional<uint32_t> id =
      readAttributes(context, declaration.attributes, kOnOverride).id;
  if (id > UINT16_MAX)
    throw context.error(declaration.range, "'@id' must be at most {}", UINT16_MAX);
  const Operand initial = readInitial(context, declaration, Phase::Override);
  if (context.module[initial.type].kind != TypeKind::Scalar) {
    throw context.error(declaration.range, "an override must be a scalar, not '{}'",
                        context.nameOf(initial.type));
  }
  ir::Instruction override{.op = Op::Override,
                           .type = initial.type,
                           .immediate = id ? *id + 1 : 0,
                           .name = nameOf(declaration),
                           .span = Span::of(declaration.range)};
  if (initial.value) override.operands = {initial.value};
  context.symbolOf(declaration).operand = {.type = initial.type,
                                           .value = addOverride(context, std::move(override)),
                                           .phase = Phase::Override};
}

std::optional<Memory> declaredMemory(const Context& context, const Declaration& variable) {
  const List<Expression> words = variable.qualifiers;
  if (words.empty()) return {};
  if (words.size() > 2) throw context.error(words[2]->range, "expected '>'");
  const Memory memory = readMemory(context, *words[0], words.size() == 2 ? words[1] : nullptr);
  if ((memory.space == AddressSpace::Function) != (context.function != nullptr)) {
    throw context.error(words[0]->range, "a variable in {} memory belongs {} a function",
                        words[0]->name->text, context.function != nullptr ? "outside" : "in");
  }
  return memory;
}

void declareLocalVariable(Context& context, const Declaration& declaration) {
  const Memory memory = declaredMemory(context, declaration)
                            .value_or(Memory{AddressSpace::Function, ir::Access::ReadWrite});
  const Operand initial = readInitial(context, declaration, Phase::Runtime);
  checkStorable(context, initial.type, memory, declaration.range);
  const ValueId pointer =
      context.at(declaration.range).variable(nameOf(declaration), initial.type, initial.value);
  context.symbolOf(declaration).operand = {
      .type = initial.type, .value = pointer, .isReference = true};
}

void declareGlobalVariable(Context& context, const Declaration& declaration) {
  using enum AddressSpace;
  const Range range = declaration.range;
  const std::optional<Memory> memory = declaredMemory(context, declaration);
  const BlockId computation = context.module.blocks.add({});
  Operand initial;
  {
    const Scoped block(context.block, computation);
    initial = readInitial(context, declaration, Phase::Override);
  }
  const bool isDeferred =
      initial.phase == Phase::Override && !context.module[computation].instructions.empty();
  if (!isDeferred) {
    for (const ValueId id : context.module[computation].instructions) context.at({}).keep(id);
  }
  ir::Global global{.type = initial.type, .space = Handle, .access = ir::Access::Read};
  if (memory) {
    checkStorable(context, initial.type, *memory, range);
    global.space = memory->space;
    global.access = memory->access;
  } else if (!context.module[initial.type].isHandle()) {
    throw context.error(range,
                        "a variable outside a function needs an address space, as in "
                        "var<private> or var<uniform>");
  }
  if (initial.value && global.space != Private) {
    throw context.error(initial.range,
                        "outside a function, only var<private> has an initial value");
  }
  const bool isResource = global.space != Private && global.space != Workgroup;
  const Attributes given =
      readAttributes(context, declaration.attributes, isResource ? kOnResource : kOnOther);
  if (isResource && (!given.group || !given.binding)) {
    throw context.error(range, "'{}' needs '@group' and '@binding'", declaration.name->text);
  }
  global.binding = {given.group.value_or(0), given.binding.value_or(0)};
  const ir::GlobalId id = context.module.addGlobal(
      nameOf(declaration), global, isDeferred ? ValueId{} : initial.value, Span::of(range));
  if (isDeferred) {
    ir::Builder(context.module, computation, Span::of(range)).store(id, initial.value);
    context.initializers.emplace(id, computation);
  }
  context.symbolOf(declaration).operand = {.type = global.type,
                                           .value = context.module[id].value,
                                           .isReference = global.space != Handle};
}

void checkAssertion(Context& context, const Declaration& assertion) {
  constexpr std::string_view kWhat = "an assertion";
  const Operand truth =
      convert(context, readConstant(context, *assertion.value, kWhat), ir::kBool, kWhat);
  if (context.scalarsOf(truth)[0].bits == 0)
    throw context.error(truth.range, "this assertion fails");
}

}  // namespace

void declare(Context& context, const Declaration& declaration) {
  using enum Declaration::Kind;
  switch (declaration.kind) {
    case Alias:
      context.symbolOf(declaration).operand.type = readType(context, *declaration.type);
      return;
    case Struct: return declareStruct(context, declaration);
    case Function: return declareFunction(context, declaration);
    case Const: return declareConst(context, declaration);
    case Override: return declareOverride(context, declaration);
    case Let: return declareLet(context, declaration);
    case Assertion: return checkAssertion(context, declaration);
    case Var:
      return context.function != nullptr ? declareLocalVariable(context, declaration)
                                         : declareGlobalVariable(context, declaration);
    case Member:
    case Parameter: return;  // Their owners read them.
  }
}

}  // namespace matiz::wgsl::reading
