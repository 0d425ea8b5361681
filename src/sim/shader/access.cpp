#include "sim/shader/access.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "sim/shader/hazards.hpp"

namespace matiz::sim {
namespace {

/// Helper lanes have no effect outside themselves.
LaneMask writingLanes(const Machine& machine) {
  LaneMask lanes = machine.active;
  for (uint32_t i = 0; i < machine.maskWords; ++i) lanes.words[i] &= machine.batch->real.words[i];
  return lanes;
}

/// The scalars of one size that a step may reach.
template <class Scalar>
class Reach {
 public:
  Reach(const Machine& machine, const Step& step) {
    const BufferAccess& access = machine.code.accesses[step.detail];
    const std::span<std::byte> bytes = machine.buffers[access.buffer].bytes;
    if (bytes.size() <= access.offset) return;
    first_ = reinterpret_cast<Scalar*>(bytes.data() + access.offset);
    count_ = (bytes.size() - access.offset) / sizeof(Scalar);
  }

  bool has(Word offset) const { return offset / sizeof(Scalar) < count_; }
  /// Other threads may use the same bytes, if the shader has a race.
  std::atomic_ref<Scalar> operator[](Word offset) const {
    return std::atomic_ref<Scalar>(first_[offset / sizeof(Scalar)]);
  }

 private:
  Scalar* first_ = nullptr;
  size_t count_ = 0;
};

template <class Scalar>
void readScalars(const Machine& machine, const Step& step) {
  const Reach<Scalar> reach(machine, step);
  const auto read = [&](Word offset) -> Word {
    return reach.has(offset) ? reach[offset].load(std::memory_order_relaxed) : 0;
  };
  if (!step.isWide) {
    std::fill_n(step.result, kGroupLanes, read(step.operands[0][0]));
    return;
  }
  forEachBit(machine.groups, [&, from = step.operands[0], to = step.result](uint32_t group) {
    for (uint32_t lane = group * kGroupLanes; lane < (group + 1) * kGroupLanes; ++lane) {
      to[lane] = read(from[lane]);
    }
  });
}

template <class Scalar>
void writeScalars(const Machine& machine, const Step& step) {
  const Reach<Scalar> reach(machine, step);
  forEachLane(writingLanes(machine), machine.groups, [&](uint32_t lane) {
    const Word offset = step.at(0, lane);
    if (!reach.has(offset)) return;
    reach[offset].store(static_cast<Scalar>(step.at(1, lane)), std::memory_order_relaxed);
  });
}

Word afterAtomic(const BufferAccess& access, Word old, Word value, Word expected) {
  using ir::Op;
  const bool isLess =
      access.isSigned ? static_cast<int32_t>(value) < static_cast<int32_t>(old) : value < old;
  switch (access.op) {
    case Op::AtomicLoad: return old;
    case Op::AtomicAdd: return old + value;
    case Op::AtomicSubtract: return old - value;
    case Op::AtomicMin: return isLess ? value : old;
    case Op::AtomicMax: return isLess ? old : value;
    case Op::AtomicAnd: return old & value;
    case Op::AtomicOr: return old | value;
    case Op::AtomicXor: return old ^ value;
    case Op::AtomicCompareExchange: return old == expected ? value : old;
    default: return value;
  }
}

void runAtomic(const Machine& machine, const Step& step) {
  const BufferAccess& access = machine.code.accesses[step.detail];
  const Reach<Word> reach(machine, step);
  if (step.result != nullptr) std::fill_n(step.result, machine.shape.lanes, 0);
  forEachLane(writingLanes(machine), machine.groups, [&](uint32_t lane) {
    if (!reach.has(step.at(0, lane))) return;
    const std::atomic_ref<Word> word = reach[step.at(0, lane)];
    Word old = word.load();
    for (;;) {
      const Word next = afterAtomic(access, old, step.at(1, lane), step.at(2, lane));
      if (next == old || word.compare_exchange_weak(old, next)) break;
    }
    if (step.result != nullptr) step.result[lane] = old;
  });
}

void meterAccess(const Machine& machine, const Step& step) {
  if (machine.meter == nullptr) return;
  const BufferAccess& access = machine.code.accesses[step.detail];
  const BoundBuffer& buffer = machine.buffers[access.buffer];
  const bool writes = access.op == ir::Op::Store;
  LaneMask lanes;
  forEachLane(writes ? writingLanes(machine) : machine.active, machine.groups, [&](uint32_t lane) {
    const uint64_t end = uint64_t{access.offset} + step.operands[0][lane] + access.bytes;
    if (end <= buffer.bytes.size()) lanes.set(lane);
  });
  machine.meter->touch(
      buffer.id, writes ? ResourceTraffic::Role::Write : ResourceTraffic::Role::Read,
      buffer.offset + access.offset, step.operands[0], access.bytes, {lanes, machine.groups});
}

/// The lanes' own arrays: a row has one scalar of each lane.
class Rows {
 public:
  Rows(Machine& machine, const Step& step)
      : groups_(machine.shape.lanes / kGroupLanes),
        first_(&machine.arrays[step.detail * groups_]),
        lastRow_(machine.code.arrayRows - 1 - step.detail) {}

  Group& group(Word row, uint32_t group) const {
    return first_[(std::min(row, lastRow_) * groups_) + group];
  }
  Word& at(Word row, uint32_t lane) const {
    return group(row, lane / kGroupLanes).lanes[lane % kGroupLanes];
  }

 private:
  size_t groups_;
  Group* first_;
  Word lastRow_;
};

void fetchRows(Machine& machine, const Step& step) {
  const Rows rows(machine, step);
  forEachBit(machine.groups, [&](uint32_t group) {
    const uint32_t first = group * kGroupLanes;
    if (step.spread[0] == 0) {
      std::memcpy(step.result + first, &rows.group(step.at(0, 0), group), sizeof(Group));
      return;
    }
    for (uint32_t lane = first; lane < first + kGroupLanes; ++lane) {
      step.result[lane] = rows.at(step.operands[0][lane], lane);
    }
  });
}

void putRows(Machine& machine, const Step& step) {
  const Rows rows(machine, step);
  GroupSet partial = machine.groups;
  if (step.spread[0] == 0) {
    forEachBit(machine.groups, [&](uint32_t group) {
      if (machine.active.group(group) != UINT16_MAX) return;
      std::memcpy(&rows.group(step.at(0, 0), group),
                  step.operands[1] + ((group * kGroupLanes) & step.spread[1]), sizeof(Group));
      partial &= ~(GroupSet{1} << group);
    });
  }
  forEachLane(machine.active, partial,
              [&](uint32_t lane) { rows.at(step.at(0, lane), lane) = step.at(1, lane); });
}

void clearRows(Machine& machine, const Step& step) {
  const Rows rows(machine, step);
  for (Word row = 0; row < step.at(0, 0); ++row) {
    forEachBit(machine.groups, [&](uint32_t group) { rows.group(row, group) = {}; });
  }
}

void runTexture(Machine& machine, const Step& step) {
  const TextureSite& site = machine.code.textures[step.detail];
  const TextureUnit& unit = *machine.textureUnits[step.detail];
  const TextureOperands& operands = machine.textureOperands[step.detail];
  const ActiveLanes lanes{machine.active, machine.groups};
  if (site.op == ir::Op::TextureSample) return unit.sample(operands, lanes, machine.meter);
  if (site.op == ir::Op::TextureGather) return unit.gather(operands, lanes, machine.meter);
  LaneMask outside;
  if (site.op == ir::Op::TextureLoad) {
    unit.load(operands, lanes, machine.meter, outside);
  } else {
    unit.store(operands, {writingLanes(machine), machine.groups}, machine.meter, outside);
  }
  if (site.check) noteHazard(machine, step, *site.check, outside);
}

}  // namespace

void runAccess(Machine& machine, const Step& step) {
  const auto isHalf = [&] { return machine.code.accesses[step.detail].bytes == 2; };
  switch (step.opcode) {
    case Opcode::Read:
      return isHalf() ? readScalars<uint16_t>(machine, step) : readScalars<Word>(machine, step);
    case Opcode::Write:
      return isHalf() ? writeScalars<uint16_t>(machine, step) : writeScalars<Word>(machine, step);
    case Opcode::Atomic: return runAtomic(machine, step);
    case Opcode::Meter: return meterAccess(machine, step);
    case Opcode::Fetch: return fetchRows(machine, step);
    case Opcode::Put: return putRows(machine, step);
    case Opcode::Clear: return clearRows(machine, step);
    default: return runTexture(machine, step);
  }
}

}  // namespace matiz::sim
