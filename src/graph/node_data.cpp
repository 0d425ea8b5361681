#include "graph/node_data.hpp"

#include <algorithm>
#include <new>

namespace matiz::graph {
namespace {

// Nodes that have lost their last handle wait here, so that to free a chain takes no recursion,
// even where it runs through what a convenience has captured.
thread_local const NodeData* toFree = nullptr;
thread_local bool isFreeing = false;

NodeData* allocateWith(size_t trailingBytes) {
  return new (::operator new(sizeof(NodeData) + trailingBytes)) NodeData;
}

void destroy(const NodeData* data) {
  if (data->has(kHasDetail)) delete &data->detail();
  for (const Node& operand : data->operands()) std::destroy_at(&operand);
  ::operator delete(const_cast<NodeData*>(data));
}

}  // namespace

Node share(const NodeData& data) {
  data.references.fetch_add(1, std::memory_order_relaxed);
  return Handles::adopt(&data);
}

Node allocate(NodeSpec spec, std::span<Node> operands) {
  NodeData* data = allocateWith(operands.size_bytes() + (spec.detail ? sizeof(void*) : 0));
  data->type = spec.type;
  data->kind = spec.kind;
  data->op = spec.op;
  data->flags = spec.flags | (spec.detail ? kHasDetail : 0);
  data->count = static_cast<uint32_t>(operands.size());
  data->immediate = spec.immediate;
  data->where = spec.where;
  Node* end =
      std::uninitialized_move(operands.begin(), operands.end(), reinterpret_cast<Node*>(data + 1));
  if (spec.detail) new (end) Detail*(spec.detail.release());
  return Handles::adopt(data);
}

Node makeConstant(Type type, std::span<const double> scalars, Kind kind) {
  NodeData* data = allocateWith(scalars.size_bytes());
  data->type = type;
  data->kind = kind;
  data->count = static_cast<uint32_t>(scalars.size());
  std::uninitialized_copy(scalars.begin(), scalars.end(), reinterpret_cast<double*>(data + 1));
  return Handles::adopt(data);
}

Node makeResource(std::unique_ptr<ResourceDetail> detail, Type type, Flags flags,
                  const Where& where) {
  return allocate({.kind = Kind::Resource,
                   .type = type,
                   .flags = flags,
                   .where = where,
                   .detail = std::move(detail)});
}

const NodeData& rootOf(const NodeData& address) {
  const NodeData* node = &address;
  while (node->is(Op::Member) || node->is(Op::Index) || node->is(Op::Swizzle)) {
    node = &dataOf(node->operands()[0]);
  }
  return *node;
}

Location locationOf(const Where& where) {
  return {.file = where.file_name(), .line = where.line(), .column = where.column()};
}

Error errorWithNote(const Where& where, std::string message, const Where& other, std::string note) {
  return {Error::Kind::Input,
          std::move(message),
          locationOf(where),
          {{std::move(note), locationOf(other)}}};
}

void checkName(std::string_view name, const Where& where) {
  const auto isDigit = [](char c) { return c >= '0' && c <= '9'; };
  const auto isAllowed = [&](char c) {
    return isDigit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  };
  if (name.empty() || isDigit(name[0]) || !std::ranges::all_of(name, isAllowed)) {
    throw errorAt(where, "'{}' cannot be a name: use letters, '_' and, after those, digits", name);
  }
}

}  // namespace matiz::graph

namespace matiz::tsl {

Node::Node(const Node& other) noexcept : data_(other.data_) {
  if (data_ != nullptr) data_->references.fetch_add(1, std::memory_order_relaxed);
}

void Node::release(const graph::NodeData* data) noexcept {
  // The only owner need not tell other threads.
  if (data->references.load(std::memory_order_acquire) != 1 &&
      data->references.fetch_sub(1, std::memory_order_acq_rel) != 1) {
    return;
  }
  const_cast<graph::NodeData*>(data)->nextToFree = std::exchange(graph::toFree, data);
  if (std::exchange(graph::isFreeing, true)) return;
  while (graph::toFree != nullptr) {
    const graph::NodeData* dead = graph::toFree;
    graph::toFree = dead->nextToFree;
    graph::destroy(dead);
  }
  graph::isFreeing = false;
}

Node Node::ofNumber(double number, bool isBool) {
  return graph::makeConstant(isBool ? bool_ : float_, {&number, 1},
                             isBool ? graph::Kind::Constant : graph::Kind::Number);
}

Type Node::type() const {
  return empty() ? void_ : data_->type;
}

}  // namespace matiz::tsl
