#pragma once

// The reader makes one pass from tokens to IR. Each file parses or lowers one part of the
// language, as free functions over the Context of the stage being read.

#include <deque>
#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "glsl/cursor.hpp"
#include "glsl/scopes.hpp"
#include "glsl/type_table.hpp"
#include "ir/builder.hpp"
#include "ir/evaluate.hpp"
#include "ir/member_finder.hpp"

namespace matiz::glsl {

using ir::BlockId;
using ir::Op;
using ir::ScalarKind;
using ir::TypeId;
using ir::TypeKind;
using ir::ValueId;

/// A name being declared, with its type and its resolved precision.
struct Declarator {
  std::string_view name;
  Span span;
  TypeId type;
  ir::Precision precision = ir::Precision::None;
};

enum class Direction : uint8_t { In, Out, InOut };

struct Parameter : Declarator {
  Direction direction = Direction::In;
  bool isConst = false;
};

/// One overload of a user's function.
struct Signature {
  struct Call {
    Signature* callee;
    Span span;
  };

  Declarator result;  ///< Has the function's name.
  std::vector<Parameter> parameters;
  ir::FunctionId function;
  bool isDefined = false;
  std::vector<Call> calls;
};

/// A texture and its sampler, one of the two, or the pointer to a block.
struct Resource {
  ValueId value;
  ValueId sampler;
};

/// The `layout` of a uniform block or of one of its members.
struct BlockLayout {
  std::string_view packing;  ///< `shared`, `packed`, `std140` or `std430`.
  std::optional<bool> isRowMajor;

  bool operator==(const BlockLayout&) const = default;
};

/// A uniform or a block, as first declared.
struct Uniform {
  Declarator declarator;
  ValueId data;
  std::optional<uint32_t> firstResource;
  BlockLayout layout;
};

/// What the stages of a program share.
struct Linkage {
  explicit Linkage(ir::Module& target) : module(target), types(target.types) {}

  ir::Module& module;
  TypeTable types;
  std::vector<Resource> resources;
  std::unordered_map<std::string_view, Uniform> uniforms;
  std::unordered_map<std::string_view, Uniform> blocks;
  /// Global structs, so that one that both stages declare is one type.
  std::unordered_map<std::string_view, TypeId> structs;
  std::vector<std::pair<ir::GlobalId, ir::BindingPoint>> requestedBindings;
  /// Separate textures and samplers that have been used, and so are known to compare depths or not.
  std::unordered_set<ValueId> settledHandles;
  uint32_t looseBytes = 0;
  uint32_t nextBinding = 1;
};

/// An attribute, a varying or a fragment output.
struct StageVariable {
  Symbol* symbol = nullptr;
  std::optional<uint32_t> location;
  /// One global for each location that it takes.
  std::vector<ir::GlobalId> parts;
  /// For a member of an interface block, `Block.member`, by which the stages match it.
  std::string blockPath;
};

struct Context {
  Context(Linkage& shared, const Preprocessed& source, const Features& version, ir::Stage kind);

  /// Appends to the current block.
  ir::Builder at(const Span& span) const { return {module, block, span}; }
  /// A block that is part of nothing yet.
  BlockId newBlock() const { return module.blocks.add({}); }
  /// Runs `action` with `target` as the current block.
  template <class Action>
  auto inBlock(BlockId target, const Action& action) {
    struct Restore {
      BlockId& current;
      BlockId saved;
      ~Restore() { current = saved; }
    } const restore{block, std::exchange(block, target)};
    return action();
  }
  /// Moves the instructions of `source` to the end of `target`.
  void splice(BlockId source, BlockId target) const;
  /// False where all paths through `body` plainly jump.
  bool reachesEnd(BlockId body) const;

  /// Adds a symbol of the user's, whose name must be legal and new to the current scope.
  Symbol& declare(Symbol symbol);
  void checkName(std::string_view name, const Span& span) const;

  template <class... Args>
  Error error(const Span& span, fmt::format_string<Args...> format, Args&&... args) const {
    return module.sources.error(span, fmt::format(format, std::forward<Args>(args)...));
  }
  /// An error with a note on the earlier declaration that it conflicts with.
  Error conflict(const Span& span, std::string message, const Span& earlier) const;
  /// `what` completes "... needs GLSL ES 3.00".
  void requireEs300(const Span& span, std::string_view what) const;
  /// Throws if `name` is a function or variable of GLSL that is not supported.
  void refuseUnsupported(const Token& name) const;
  std::string nameOf(TypeId type) const { return types.name(type); }
  bool isFragment() const { return stage == ir::Stage::Fragment; }

  Linkage& linkage;
  ir::Module& module;
  TypeTable& types;
  const Features features;
  const ir::Stage stage;
  const bool allInvariant;
  Cursor cursor;
  Scopes scopes;
  ir::Folder folder;
  ir::MemberFinder members;

  BlockId block;
  /// What the entry point does before and after the user's `main`.
  BlockId prologue;
  BlockId epilogue;

  std::deque<Signature> signatures;
  Signature* function = nullptr;  ///< The one being defined.
  /// Calls in the initialisers of globals.
  std::vector<Signature::Call> startupCalls;
  uint32_t nesting = 0;
  uint32_t openLoops = 0;
  uint32_t openSwitches = 0;
  /// Counts assignments, to tell whether any lies between two points of an expression.
  uint32_t writes = 0;

  BlockLayout defaultLayout{"shared", false};
  BlockLayout defaultStorageLayout{"std430", false};
  std::vector<StageVariable> inputs;
  std::vector<StageVariable> outputs;
  /// The `gl_` variables in use.
  std::deque<Symbol> builtins;
  /// The text of names that no token spells.
  std::deque<std::string> madeNames;
};

/// Counts one level of nesting while it lives, and refuses to pass the limit.
class Nested {
 public:
  explicit Nested(Context& context);
  ~Nested() { --context_.nesting; }
  Nested(const Nested&) = delete;
  Nested& operator=(const Nested&) = delete;

 private:
  Context& context_;
};

}  // namespace matiz::glsl
