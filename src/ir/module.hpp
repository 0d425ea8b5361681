#pragma once

// The IR: typed, with structured control flow. Every reader ends here and every writer starts here.
//
// An instruction is its own result. Results never change; what changes is memory, through Load and
// Store. Instructions run in block order, and a result is visible later in its block and in the
// blocks nested there. The root block holds what is declared outside functions, and is visible in
// all of them. Functions do not recurse.
//
// A terminator can only be a block's last instruction; a block without one falls off its end.
//
//   If      operands: condition. blocks: then, else. One with a result, as for ?:, && and ||, ends
//           both blocks with Yield and is not left in any other way.
//   Switch  operands: selector. blocks: one for each case, exactly one of them the default. No
//           case falls through.
//   Loop    blocks: setup, test, body, step. Runs setup once, then the others over and over. Test
//           and step may end in a Yield of a bool, where false leaves the loop; neither jumps in
//           any other way. Setup has no control flow of its own but Ifs with results, and what it
//           declares is visible in the other three.
//   Break leaves the nearest Loop or Switch. Continue goes to the nearest Loop's step.
//   Discard is no terminator, but nothing after it has any effect.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/arena.hpp"
#include "base/id_table.hpp"
#include "base/small_vector.hpp"
#include "base/source.hpp"
#include "ir/constant.hpp"
#include "ir/op.hpp"
#include "ir/swizzle.hpp"
#include "ir/type.hpp"
#include "matiz/reflection.hpp"

namespace matiz::ir {

struct Block;
struct Function;
struct Global;
using BlockId = Id<Block>;
using FunctionId = Id<Function>;
using GlobalId = Id<Global>;

// Positions in Instruction::blocks.
enum IfBlock : uint8_t { kThen, kElse };
enum LoopBlock : uint8_t { kSetup, kTest, kBody, kStep };

using Operands = SmallVector<ValueId, 4>;

struct Instruction {
  Op op = Op::Constant;
  Precision precision = Precision::None;  ///< Of a declaration.
  TypeId type = kVoid;
  uint32_t immediate = 0;  ///< Its meaning is in the op's row of ops.def.
  Operands operands;
  std::vector<BlockId> blocks;
  /// Of a declaration, as the user wrote it: not unique, and not always legal in the target.
  std::string name;
  Span span;

  FunctionId callee() const { return {immediate}; }
  GlobalId global() const { return {immediate}; }
  Swizzle swizzle() const { return Swizzle::unpack(immediate); }
};

struct Block {
  std::vector<ValueId> instructions;
  /// For a case of a Switch: the constants that select it, and whether all others do.
  std::vector<ValueId> labels;
  bool isDefault = false;
};

/// GLSL's `out` and `inout` parameters are pointers into the Function space. Pointer arguments of
/// one call never overlap where the callee writes one of them.
struct Function {
  std::string name;
  TypeId result = kVoid;
  Precision precision = Precision::None;
  std::vector<ValueId> parameters;
  BlockId body;
  Span span;
};

using matiz::BindingPoint;
using matiz::Stage;

/// "vertex", "fragment" or "compute".
std::string_view stageName(Stage stage);

/// Inputs and outputs that the pipeline gives a meaning. Indices and masks are uints.
enum class BuiltinValue : uint8_t {
  None,
  VertexIndex,
  InstanceIndex,
  Position,
  PointSize,  ///< GL only.
  FragCoord,
  FrontFacing,
  PointCoord,  ///< GL only.
  FragDepth,
  SampleIndex,
  SampleMask,
  LocalInvocationId,
  LocalInvocationIndex,
  GlobalInvocationId,
  WorkgroupId,
  NumWorkgroups,
};

enum class Interpolation : uint8_t { Perspective, Linear, Flat };
enum class Sampling : uint8_t { Center, Centroid, Sample };

/// How an Input or Output meets the pipeline. Those with a location are scalars or vectors.
struct StageIo {
  BuiltinValue builtin = BuiltinValue::None;
  uint32_t location = 0;
  Interpolation interpolation = Interpolation::Perspective;
  Sampling sampling = Sampling::Center;
  bool invariant = false;
};

/// The rules that place a type's parts in a buffer.
enum class Packing : uint8_t { Wgsl, Std140 };

/// A variable or resource outside all functions. Its name and span are those of `value`.
struct Global {
  /// Its Op::Global: a pointer to `type`, or for a texture or sampler the handle itself.
  ValueId value;
  TypeId type;
  AddressSpace space = AddressSpace::Private;
  Access access = Access::ReadWrite;
  StageIo io;
  /// Every resource has one. GLSL's are given by its reader.
  BindingPoint binding;
  Packing packing = Packing::Wgsl;
  /// GLSL's loose uniforms share one binding, and each starts at its own byte of that buffer.
  std::optional<uint32_t> looseOffset;
  /// For a texture that GLSL declared as a `sampler2D` or the like: its other half.
  GlobalId sampler;
  /// A float uniform that a change of coordinates added. Whoever draws sets it, in pixels.
  bool isTargetHeight = false;

  /// Whether a host binds something to it.
  bool isResource() const {
    return space == AddressSpace::Uniform || space == AddressSpace::Storage ||
           space == AddressSpace::Handle;
  }
};

/// Its function takes nothing and returns nothing: a stage talks through its globals.
struct EntryPoint {
  std::string name;
  Stage stage = Stage::Fragment;
  FunctionId function;
  std::vector<GlobalId> inputs;
  std::vector<GlobalId> outputs;
  /// For Compute: constants or values of the root block.
  std::array<ValueId, 3> workgroupSize;
};

/// WebGpu has clip depth 0..w and row 0 on top; Gl has -w..w and row 0 at the bottom, in targets
/// and in 2D textures alike.
enum class Coordinates : uint8_t { WebGpu, Gl };

/// A plain value: copy it to try a rewrite. Whatever no entry point reaches is ignored.
class Module {
 public:
  Module() : root(blocks.add({})) {}

  Instruction& operator[](ValueId id) { return instructions[id]; }
  const Instruction& operator[](ValueId id) const { return instructions[id]; }
  Block& operator[](BlockId id) { return blocks[id]; }
  const Block& operator[](BlockId id) const { return blocks[id]; }
  Function& operator[](FunctionId id) { return functions[id]; }
  const Function& operator[](FunctionId id) const { return functions[id]; }
  Global& operator[](GlobalId id) { return globals[id]; }
  const Global& operator[](GlobalId id) const { return globals[id]; }
  const Type& operator[](TypeId id) const { return types[id]; }

  const Type& typeOf(ValueId id) const { return types[instructions[id].type]; }
  const std::string& nameOf(GlobalId id) const { return instructions[globals[id].value].name; }
  /// The type of a value, or of what a pointer points at.
  TypeId valueTypeOf(ValueId id) const {
    const Type& type = typeOf(id);
    return type.kind == TypeKind::Pointer ? type.element : instructions[id].type;
  }
  /// What the Yield that ends `block` gives, if it ends in one.
  ValueId yieldOf(BlockId block) const;

  /// Equal constants are one value. `use` is the place to blame if they grow too large.
  ValueId constant(Constant value, const Span& use = {});
  /// Null unless `id` is an Op::Constant. evaluate.hpp folds expressions.
  const Constant* asConstant(ValueId id) const {
    const Instruction& instruction = instructions[id];
    return instruction.op == Op::Constant ? &constants_[{instruction.immediate}] : nullptr;
  }

  /// Declares `global` at the end of the root block, and fills in its `value`.
  GlobalId addGlobal(std::string name, Global global, ValueId initial = {}, Span span = {});
  FunctionId addFunction(std::string name, TypeId result = kVoid, Span span = {});
  ValueId addParameter(FunctionId function, std::string name, TypeId type, Span span = {});

  /// Null if there is none. An empty name takes the first of that stage.
  EntryPoint* findEntryPoint(Stage stage, std::string_view name = {});
  const EntryPoint* findEntryPoint(Stage stage, std::string_view name = {}) const;

  SourceMap sources;
  Coordinates coordinates = Coordinates::WebGpu;
  /// False for GLSL, which leaves x / 0, a negative % and an index out of range undefined: a
  /// writer then need not spend code on them.
  bool definesEdgeCases = true;

  Types types;
  Arena<Instruction> instructions;
  Arena<Block> blocks;
  Arena<Function> functions;
  Arena<Global> globals;
  std::vector<EntryPoint> entryPoints;
  BlockId root;

 private:
  Arena<Constant> constants_;
  IdTable<Instruction> constantsByHash_;
  size_t spentScalars_ = 0;
};

}  // namespace matiz::ir
