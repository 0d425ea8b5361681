#include <algorithm>

#include "base/error.hpp"
#include "sim/shader/passes/lifetimes.hpp"
#include "sim/shader/passes/passes.hpp"

namespace matiz::sim {
namespace {

class RegisterPool {
 public:
  explicit RegisterPool(Code& code) : code_(code) {}

  void take(Register id) {
    RegisterInfo& info = code_.registers[id];
    std::vector<uint32_t>& free = freeOf(info);
    if (free.empty()) {
      info.place = (info.isWide ? code_.wideRegisters : code_.narrowRegisters)++;
    } else {
      info.place = free.back();
      free.pop_back();
    }
  }

  void release(Register id) { freeOf(code_.registers[id]).push_back(code_.registers[id].place); }

 private:
  std::vector<uint32_t>& freeOf(const RegisterInfo& info) { return free_[info.isWide ? 1 : 0]; }

  Code& code_;
  std::array<std::vector<uint32_t>, 2> free_;
};

}  // namespace

void allocateRegisters(Code& code) {
  RegisterPool pool(code);
  for (const Operation& operation : code.prologue) {
    for (const Register result : operation.results) {
      if (result) pool.take(result);
    }
  }
  const std::vector<Lifetime> lifetimes = lifetimesOf(code);
  std::vector<std::vector<Register>> starting(code.body.size());
  std::vector<std::vector<Register>> ending(code.body.size());
  for (const Register id : code.registers.ids()) {
    const auto [first, last] = lifetimes[id.index];
    if (code.registers[id].isPort) {
      pool.take(id);
    } else if (!code.registers[id].isInvariant && first <= last) {
      starting[first].push_back(id);
      ending[last].push_back(id);
    }
  }

  const auto take = [&](Register id) { pool.take(id); };
  const auto release = [&](Register id) { pool.release(id); };
  for (size_t at = 0; at < code.body.size(); ++at) {
    // Arithmetic can write over an operand, unless its result is never read again.
    const bool worksInPlace =
        isArithmetic(code.body[at].opcode) &&
        std::ranges::find_first_of(starting[at], ending[at]) == starting[at].end();
    if (worksInPlace) std::ranges::for_each(ending[at], release);
    std::ranges::for_each(starting[at], take);
    if (!worksInPlace) std::ranges::for_each(ending[at], release);
  }
  if (code.wideRegisters > kMostScalars) {
    throw inputError("the shader holds more than {} scalars at once, the simulator's limit",
                     kMostScalars);
  }
}

}  // namespace matiz::sim
