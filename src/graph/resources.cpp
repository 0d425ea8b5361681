// Uniforms, attributes, varyings, built-in values and buffers, with their atomics and barriers.

#include "graph/values.hpp"

namespace matiz::graph {
namespace {

struct BuiltinRow {
  std::string_view name;
  ir::BuiltinValue value;
  Type type;
};

/// In the order of tsl::Builtin.
constexpr BuiltinRow kBuiltins[] = {
    {"vertexIndex", ir::BuiltinValue::VertexIndex, tsl::uint_},
    {"instanceIndex", ir::BuiltinValue::InstanceIndex, tsl::uint_},
    {"fragCoord", ir::BuiltinValue::FragCoord, tsl::vec4},
    {"frontFacing", ir::BuiltinValue::FrontFacing, tsl::bool_},
    {"sampleIndex", ir::BuiltinValue::SampleIndex, tsl::uint_},
    {"globalId", ir::BuiltinValue::GlobalInvocationId, tsl::uvec3},
    {"localId", ir::BuiltinValue::LocalInvocationId, tsl::uvec3},
    {"invocationLocalIndex", ir::BuiltinValue::LocalInvocationIndex, tsl::uint_},
    {"workgroupId", ir::BuiltinValue::WorkgroupId, tsl::uvec3},
    {"numWorkgroups", ir::BuiltinValue::NumWorkgroups, tsl::uvec3},
};

std::unique_ptr<ResourceDetail> named(std::string_view name, Source source, const Where& where) {
  checkName(name, where);
  return std::make_unique<ResourceDetail>(name, source);
}

Node withDefault(std::string_view name, Source source, const Operand& value) {
  auto detail = named(name, source, value.where());
  detail->initial = settle(read(value), value.where());
  if (!dataOf(detail->initial).isLiteral()) {
    throw errorAt(value.where(), "the default of '{}' must be written with numbers alone", name);
  }
  const Flags flags = source == Source::Uniform ? kAddress : 0;
  return makeResource(std::move(detail), value.type(), flags, value.where());
}

void checkStageType(Type type, std::string_view what, const Where& where) {
  if (!shapeOf(type).isScalarOrVector() || shapeOf(type).scalar == ScalarKind::Bool) {
    throw errorAt(where, "{} is a scalar or a vector of numbers, not a {}", what, type.name());
  }
}

void recordBarrier(Op op, const Where& where) {
  OpenBlock::require("a barrier", where);
  record({.op = op, .where = where});
  noteAccess(nullptr, true);
}

Node recordAtomic(Op op, const Operand& atomic, const Operand* value) {
  const Where& where = atomic.where();
  const std::string what = fmt::format("{}()", ir::info(op).wgsl);
  OpenBlock::require(what, where);
  if (shapeOf(atomic.type()).kind != TypeKind::Atomic) {
    throw errorAt(where, "{} needs an element of atomicOf() type, not {}", what,
                  atomic.type().name());
  }
  const Type integer = atomic.type().element();
  std::vector<Node> operands{atomic};
  if (value != nullptr) {
    checkOrder(std::array{&atomic, value});
    operands.push_back(coerce(read(*value), integer, what, where));
  }
  noteAccess(nullptr, value != nullptr);
  return record({.op = op, .type = op == Op::AtomicStore ? tsl::void_ : integer, .where = where},
                operands);
}

Node modifyAtomic(Op op, const tsl::FirstOperand& atomic, const Operand& value) {
  Node old = recordAtomic(op, atomic, &value);
  unsettle(atomic, old);
  return old;
}

}  // namespace

}  // namespace matiz::graph

namespace matiz::tsl {

Node uniform(std::string_view name, Type type, Where where) {
  using namespace graph;
  checkValueType(type, where);
  return makeResource(named(name, Source::Uniform, where), type, kAddress, where);
}

Node uniform(std::string_view name, const Operand& value) {
  return graph::withDefault(name, graph::Source::Uniform, value);
}

Node uniformArray(std::string_view name, Type element, uint32_t count, Where where) {
  return uniform(name, arrayOf(element, count, where), where);
}

Node uniformArray(std::string_view name, const std::vector<Node>& values, Where where) {
  return uniform(name, Operand(array(values, where), where));
}

Node override(std::string_view name, const Operand& value) {
  if (graph::shapeOf(value.type()).kind != ir::TypeKind::Scalar) {
    throw graph::errorAt(value.where(), "an override is a scalar, not a {}", value.type().name());
  }
  return graph::withDefault(name, graph::Source::Override, value);
}

Node attribute(std::string_view name, Type type, Where where) {
  using namespace graph;
  checkStageType(type, "an attribute", where);
  return makeResource(named(name, Source::Attribute, where), type, kAddress, where);
}

Node varying(const Operand& value, const VaryingOptions& options) {
  using namespace graph;
  const Where& where = value.where();
  Node source = settle(read(value), where);
  checkStageType(source.type(), "a varying", where);
  if (dataOf(source).scope != 0) {
    throw errorAt(where,
                  "a varying is computed in the vertex stage, so it cannot depend on the variables "
                  "of the Fn that is open; make it outside, or assign to a varyingProperty()");
  }
  if (!options.name.empty()) checkName(options.name, where);
  auto detail = std::make_unique<ResourceDetail>(options.name, Source::Varying);
  detail->io.interpolation = static_cast<ir::Interpolation>(options.interpolation);
  detail->io.sampling = static_cast<ir::Sampling>(options.sampling);
  return allocate(
      {.kind = Kind::Varying, .type = source.type(), .where = where, .detail = std::move(detail)},
      {&source, 1});
}

Node varying(const Operand& value, std::string_view name) {
  return varying(value, VaryingOptions{.name = std::string(name)});
}

Node vertexStage(const Operand& value) {
  return varying(value);
}

Node Node::toVarying(std::string_view name, Where where) const {
  return varying({*this, where}, name);
}

Node Node::toVertexStage(Where where) const {
  return toVarying({}, where);
}

Node varyingProperty(Type type, std::string_view name, Where where) {
  using namespace graph;
  checkStageType(type, "a varying", where);
  return makeResource(named(name, Source::Varying, where), type, kAddress | kMutable, where);
}

Node builtin(Builtin value, Where where) {
  using namespace graph;
  const BuiltinRow& row = kBuiltins[static_cast<size_t>(value)];
  auto detail = named(row.name, Source::Builtin, where);
  detail->io.builtin = row.value;
  return makeResource(std::move(detail), row.type, kAddress, where);
}

Node storage(std::string_view name, Type element, uint32_t count, Access access, Where where) {
  using namespace graph;
  const Type type = arrayType(element, count, where);
  if (factsOf(type).hasBool) throw errorAt(where, "a storage buffer cannot hold bools; use uints");
  const bool isReadOnly = access == Access::ReadOnly;
  if (isReadOnly && factsOf(type).hasAtomic) {
    throw errorAt(where, "a storage buffer of atomics cannot be read-only");
  }
  auto detail = named(name, Source::Storage, where);
  detail->access = isReadOnly ? ir::Access::Read : ir::Access::ReadWrite;
  return makeResource(std::move(detail), type, isReadOnly ? kAddress : kAddress | kMutable, where);
}

Node arrayLength(const Operand& array) {
  using namespace graph;
  const ir::Type& shape = shapeOf(array.type());
  if (shape.kind != TypeKind::Array) {
    throw errorAt(array.where(), "arrayLength() needs an array, not {}", array.type().name());
  }
  if (shape.count != 0) return uint_(shape.count);
  Node address[] = {array};
  return make({.op = Op::ArrayLength, .type = uint_, .where = array.where()}, address);
}

Node workgroupArray(Type element, uint32_t count, Where where) {
  using namespace graph;
  const Type type = arrayOf(element, count, where);
  checkSize(factsOf(type), where);
  return makeResource(named("shared_array", Source::Workgroup, where), type, kAddress | kMutable,
                      where);
}

Node atomicLoad(const Operand& atomic) {
  return graph::recordAtomic(ir::Op::AtomicLoad, atomic, nullptr);
}

void atomicStore(const Operand& atomic, const Operand& value) {
  graph::recordAtomic(ir::Op::AtomicStore, atomic, &value);
}

// clang-format off
void workgroupBarrier(Where where) { graph::recordBarrier(ir::Op::WorkgroupBarrier, where); }
void storageBarrier(Where where) { graph::recordBarrier(ir::Op::StorageBarrier, where); }
void textureBarrier(Where where) { graph::recordBarrier(ir::Op::TextureBarrier, where); }

#define MATIZ_ATOMIC(name, op)                                  \
  Node name(const FirstOperand& atomic, const Operand& value) { \
    return graph::modifyAtomic(ir::Op::op, atomic, value);      \
  }
MATIZ_ATOMIC(atomicAdd, AtomicAdd) MATIZ_ATOMIC(atomicSub, AtomicSubtract)
MATIZ_ATOMIC(atomicMin, AtomicMin) MATIZ_ATOMIC(atomicMax, AtomicMax)
MATIZ_ATOMIC(atomicAnd, AtomicAnd) MATIZ_ATOMIC(atomicOr, AtomicOr)
MATIZ_ATOMIC(atomicXor, AtomicXor) MATIZ_ATOMIC(atomicExchange, AtomicExchange)
#undef MATIZ_ATOMIC
// clang-format on

}  // namespace matiz::tsl
