#include "wgsl/read/types.hpp"

#include <algorithm>
#include <bit>

#include "base/limits.hpp"
#include "wgsl/read/attributes.hpp"
#include "wgsl/read/expressions.hpp"
#include "wgsl/spelling.hpp"

namespace matiz::wgsl::reading {
namespace {

/// A predeclared name: a whole type, or else what its template list fills in.
struct Predeclared {
  TypeId whole;
  ir::Type shape;
  bool isStorage = false;
};
using PredeclaredTypes = std::map<std::string, Predeclared, std::less<>>;

constexpr std::string_view kLackedTypes[] = {"buffer", "texel_buffer", "binding_array",
                                             "texture_multisampled_2d_array"};

void addNumericTypes(PredeclaredTypes& table) {
  using enum ScalarKind;
  const ir::Types types;
  const auto add = [&](TypeId type) { table[simpleTypeName(types[type])] = {type}; };
  add(ir::kBool);
  for (uint32_t width = 1; width <= 4; ++width) {
    for (const ScalarKind kind : {Int, Uint, Float, Half}) add(ir::vectorType(kind, width));
    if (width == 1) continue;
    table[fmt::format("vec{}", width)].shape = types[ir::vectorType(Float, width)];
    for (uint32_t columns = 2; columns <= 4; ++columns) {
      for (const ScalarKind kind : {Float, Half}) add(ir::matrixType(columns, width, kind));
      table[fmt::format("mat{}x{}", columns, width)].shape = types[ir::matrixType(columns, width)];
    }
  }
}

void addTextureTypes(PredeclaredTypes& table) {
  const auto add = [&](const std::string& name, const ir::TextureType& texture) -> Predeclared& {
    return table["texture_" + name] = {.shape = {.kind = TypeKind::Texture, .texture = texture}};
  };
  using enum ir::Dimension;
  for (const ir::Dimension dimension : {D1, D2, D2Array, D3, Cube, CubeArray}) {
    const std::string name(dimensionName(dimension));
    ir::TextureType texture{.dimension = dimension};
    add(name, texture);
    if (!texture.cube()) add("storage_" + name, texture).isStorage = true;
    texture.depth = true;
    if (texture.sizeWidth() == 2) add("depth_" + name, texture);
  }
  add("multisampled_2d", {.multisampled = true});
  add("depth_multisampled_2d", {.depth = true, .multisampled = true});
  add("external", {});
}

const PredeclaredTypes& predeclaredTypes() {
  static const PredeclaredTypes kTable = [] {
    PredeclaredTypes table;
    addNumericTypes(table);
    addTextureTypes(table);
    table["array"].shape.kind = TypeKind::Array;
    table["atomic"].shape.kind = TypeKind::Atomic;
    table["ptr"].shape.kind = TypeKind::Pointer;
    table["sampler"].shape.kind = TypeKind::Sampler;
    table["sampler_comparison"].shape = {.kind = TypeKind::Sampler, .comparison = true};
    return table;
  }();
  return kTable;
}

const Predeclared* findPredeclared(std::string_view name) {
  static const auto kByName = [] {
    std::unordered_map<std::string_view, const Predeclared*> byName;
    for (const auto& [key, entry] : predeclaredTypes()) byName.emplace(key, &entry);
    return byName;
  }();
  const auto found = kByName.find(name);
  return found != kByName.end() ? found->second : nullptr;
}

/// The word that `expression` is, unless a declaration has taken it.
std::string_view enumerant(const Expression& expression) {
  const bool isWord = expression.kind == Expression::Kind::Identifier &&
                      expression.arguments.empty() && expression.declaration() == nullptr;
  return isWord ? expression.name->text : "";
}

ir::Access readAccess(const Context& context, const Expression& expression) {
  for (const ir::Access access : {ir::Access::Read, ir::Access::Write, ir::Access::ReadWrite}) {
    if (enumerant(expression) == accessName(access)) return access;
  }
  throw context.error(expression.range, "expected read, write or read_write");
}

void requireTemplate(const Context& context, const Expression& type, size_t least, size_t most,
                     std::string_view example) {
  if (type.arguments.size() >= least && type.arguments.size() <= most) return;
  if (most == 0) throw context.error(type.range, "'{}' takes no template list", type.name->text);
  throw context.error(type.range, "'{0}' is written like {0}<{1}>", type.name->text, example);
}

/// The one template argument of `type`, which is a scalar of one of `kinds`.
ScalarKind readKind(Context& context, const Expression& type,
                    std::initializer_list<ScalarKind> kinds) {
  requireTemplate(context, type, 1, 1, *kinds.begin() == ScalarKind::Float ? "f32" : "u32");
  const TypeId element = readType(context, *type.arguments[0]);
  for (const ScalarKind kind : kinds) {
    if (element == ir::scalarType(kind)) return kind;
  }
  throw context.error(type.arguments[0]->range, "'{}' cannot hold '{}'", type.name->text,
                      context.nameOf(element));
}

TypeId readStorageTexture(Context& context, const Expression& type, ir::TextureType texture) {
  requireTemplate(context, type, 2, 2, "rgba8unorm, write");
  texture.storageFormat = ir::findTextureFormat(enumerant(*type.arguments[0]));
  if (const std::string_view name = enumerant(*type.arguments[0]);
      !texture.storageFormat && !name.empty()) {
    throw context.error(type.arguments[0]->range, "the texel format '{}' is not supported", name);
  }
  if (!texture.storageFormat || info(*texture.storageFormat).encoding == ir::Encoding::Depth) {
    throw context.error(type.arguments[0]->range, "expected a texel format, such as rgba8unorm");
  }
  const ir::Encoding encoding = info(*texture.storageFormat).encoding;
  if (encoding == ir::Encoding::Uint) texture.sampled = ScalarKind::Uint;
  if (encoding == ir::Encoding::Sint) texture.sampled = ScalarKind::Int;
  texture.access = readAccess(context, *type.arguments[1]);
  return context.module.types.texture(texture);
}

/// An external texture is a 2D texture to Matiz, which gives it pictures and no video.
TypeId readTexture(Context& context, const Expression& type, ir::TextureType texture) {
  using enum ScalarKind;
  const bool isExternal = type.name->text == "texture_external";
  context.hasExternalTextures = context.hasExternalTextures || isExternal;
  if (texture.depth || isExternal) {
    requireTemplate(context, type, 0, 0, {});
  } else {
    texture.sampled = readKind(context, type, {Float, Int, Uint});
  }
  return context.module.types.texture(texture);
}

TypeId readArray(Context& context, const Expression& type) {
  requireTemplate(context, type, 1, 2, "f32, 4");
  const TypeId element = readType(context, *type.arguments[0]);
  if (type.arguments.size() == 1) return arrayOf(context, element, 0, {}, type.range);
  const Operand count = readSize(context, *type.arguments[1], "an array's size");
  if (!count.known) return arrayOf(context, element, 0, count.value, type.range);
  return arrayOf(context, element, static_cast<uint32_t>(context.scalarsOf(count)[0].bits), {},
                 type.range);
}

TypeId readPointer(Context& context, const Expression& type) {
  requireTemplate(context, type, 2, 3, "function, f32");
  const List<Expression> parts = type.arguments;
  const Memory memory = readMemory(context, *parts[0], parts.size() == 3 ? parts[2] : nullptr);
  const TypeId pointee = readType(context, *parts[1]);
  checkStorable(context, pointee, memory, parts[1]->range);
  return context.module.types.pointer(memory.space, pointee, memory.access);
}

TypeId readPredeclared(Context& context, const Expression& type, const Predeclared& entry) {
  using enum ScalarKind;
  const ir::Type& shape = entry.shape;
  switch (shape.kind) {
    case TypeKind::Vector:
      return ir::vectorType(readKind(context, type, {Float, Int, Uint, Half, Bool}), shape.width);
    case TypeKind::Matrix:
      return ir::matrixType(shape.count, shape.width, readKind(context, type, {Float, Half}));
    case TypeKind::Atomic: return context.module.types.atomic(readKind(context, type, {Uint, Int}));
    case TypeKind::Array: return readArray(context, type);
    case TypeKind::Pointer: return readPointer(context, type);
    case TypeKind::Texture:
      return entry.isStorage ? readStorageTexture(context, type, shape.texture)
                             : readTexture(context, type, shape.texture);
    default: break;
  }
  requireTemplate(context, type, 0, 0, {});
  if (!entry.whole) return context.module.types.sampler(shape.comparison);
  if (context.module[entry.whole].scalar == Half && !context.tree.enablesHalf) {
    throw context.error(type.range, "'{}' needs 'enable f16;'", type.name->text);
  }
  return entry.whole;
}

TypeId withinLimits(Context& context, TypeId type, Range range) {
  const TypeFacts& facts = context.facts[type];
  if (facts.depth > limits::kNesting) {
    throw context.error(range, "this type is nested more than {} levels deep", limits::kNesting);
  }
  if (facts.size > UINT32_MAX) throw context.error(range, "this type takes more than 4 GB");
  if (facts.members > limits::kMembersPerType) {
    throw context.error(range, "this type has more than {} members", limits::kMembersPerType);
  }
  return type;
}

ir::Member readMember(Context& context, const Declaration& member, bool isLast) {
  const TypeId type = readType(context, *member.type);
  const TypeFacts& facts = context.facts[type];
  const Range range = member.type->range;
  if (!facts.isPlain || facts.isOverrideSized) {
    throw context.error(range, "a struct cannot hold '{}'", context.nameOf(type));
  }
  if (facts.isRuntimeSized && (!isLast || context.module[type].kind == TypeKind::Struct)) {
    throw context.error(range, "an array with no size can only end the outermost struct");
  }
  const Attributes given = readAttributes(context, member.attributes, kOnMember);
  if (given.align && (!std::has_single_bit(*given.align) || *given.align < facts.align)) {
    throw context.error(member.range, "'@align' must be a power of two, and at least {} for '{}'",
                        facts.align, context.nameOf(type));
  }
  if (given.size && facts.isRuntimeSized) {
    throw context.error(member.range, "'@size' does not apply to an array with no size");
  }
  if (given.size && *given.size < facts.size) {
    throw context.error(member.range, "'@size' must be at least {} for '{}'", facts.size,
                        context.nameOf(type));
  }
  return {.name = std::string(member.name->text),
          .type = type,
          .align = given.align.value_or(0),
          .size = given.size.value_or(0)};
}

std::string_view whyNotStorable(const TypeFacts& facts, Memory memory) {
  using enum AddressSpace;
  const AddressSpace space = memory.space;
  if (!facts.isPlain) return "a texture, a sampler or a pointer is in no address space";
  if (facts.hasBool && (space == Uniform || space == Storage)) {
    return "a bool has no layout, so use u32";
  }
  if (facts.isRuntimeSized && space != Storage) return "only storage takes an array with no size";
  if (facts.isOverrideSized && space != Workgroup) {
    return "an override can only size an array in workgroup memory";
  }
  if (facts.hasAtomic && space != Workgroup &&
      (space != Storage || memory.access == ir::Access::Read)) {
    return "an atomic needs <workgroup> or <storage, read_write>";
  }

  return {};
}

}  // namespace

TypeId readType(Context& context, const Expression& expression) {
  if (expression.kind != Expression::Kind::Identifier) {
    throw context.error(expression.range, "expected a type");
  }
  if (const Declaration* declaration = expression.declaration()) {
    if (declaration->kind != Declaration::Kind::Struct &&
        declaration->kind != Declaration::Kind::Alias) {
      throw context.error(expression.range, "'{}' is not a type", expression.name->text);
    }
    requireTemplate(context, expression, 0, 0, {});
    return context.symbolOf(*declaration).operand.type;
  }
  const Predeclared* entry = findPredeclared(expression.name->text);
  if (entry == nullptr && std::ranges::count(kLackedTypes, expression.name->text) != 0)
    throw context.error(expression.range, "the type '{}' is not supported", expression.name->text);
  if (entry == nullptr) throw context.unknown(expression, "type", predeclaredTypeNames());
  return readPredeclared(context, expression, *entry);
}

std::optional<ir::Type> shapeOfGenerator(std::string_view name) {
  const Predeclared* entry = findPredeclared(name);
  const TypeKind kind = entry != nullptr ? entry->shape.kind : TypeKind::Void;
  if (kind != TypeKind::Vector && kind != TypeKind::Matrix && kind != TypeKind::Array) return {};
  return entry->shape;
}

bool isPredeclaredType(std::string_view name) {
  return findPredeclared(name) != nullptr;
}

std::vector<std::string_view> predeclaredTypeNames() {
  std::vector<std::string_view> names;
  for (const auto& [name, entry] : predeclaredTypes()) names.emplace_back(name);
  return names;
}

TypeId arrayOf(Context& context, TypeId element, uint32_t count, ValueId sizedBy, Range range) {
  const TypeFacts& facts = context.facts[element];
  if (!facts.isPlain || facts.isRuntimeSized || facts.isOverrideSized) {
    throw context.error(range, "an array cannot hold '{}'", context.nameOf(element));
  }
  return withinLimits(context, context.module.types.array(element, count, sizedBy), range);
}

void declareStruct(Context& context, const Declaration& declaration) {
  if (declaration.parts.empty()) throw context.error(declaration.range, "a struct needs a member");
  std::vector<ir::Member> members;
  std::unordered_map<const Name*, Range> seen;
  for (const Declaration* member : declaration.parts) {
    if (const auto [earlier, isNew] = seen.emplace(member->name, member->range); !isNew) {
      throw context.conflict(member->range,
                             fmt::format("there is already a member '{}'", member->name->text),
                             earlier->second);
    }
    members.push_back(readMember(context, *member, member == declaration.parts.back()));
  }
  const TypeId type =
      context.module.types.addStruct(std::string(declaration.name->text), std::move(members));
  context.symbolOf(declaration).operand.type = withinLimits(context, type, declaration.range);
  context.structs.emplace(type, &declaration);
}

Memory readMemory(const Context& context, const Expression& space, const Expression* access) {
  using enum AddressSpace;
  for (const AddressSpace named : {Function, Private, Workgroup, Uniform, Storage}) {
    if (enumerant(space) != spaceName(named)) continue;
    if (access == nullptr) {
      return {named,
              named == Uniform || named == Storage ? ir::Access::Read : ir::Access::ReadWrite};
    }
    const Memory memory{named, readAccess(context, *access)};
    if (named != Storage || memory.access == ir::Access::Write) {
      throw context.error(access->range, "only storage takes an access, read or read_write");
    }
    return memory;
  }
  if (enumerant(space) == "immediate" || enumerant(space) == "push_constant") {
    throw context.error(space.range, "the address space '{}' is not supported; use a uniform",
                        enumerant(space));
  }
  throw context.error(space.range, "expected function, private, workgroup, uniform or storage");
}

void checkStorable(Context& context, TypeId type, Memory memory, Range range) {
  if (context.facts[type].scalars > limits::kScalarsPerValue &&
      memory.space != AddressSpace::Storage) {
    throw context.error(range, "'{}' is too large: it holds more than {} numbers",
                        context.nameOf(type), limits::kScalarsPerValue);
  }
  const std::string_view reason = whyNotStorable(context.facts[type], memory);
  if (reason.empty()) return;
  throw context.error(range, "'{}' cannot be in {} memory: {}", context.nameOf(type),
                      spaceName(memory.space), reason);
}

void checkConstructible(Context& context, TypeId type, Range range, std::string_view what) {
  const TypeFacts& facts = context.facts[type];
  if (!facts.isConstructible()) {
    throw context.error(range, "{} cannot be of type '{}'", what, context.nameOf(type));
  }
  if (facts.scalars > limits::kScalarsPerValue) {
    throw context.error(range, "{} cannot hold more than {} numbers", what,
                        limits::kScalarsPerValue);
  }
}

}  // namespace matiz::wgsl::reading
