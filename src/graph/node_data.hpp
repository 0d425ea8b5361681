#pragma once

// What a tsl::Node points at. Statements and blocks are nodes too, so that one walk and one
// destructor serve the whole graph.

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "base/error.hpp"
#include "ir/module.hpp"
#include "matiz/build.hpp"
#include "matiz/resources.hpp"

namespace matiz::graph {

using ir::Op;
using tsl::Node;
using tsl::Operand;
using tsl::Type;
using tsl::Where;

enum class Kind : uint8_t {
  Number,    ///< A plain number: a float, unless what stands beside it has another type.
  Constant,  ///< Its scalars are flattened as in ir::Constant.
  /// A row of ops.def, with the IR's operands and immediate, but for these:
  ///   If        condition, then, else     Loop    setup, test, body, step
  ///   Switch    selector, then each case's labels and Block; a Block alone is the default
  ///   Call      Function, arguments       Variable  immediate: the time of its declaration
  ///   textures  see texture_slots.hpp     Select  may be of any type
  Operation,
  Shorthand,    ///< One of the vocabulary's own conveniences; see shorthands.hpp.
  Convenience,  ///< One of the user's. immediate: how many expansions led to it.
  Resource,
  Varying,    ///< operands: its value in the vertex stage.
  Parameter,  ///< immediate: its position.
  Function,   ///< operands: parameters, Block. immediate: not 0 if calls are statements.
  Inlined,    ///< operands: Block, whose Returns give the value. immediate: whether one is early.
  /// operands: statements. immediate: its id. Where it has a time, it has taken over the statements
  /// from then on of the block around it, as for the condition of an ElseIf.
  Block,
};

using Flags = uint8_t;
/// Names memory. It is never computed: each use reaches that memory anew.
constexpr Flags kAddress = 1 << 0;
/// Names memory that may change, so that to use its value takes a Load.
constexpr Flags kMutable = 1 << 1;
/// Computed from the result of a call that changed something.
constexpr Flags kFromEffect = 1 << 2;
constexpr Flags kHasDetail = 1 << 3;

/// What only a few nodes have.
struct Detail {
  explicit Detail(std::string_view name) : name(name) {}
  virtual ~Detail() = default;

  std::string name;
};

struct ConvenienceDetail : Detail {
  using Detail::Detail;

  std::function<Node(const tsl::Setup&)> expand;
};

enum class Source : uint8_t {
  Uniform,
  Override,
  Attribute,
  Builtin,
  Varying,  ///< A Kind::Varying, or one that is assigned to.
  Texture,
  Storage,
  Workgroup,
  Output,
};

struct ResourceDetail : Detail {
  ResourceDetail(std::string_view name, Source source) : Detail(name), source(source) {}

  Source source;
  ir::StageIo io;
  ir::Access access = ir::Access::ReadWrite;
  Node initial;  ///< A Constant: the default of a uniform or an override.
};

/// One allocation holds this, then its operands or scalars, then a Detail's address.
struct NodeData {
  mutable std::atomic<uint32_t> references{1};
  Type type;
  Kind kind = Kind::Operation;
  Op op = Op::Constant;
  Flags flags = 0;
  uint32_t count = 0;
  uint32_t immediate = 0;
  /// The id of the innermost block whose statements it depends on, or 0.
  uint32_t scope = 0;
  /// The id of the block that was open when it was made, or 0.
  uint32_t home = 0;
  /// When the latest statement that it depends on was recorded, or 0.
  uint32_t time = 0;
  union {
    Where where{};
    const NodeData* nextToFree;
  };

  bool is(Op operation) const { return kind == Kind::Operation && op == operation; }
  bool isLiteral() const { return kind == Kind::Number || kind == Kind::Constant; }
  bool has(Flags any) const { return (flags & any) != 0; }

  std::span<const Node> operands() const {
    return {reinterpret_cast<const Node*>(this + 1), isLiteral() ? 0 : count};
  }
  std::span<const double> scalars() const {
    return {reinterpret_cast<const double*>(this + 1), count};
  }
  template <class T = Detail>
  const T& detail() const {
    return static_cast<const T&>(**reinterpret_cast<Detail* const*>(operands().data() + count));
  }
  std::string_view name() const { return has(kHasDetail) ? detail().name : std::string_view(); }
  const ResourceDetail& resource() const { return detail<ResourceDetail>(); }
};

/// The way in to the private parts of the public handles.
struct Handles {
  static const NodeData* data(const Node& node) { return node.data_; }
  /// Takes over one reference.
  static Node adopt(const NodeData* data) {
    Node node;
    node.data_ = data;
    return node;
  }
  static ir::TypeId id(Type type) { return {type.id_}; }
  static tsl::TextureNode textureNode(Node node) { return tsl::TextureNode(std::move(node)); }
  static bool isTemporary(const tsl::Operand& operand) { return operand.isTemporary_; }
  static uint32_t& blockOf(const tsl::FirstOperand& operand) { return operand.block_; }
};

inline const NodeData& dataOf(const Node& node) {
  return *Handles::data(node);
}

/// For a node that is still being made, which no other thread can see.
inline NodeData& edit(const Node& node) {
  return const_cast<NodeData&>(dataOf(node));
}

Node share(const NodeData& data);

struct NodeSpec {
  Kind kind = Kind::Operation;
  Op op = Op::Constant;
  Type type;
  uint32_t immediate = 0;
  Flags flags = 0;
  Where where;
  std::unique_ptr<Detail> detail;
};

/// A node in no scope, which takes over `operands`. recorder.hpp makes those that have one.
Node allocate(NodeSpec spec, std::span<Node> operands = {});
Node makeConstant(Type type, std::span<const double> scalars, Kind kind = Kind::Constant);
Node makeResource(std::unique_ptr<ResourceDetail> detail, Type type, Flags flags,
                  const Where& where);

/// The variable or resource that an address is a part of.
const NodeData& rootOf(const NodeData& address);

Location locationOf(const Where& where);

template <class... Args>
Error errorAt(const Where& where, fmt::format_string<Args...> format, Args&&... args) {
  return {Error::Kind::Input, fmt::format(format, std::forward<Args>(args)...), locationOf(where)};
}

/// The same, with a note on another place.
Error errorWithNote(const Where& where, std::string message, const Where& other, std::string note);

/// Refuses what is no identifier.
void checkName(std::string_view name, const Where& where);

}  // namespace matiz::graph
