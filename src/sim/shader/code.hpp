#pragma once

// A shader as the simulator runs it: one flat list of scalar operations, with all calls inlined.
//
// A register is wide, with a word for each lane of the batch, or narrow, where all lanes agree and
// one group stands for them. Arithmetic runs on each group that has an active lane, and ignores the
// mask; only what has an effect obeys it.
//
// Control flow moves lanes between the active mask and numbered slots, where they wait. Whenever no
// lane is left active, it jumps ahead to the next operation that can bring some back.

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/op_cost.hpp"
#include "base/arena.hpp"
#include "ir/module.hpp"
#include "sim/lanes.hpp"
#include "sim/shader_counts.hpp"

namespace matiz::sim {

/// Limits on one shader with its calls inlined: its operations, and the scalars of one invocation.
constexpr uint32_t kMostOperations = 2'000'000;
constexpr uint32_t kMostScalars = 100'000;

enum class Opcode : uint8_t {
#define MATIZ_ARITHMETIC(id, passes) id,
#include "sim/shader/opcodes.def"
#undef MATIZ_ARITHMETIC
  // These four look across a quad.
  Ddx,
  Ddy,
  DdxCoarse,
  DdyCoarse,

  Assign,  ///< A Copy to the active lanes alone.

  // Their `detail` is a BufferAccess, and their first operand a further offset in bytes.
  Read,
  Write,   ///< offset, value
  Atomic,  ///< offset, value, expected value
  Meter,
  // Their `detail` is a row of the lanes' own arrays, and their first operand further rows.
  Fetch,
  Put,    ///< rows, value
  Clear,  ///< That many rows.
  /// Its `detail` is a TextureSite, and its operands are those of TextureOperand.
  Texture,

  // Their `detail` is a Check.
  Check,
  CheckQuads,
  Watch,  ///< Notes the lanes whose operand leaves the stage, and is not finite.

  // Their `detail` is a Flow.
  Start,
  Branch,     ///< Lanes whose operand is false wait in the slot.
  Otherwise,  ///< The active lanes change places with those in the slot.
  Rejoin,     ///< The lanes in the slot become active too.
  Park,       ///< The active lanes wait in the slot.
  Open,       ///< Begins a loop or a switch.
  Admit,      ///< A Branch into one of its rounds or cases.
  Repeat,
  Close,  ///< The Rejoin at its end.
  Discard,
  End,

  // Only in the prologue.
  Constant,     ///< Its `detail` is the word.
  BufferSize,   ///< Its `detail` is a Buffer.
  TextureFact,  ///< As Texture; its results are those of TextureFact.
};

constexpr bool isArithmetic(Opcode opcode) {
  return opcode < Opcode::Assign;
}
constexpr bool isFlow(Opcode opcode) {
  return opcode >= Opcode::Start && opcode <= Opcode::End;
}

struct RegisterInfo {
  /// It has one value for a whole draw, which the prologue computes.
  bool isInvariant = false;
  /// An input or an output: it keeps its place from run to run.
  bool isPort = false;
  bool isWide = false;
  /// It holds part of a variable, and so is written more than once.
  bool isHome = false;
  uint32_t depth = 0;  ///< For a home, that of the scope which declares it.
  std::optional<Word> constant;
  uint32_t place = 0;  ///< Among the wide or the narrow registers, once allocated.
};
using Register = Id<RegisterInfo>;

/// A stretch of code that lanes enter together, and leave only as a whole or by parking.
struct Scope {
  Id<Scope> parent;
  uint32_t depth = 0;
};
using ScopeId = Id<Scope>;

struct Operation {
  Opcode opcode = Opcode::End;
  /// In both, one that is absent or not wanted has no id.
  std::vector<Register> results;
  std::vector<Register> operands;
  uint32_t detail = 0;
  ScopeId scope;
};

/// The operations from one Flow to the next, which the same lanes run.
struct Flow {
  uint32_t slot = 0;
  /// The scope that a Branch or Admit lets lanes into, or that a Park takes them out of.
  ScopeId scope;
  uint32_t branch = kUncounted;
  /// The Flow to go to if no lane is active. For Repeat, the Open to go on after.
  uint32_t target = 0;

  std::vector<ir::ValueId> instructions;  ///< Those that follow it, as far as they are counted.
  analysis::OpCost cost;                  ///< Their sum.
  uint32_t steps = 0;

  static constexpr uint32_t kUncounted = UINT32_MAX;
};

/// An If, Switch or Loop, once for each place where it is inlined.
struct BranchSite {
  ir::ValueId instruction;
  uint32_t outerLoop = Flow::kUncounted;
};

struct Buffer {
  enum class Kind : uint8_t { Uniform, Storage, Workgroup, Constants, TargetHeight };

  Kind kind = Kind::Uniform;
  ir::BindingPoint binding;

  bool operator==(const Buffer&) const = default;
};

struct BufferAccess {
  uint32_t buffer = 0;
  uint32_t offset = 0;
  uint32_t bytes = 4;
  ir::Op op = ir::Op::Load;
  bool isSigned = false;
};

/// Positions among the operands of a Texture operation.
enum TextureOperand : uint8_t {
  kCoordinate = 0,
  kLayer = 3,
  kReference,
  kLevel,
  kBias,
  kDdx,
  kDdy = kDdx + 3,
  kSample = kDdy + 3,
  kTexel,
  kTextureOperands = kTexel + 4,
};
enum TextureFact : uint8_t { kWidth, kHeight, kDepth, kLevels, kLayers, kSamples, kTextureFacts };

struct TextureSite {
  ir::Op op = ir::Op::TextureSample;
  ir::TextureType type;
  ir::BindingPoint texture;
  std::optional<ir::BindingPoint> sampler;
  std::array<int32_t, 3> offset{};
  uint32_t component = 0;
  std::optional<uint32_t> check;  ///< For texels that do not exist.
};

/// What makes the first operands of a Check invalid.
enum class Predicate : uint8_t {
  True,
  Negative,
  NotPositive,
  BelowOne,
  BeyondOne,     ///< In magnitude.
  NotWithinOne,  ///< In magnitude.
  Zero,
  IntZero,
  Equal,
  InvalidPower,  ///< base, exponent
  OutOfRange,    ///< index, count
  NotFinite,
};

/// Its operation has two operands for the predicate, and then those to show in an example.
struct Check {
  Predicate predicate = Predicate::True;
  uint32_t hazard = 0;
  ir::ValueId instruction;
  ir::ScalarKind shownKind = ir::ScalarKind::Float;
  Register subject;  ///< What the invalid operation makes.
};

struct HazardSite {
  HazardKind kind = HazardKind::Sqrt;
  Location location;
  /// Whether some path takes its NaN or infinity out of the stage, with nothing to clamp it.
  bool canEscape = false;
};

struct Code {
  std::vector<Operation> prologue;
  std::vector<Operation> body;
  Arena<RegisterInfo> registers;
  Arena<Scope> scopes;

  std::vector<Flow> flows;
  std::vector<BranchSite> branches;
  std::vector<Buffer> buffers;
  std::vector<BufferAccess> accesses;
  std::vector<TextureSite> textures;
  std::vector<Check> checks;
  std::vector<HazardSite> hazards;
  std::vector<Word> constants;  ///< The contents of the buffer of that kind.

  /// By port and component.
  std::vector<std::vector<Register>> inputs;
  std::vector<std::vector<Register>> outputs;
  /// Holds where each lane's workgroup starts in workgroup memory.
  Register workgroupStart;
  uint32_t workgroupBytes = 0;
  uint32_t arrayRows = 0;
  uint32_t slots = 0;
  uint32_t wideRegisters = 0;
  uint32_t narrowRegisters = 0;
  bool usesQuads = false;
};

/// Adds `item` to a table of Code, and gives its position.
template <class Item>
uint32_t addTo(std::vector<Item>& table, Item item) {
  table.push_back(std::move(item));
  return static_cast<uint32_t>(table.size() - 1);
}

}  // namespace matiz::sim
