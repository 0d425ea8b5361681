#include "graph/types.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "base/limits.hpp"

namespace matiz::graph {
namespace {

static_assert(tsl::bool_ == typeOf(ir::kBool) && tsl::int_ == typeOf(ir::kInt) &&
              tsl::uint_ == typeOf(ir::kUint) && tsl::vec4 == typeOf(ir::kVec4) &&
              tsl::mat2 == typeOf(ir::matrixType(2, 2)) &&
              tsl::mat3 == typeOf(ir::matrixType(3, 3)) &&
              tsl::mat4 == typeOf(ir::matrixType(4, 4)));

/// Keeps a size in bytes within 32 bits, however the scalars are padded.
constexpr uint64_t kMostScalars = uint64_t{1} << 27;

struct Registry {
  std::mutex mutex;
  ir::Types types;
  std::map<ir::TypeId, TypeFacts> facts;
  /// The IR makes each struct a type of its own. Here equal ones are one, so the table stays small.
  std::multimap<std::string, ir::TypeId, std::less<>> structs;
};

/// Never destroyed, since the destructors of other statics may use it.
Registry& registry() {
  static auto* const instance = new Registry;
  return *instance;
}

template <class Make>
Type declare(const TypeFacts& facts, Make make) {
  const std::scoped_lock lock(registry().mutex);
  const ir::TypeId id = make(registry());
  registry().facts[id] = facts;
  return typeOf(id);
}

void addPart(TypeFacts& whole, Type part, uint32_t times, const Where& where) {
  const TypeFacts facts = factsOf(part);
  if (facts.scalars == 0 || facts.isUnsized) {
    throw errorAt(where, "an array or a struct cannot hold a {}", part.name());
  }
  whole.depth = std::max(whole.depth, facts.depth + 1);
  whole.scalars += facts.scalars * times;
  whole.members += facts.members;
  whole.hasBool |= facts.hasBool;
  whole.hasAtomic |= facts.hasAtomic;
  if (whole.depth > limits::kNesting) {
    throw errorAt(where, "types are nested more than {} deep", limits::kNesting);
  }
  if (whole.scalars > kMostScalars) {
    throw errorAt(where, "this type has more than {} scalars", kMostScalars);
  }
  if (whole.members > limits::kMembersPerType) {
    throw errorAt(where, "this type has more than {} members", limits::kMembersPerType);
  }
}

}  // namespace

const ir::Types& fixedTypes() {
  static const auto* const types = new ir::Types;
  return *types;
}

bool isFixed(Type type) {
  return Handles::id(type).index < ir::kFixedTypeCount;
}

const ir::Type& shapeOf(Type type) {
  if (isFixed(type)) return fixedTypes()[Handles::id(type)];
  const std::scoped_lock lock(registry().mutex);
  return registry().types[Handles::id(type)];
}

TypeFacts factsOf(Type type) {
  if (isFixed(type)) {
    return {.scalars = fixedTypes().scalarCount(Handles::id(type)),
            .hasBool = type != tsl::void_ && shapeOf(type).scalar == ScalarKind::Bool};
  }
  const std::scoped_lock lock(registry().mutex);
  return registry().facts.at(Handles::id(type));
}

Type arrayType(Type element, uint32_t count, const Where& where) {
  TypeFacts facts{.isUnsized = count == 0};
  addPart(facts, element, std::max(count, 1U), where);
  return declare(facts,
                 [&](Registry& all) { return all.types.array(Handles::id(element), count); });
}

Type textureType(const ir::TextureType& texture) {
  return declare({}, [&](Registry& all) { return all.types.texture(texture); });
}

void checkSize(const TypeFacts& facts, const Where& where) {
  if (facts.scalars <= limits::kScalarsPerValue) return;
  throw errorAt(where, "only a storage buffer, read by element(), can have more than {} scalars",
                limits::kScalarsPerValue);
}

void checkValueType(Type type, const Where& where) {
  const TypeFacts facts = factsOf(type);
  if (facts.hasAtomic) {
    throw errorAt(where, "{} is no value: use atomicLoad() and the other atomic functions",
                  type.name());
  }
  if (facts.isUnsized) throw errorAt(where, "{} is no value: take an element()", type.name());
  if (facts.scalars == 0) throw errorAt(where, "{} is no value", type.name());
  checkSize(facts, where);
}

}  // namespace matiz::graph

namespace matiz::tsl {

std::string Type::name() const {
  using enum ir::TypeKind;
  constexpr std::string_view kScalars[] = {"bool", "int", "uint", "float"};
  constexpr std::string_view kPrefixes[] = {"b", "i", "u", ""};
  const ir::Type& shape = graph::shapeOf(*this);
  const auto kind = static_cast<size_t>(shape.scalar);
  switch (shape.kind) {
    case Scalar: return std::string(kScalars[kind]);
    case Vector: return fmt::format("{}vec{}", kPrefixes[kind], shape.width);
    case Matrix: return fmt::format("mat{}", shape.width);
    case Atomic: return fmt::format("atomic<{}>", kScalars[kind]);
    case Struct: return shape.name;
    case Array:
      if (shape.count == 0) return fmt::format("array<{}>", element().name());
      return fmt::format("array<{}, {}>", element().name(), shape.count);
    default: return shape.kind == Void ? "void" : "texture";
  }
}

uint32_t Type::size() const {
  const ir::Type& shape = graph::shapeOf(*this);
  return shape.kind == ir::TypeKind::Scalar ? 1 : shape.count;
}

Type Type::element() const {
  const ir::Type& shape = graph::shapeOf(*this);
  return shape.element ? graph::typeOf(shape.element) : *this;
}

Type struct_(const std::vector<Member>& members, std::string_view name, Where where) {
  using namespace graph;
  checkName(name, where);
  if (members.empty()) throw errorAt(where, "a struct needs a member");
  TypeFacts facts{.members = members.size()};
  std::vector<ir::Member> list;
  list.reserve(members.size());
  for (const Member& member : members) {
    checkName(member.name, where);
    if (std::ranges::count(list, member.name, &ir::Member::name) != 0) {
      throw errorAt(where, "{} has two members named '{}'", name, member.name);
    }
    addPart(facts, member.type, 1, where);
    list.push_back({.name = member.name, .type = Handles::id(member.type)});
  }
  return declare(facts, [&](Registry& all) {
    for (auto [match, end] = all.structs.equal_range(name); match != end; ++match) {
      if (all.types[match->second].members == list) return match->second;
    }
    return all.structs.emplace(name, all.types.addStruct(std::string(name), list))->second;
  });
}

Type arrayOf(Type element, uint32_t count, Where where) {
  if (count == 0) throw graph::errorAt(where, "an array needs an element");
  return graph::arrayType(element, count, where);
}

Type atomicOf(Type integer, Where where) {
  using namespace graph;
  if (integer != int_ && integer != uint_) {
    throw errorAt(where, "an atomic is an int or a uint, not a {}", integer.name());
  }
  return declare({.scalars = 1, .hasAtomic = true},
                 [&](Registry& all) { return all.types.atomic(shapeOf(integer).scalar); });
}

}  // namespace matiz::tsl
