#pragma once

// What the files that turn IR into Code share.

#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "analysis/slice.hpp"
#include "ir/evaluate.hpp"
#include "ir/module.hpp"
#include "sim/shader/lower/emitter.hpp"
#include "sim/shader/lower/variables.hpp"

namespace matiz::sim {

/// Where a pointer or a handle leads. All of it is known while compiling, but for the indices.
struct Pointer {
  enum class Kind : uint8_t {
    Registers,  ///< `offset` is a scalar of Variables.
    Rows,       ///< It is a row of the lanes' own arrays, for variables that have an array.
    Bytes,      ///< It is a byte of `buffer`.
    Handle,
  };
  /// One of the parts of a vector or matrix in registers that an index may have picked.
  struct Choice {
    Register isPicked;
    uint32_t offset = 0;
  };

  Kind kind = Kind::Registers;
  ir::TypeId type;
  uint32_t offset = 0;
  Register indexed;  ///< A further offset, for Rows and Bytes.
  std::vector<Choice> choices{{}};

  Variable variable;  ///< All of it, for Registers.
  uint32_t buffer = 0;
  ir::Packing packing = ir::Packing::Wgsl;
  bool isReadOnly = false;
  ir::BindingPoint binding;  ///< For Handle.
};

/// One entry point on its way to Code. Functions do not recurse, so each IR value has one meaning
/// at a time, which inlining its function again replaces.
struct Lowering {
  Lowering(const ir::Module& module, const ir::EntryPoint& entry, uint32_t counted, Code& code);

  /// Of any value that is no pointer.
  const Scalars& scalarsOf(ir::ValueId id);
  Scalars scalarsOf(const ir::Constant& constant);
  Scalars zeros(ir::TypeId type);
  /// The rows or bytes that a pointer's indices add to its offset.
  Register furtherOffset(const Pointer& pointer) {
    return pointer.indexed ? pointer.indexed : emit.word(0);
  }
  /// Null unless `id` is constant and valid.
  const ir::Constant* constantOf(ir::ValueId id);

  /// Whether `id` is one of the user's instructions that a driver would keep, in code that counts.
  bool counts(ir::ValueId id) const { return id.index < counted && live.contains(id); }

  /// Notes, for the instruction in hand, that `predicate` makes `tested` invalid.
  void check(HazardKind kind, Predicate predicate, std::array<Register, 2> tested,
             const Scalars& shown, ir::ScalarKind shownKind, Register subject = {});
  /// The entry of Code::checks for such a note, unless nobody would read it.
  std::optional<uint32_t> addCheck(HazardKind kind, Check check);
  /// Notes that the instruction in hand needs the whole of each quad.
  void useQuads();
  /// Notes that a value of this kind leaves the stage.
  void watch(Register value, ir::ScalarKind kind);

  const ir::Module& module;
  const ir::EntryPoint& entry;
  const uint32_t counted;
  const analysis::Slice live;
  Code& code;
  Emitter emit;
  Variables variables;

  ir::ValueId current;
  std::vector<Scalars> values;
  std::unordered_map<ir::ValueId, Pointer> pointers;
  uint32_t arrayRowsInUse = 0;
  /// Constant arrays that an index has put in Code::constants, and the byte where each starts.
  std::map<Scalars, uint32_t> tables;
  /// The entries of Code::accesses that read, by buffer and offset.
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> reads;

 private:
  uint32_t hazardAt(Range range, HazardKind kind);

  ir::Folder folder_;
  std::tuple<ir::ValueId, size_t, std::array<Register, 2>> lastQuestion_;
  std::map<std::pair<uint32_t, HazardKind>, uint32_t> hazardsByPosition_;
  std::map<std::tuple<std::string, uint32_t, HazardKind>, uint32_t> hazardsByLine_;
};

/// The kind of each scalar of a value.
std::vector<ir::ScalarKind> scalarKinds(const ir::Types& types, ir::TypeId type);

inline bool isPointerOrHandle(const ir::Type& type) {
  return type.kind == ir::TypeKind::Pointer || type.isHandle();
}

// One component of an operation that works by component.
Register lowerFloat(Lowering& lowering, ir::Op op, std::array<Register, 3> operands);
Register lowerInteger(Lowering& lowering, ir::Op op, bool isSigned,
                      std::array<Register, 4> operands);

// These give nothing for an operation of another topic.
std::optional<Scalars> lowerGeometry(Lowering& lowering, const ir::Instruction& instruction);
std::optional<Scalars> lowerConversion(Lowering& lowering, const ir::Instruction& instruction);

// pointers.cpp and buffers.cpp
Pointer declareVariable(Lowering& lowering, ir::TypeId type, const Scalars* initial);
Pointer declareBuffer(Lowering& lowering, const ir::Global& global);
/// Member or Index, of a pointer and of a value.
Pointer lowerPointerPart(Lowering& lowering, const ir::Instruction& instruction);
Scalars lowerValuePart(Lowering& lowering, const ir::Instruction& instruction);
Scalars load(Lowering& lowering, const Pointer& pointer);
void store(Lowering& lowering, const Pointer& pointer, const Scalars& value,
           ir::Swizzle components);
uint32_t bufferIndex(Code& code, const Buffer& buffer);
Scalars readBytes(Lowering& lowering, const Pointer& pointer);
void writeBytes(Lowering& lowering, const Pointer& pointer, const Scalars& value);
/// Of an array in a buffer, however it is sized.
Register arrayLength(Lowering& lowering, const Pointer& pointer);
Scalars lowerAtomic(Lowering& lowering, const ir::Instruction& instruction);

// textures.cpp
Scalars lowerTexture(Lowering& lowering, const ir::Instruction& instruction);

// instructions.cpp
/// Any instruction but control flow.
void lowerSimple(Lowering& lowering, ir::ValueId id);

}  // namespace matiz::sim
