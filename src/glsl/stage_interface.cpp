#include "glsl/stage_interface.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "glsl/builtin_variables.hpp"
#include "glsl/expressions.hpp"
#include "glsl/operand.hpp"
#include "glsl/type_syntax.hpp"

namespace matiz::glsl {
namespace {

using ir::AddressSpace;

enum class Role : uint8_t { Attribute, Varying, FragmentOutput };

bool takesType(const Context& context, Role role, TypeId type) {
  const TypeFacts facts = context.types.facts(type);
  const bool isStruct = context.module[type].kind == TypeKind::Struct;
  if (facts.resources != 0 || facts.hasBool) return false;
  if (!context.features.es300 && (isStruct || facts.hasInteger)) return false;
  if (context.features.es310 && role == Role::Varying) return true;
  if (context.features.desktop && role == Role::Attribute) return !isStruct;
  switch (role) {
    case Role::Attribute: return facts.depth == 0;
    case Role::Varying: return facts.depth <= 1;
    default: return facts.depth <= 1 && !isStruct && !facts.hasMatrix;
  }
}

void checkDeclaration(const Context& context, const Qualifiers& qualifiers,
                      const Declarator& declarator, Role role) {
  constexpr std::string_view kSubjects[] = {"a vertex input", "a varying", "a fragment output"};
  const std::string_view subject = kSubjects[static_cast<size_t>(role)];
  if (role == Role::Attribute) {
    allowOnly(context, qualifiers, {Keyword::Attribute, Keyword::In, Keyword::Layout}, subject);
  } else if (role == Role::FragmentOutput) {
    allowOnly(context, qualifiers, {Keyword::Out, Keyword::Layout, Keyword::Invariant}, subject);
  } else {
    const bool isStrict = context.features.isStrict;
    const bool takesInvariant = !isStrict || qualifiers.storage != Keyword::In;
    allowOnly(context, qualifiers,
              {Keyword::Varying, Keyword::In, Keyword::Out, Keyword::Smooth, Keyword::Flat,
               Keyword::Centroid, Keyword::NoPerspective, Keyword::Sample,
               isStrict ? Keyword::None : Keyword::Layout,
               takesInvariant ? Keyword::Invariant : Keyword::None},
              context.isFragment() ? "a fragment input" : "a vertex output");
  }
  checkLayout(context, qualifiers, false);
  if (qualifiers.storage == Keyword::In || qualifiers.storage == Keyword::Out) {
    context.requireEs300(declarator.span, "a global 'in' or 'out'");
  }
  if (!takesType(context, role, declarator.type)) {
    throw context.error(declarator.span, "{} cannot be of type '{}'", subject,
                        context.nameOf(declarator.type));
  }
  const bool mustSayFlat = context.isFragment() || !context.features.es310;
  if (role == Role::Varying && mustSayFlat && !qualifiers.has(Keyword::Flat) &&
      context.types.facts(declarator.type).hasInteger) {
    throw context.error(declarator.span, "'{}' holds integers, so it must be 'flat'",
                        declarator.name);
  }
}

ir::Interpolation interpolationOf(const Qualifiers& qualifiers, bool holdsIntegers) {
  if (qualifiers.has(Keyword::Flat) || holdsIntegers) return ir::Interpolation::Flat;
  return qualifiers.has(Keyword::NoPerspective) ? ir::Interpolation::Linear
                                                : ir::Interpolation::Perspective;
}

ir::Sampling samplingOf(const Qualifiers& qualifiers) {
  if (qualifiers.has(Keyword::Sample)) return ir::Sampling::Sample;
  return qualifiers.has(Keyword::Centroid) ? ir::Sampling::Centroid : ir::Sampling::Center;
}

/// Adds a global like `model` for each scalar or vector inside `whole`.
void addParts(Context& context, const Declarator& whole, ir::Global model,
              std::vector<ir::GlobalId>& parts) {
  ir::Module& module = context.module;
  const ir::Type& type = module[whole.type];
  if (type.isScalarOrVector()) {
    if (parts.size() == limits::kLocations) {
      throw context.error(whole.span, "this takes more than {} locations", limits::kLocations);
    }
    model.type = whole.type;
    parts.push_back(module.addGlobal(std::string(whole.name), model, {}, whole.span));
    module[module[parts.back()].value].precision = whole.precision;
    return;
  }
  for (uint32_t i = 0; i < type.count; ++i) {
    const std::string path = fmt::format("{}[{}]", whole.name, i);
    addParts(context, {path, whole.span, type.element, whole.precision}, model, parts);
  }
  for (const ir::Member& member : type.members) {
    const std::string path = fmt::format("{}.{}", whole.name, member.name);
    addParts(context, {path, whole.span, member.type, member.precision}, model, parts);
  }
}

// These two consume `parts` from the front.
ValueId loadParts(const ir::Builder& builder, TypeId type, std::span<const ir::GlobalId>& parts) {
  const ir::Type& shape = builder.module()[type];
  if (shape.isScalarOrVector()) return builder.load(std::exchange(parts, parts.subspan(1))[0]);
  std::vector<ValueId> values(shape.count + shape.members.size());
  for (size_t i = 0; i < values.size(); ++i) {
    values[i] = loadParts(builder, shape.count != 0 ? shape.element : shape.members[i].type, parts);
  }
  return builder.construct(type, values);
}

void storeParts(const ir::Builder& builder, ValueId value, std::span<const ir::GlobalId>& parts) {
  if (builder.module().typeOf(value).isScalarOrVector()) {
    builder.store(std::exchange(parts, parts.subspan(1))[0], value);
    return;
  }
  for (const ValueId part : partsOf(builder, value)) storeParts(builder, part, parts);
}

void makeInvariant(Context& context, const Token& name) {
  const Symbol* symbol = context.scopes.find(name.text);
  if (symbol == nullptr) symbol = findBuiltinVariable(context, name);
  if (symbol == nullptr) throw context.error(name.span, "'{}' is not declared", name.text);
  if (symbol->uses != 0) {
    throw context.error(name.span, "'{}' must be made invariant before it is used", name.text);
  }
  const auto mark = [&](const std::vector<StageVariable>& variables) {
    const auto found = std::ranges::find(variables, symbol, &StageVariable::symbol);
    if (found == variables.end()) return false;
    for (const ir::GlobalId part : found->parts) context.module[part].io.invariant = true;
    return true;
  };
  const bool takesInputs =
      context.isFragment() && (context.features.es100 || !context.features.isStrict);
  if (!mark(context.outputs) && !(takesInputs && mark(context.inputs))) {
    throw context.error(name.span, "only an output can be invariant, and '{}' is none", name.text);
  }
}

/// The members of `gl_PerVertex` exist without it, and are declared where they are used.
void parsePerVertex(Context& context) {
  Cursor& cursor = context.cursor;
  cursor.expect(TokenKind::LeftBrace, "'{'");
  while (!cursor.accept(TokenKind::RightBrace))
    parseRedeclaration(context, parseQualifiers(context));
  cursor.expect(TokenKind::Semicolon, "';'");
}

}  // namespace

Symbol& declareStageVariable(Context& context, const Qualifiers& qualifiers,
                             const Declarator& declarator) {
  const Keyword storage = qualifiers.storage;
  const bool isOutput =
      storage == Keyword::Out || (storage == Keyword::Varying && !context.isFragment());
  Role role = isOutput ? Role::FragmentOutput : Role::Attribute;
  if (isOutput != context.isFragment()) role = Role::Varying;
  checkDeclaration(context, qualifiers, declarator, role);

  const ir::StageIo io{
      .interpolation = interpolationOf(
          qualifiers, role == Role::Varying && context.types.facts(declarator.type).hasInteger),
      .sampling = samplingOf(qualifiers),
      .invariant = qualifiers.has(Keyword::Invariant) || (isOutput && context.allInvariant)};
  Symbol& symbol = context.declare({.name = declarator.name,
                                    .span = declarator.span,
                                    .type = declarator.type,
                                    .isPlace = true,
                                    .whyReadOnly = isOutput ? "" : "an input"});
  StageVariable variable{&symbol, qualifiers.location};
  addParts(context, declarator,
           {.space = isOutput ? AddressSpace::Output : AddressSpace::Input, .io = io},
           variable.parts);

  ir::Module& module = context.module;
  const ir::GlobalId whole = module[declarator.type].isScalarOrVector()
                                 ? variable.parts[0]
                                 : module.addGlobal(std::string(declarator.name),
                                                    {.type = declarator.type}, {}, declarator.span);
  symbol.value = module[whole].value;
  module[symbol.value].precision = declarator.precision;
  (isOutput ? context.outputs : context.inputs).push_back(std::move(variable));
  return symbol;
}

void parseInterfaceBlock(Context& context, const Qualifiers& qualifiers) {
  Cursor& cursor = context.cursor;
  const Token& block = cursor.next();
  const bool isOutput = qualifiers.storage == Keyword::Out;
  if (isOutput == context.isFragment()) {
    throw context.error(block.span, "a vertex input or fragment output cannot be a block");
  }
  if (block.text == "gl_PerVertex") {
    parsePerVertex(context);
    return;
  }
  std::vector<std::pair<Qualifiers, Declarator>> members;
  parseMembers(context, [&](const Qualifiers& own, const Declarator& member) {
    requireSized(context, member);
    members.emplace_back(own, member);
  });
  context.declare(
      {Symbol::Kind::Block,
       context.madeNames.emplace_back(fmt::format("{} {}", isOutput ? "out" : "in", block.text)),
       block.span});
  std::string prefix;
  if (cursor.atName()) {
    const Token& instance = cursor.next();
    context.declare({Symbol::Kind::Interface, instance.text, instance.span});
    prefix = fmt::format("{}.", instance.text);
  }
  if (cursor.at(TokenKind::LeftBracket)) {
    throw context.error(cursor.peek().span, "an array of 'in' or 'out' blocks is not supported");
  }
  cursor.expect(TokenKind::Semicolon, "';'");

  std::optional<uint32_t> location = qualifiers.location;
  for (auto& [own, member] : members) {
    own.written.insert(own.written.end(), qualifiers.written.begin(), qualifiers.written.end());
    own.storage = qualifiers.storage;
    if (!own.location) own.location = location;
    const std::string path = fmt::format("{}.{}", block.text, member.name);
    member.name = context.madeNames.emplace_back(prefix + std::string(member.name));
    declareStageVariable(context, own, member);
    StageVariable& declared = (isOutput ? context.outputs : context.inputs).back();
    declared.blockPath = path;
    if (own.location) location = *own.location + declared.parts.size();
  }
}

void parseRedeclaration(Context& context, const Qualifiers& qualifiers) {
  Cursor& cursor = context.cursor;
  parseType(context);
  const Token& name = cursor.expectName("a name");
  if (!name.text.starts_with("gl_")) throw context.error(name.span, "expected a 'gl_' variable");
  if (qualifiers.has(Keyword::Invariant)) makeInvariant(context, name);
  if (cursor.accept(TokenKind::LeftBracket)) {
    if (!cursor.at(TokenKind::RightBracket)) parseConstantInteger(context, "an array size");
    cursor.expect(TokenKind::RightBracket, "']'");
  }
  cursor.expect(TokenKind::Semicolon, "';'");
}

void parseInvariantNames(Context& context) {
  do {
    makeInvariant(context, context.cursor.expectName("a name"));
  } while (context.cursor.accept(TokenKind::Comma));
  context.cursor.expect(TokenKind::Semicolon, "';'");
}

void copySplitVariables(Context& context) {
  ir::Module& module = context.module;
  // Inputs come first, since the initialisers of globals may read them.
  const BlockId initialisers = std::exchange(context.prologue, context.newBlock());
  for (const StageVariable& input : context.inputs) {
    const Symbol& symbol = *input.symbol;
    if (module[symbol.type].isScalarOrVector() || symbol.uses == 0) continue;
    const ir::Builder builder(module, context.prologue, symbol.span);
    std::span<const ir::GlobalId> parts = input.parts;
    builder.store(symbol.value, loadParts(builder, symbol.type, parts));
  }
  context.splice(initialisers, context.prologue);
  for (const StageVariable& output : context.outputs) {
    const Symbol& symbol = *output.symbol;
    if (module[symbol.type].isScalarOrVector()) continue;
    const ir::Builder builder(module, context.epilogue, symbol.span);
    std::span<const ir::GlobalId> parts = output.parts;
    storeParts(builder, builder.load(symbol.value), parts);
  }
}

}  // namespace matiz::glsl
