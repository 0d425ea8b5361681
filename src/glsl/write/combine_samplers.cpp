#include "glsl/write/combine_samplers.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "ir/texture_call.hpp"
#include "ir/walk.hpp"

namespace matiz::glsl::writing {
namespace {

using namespace ir;

/// A texture and a sampler, each a global or a parameter, and the handle that stands for both.
struct Pair {
  ValueId texture;
  ValueId sampler;          ///< None for a load or a size, which can share another pair's handle.
  bool isSizeOnly = false;  ///< Even that of a comparison.
  ValueId combined;
};

struct Pairs {
  std::vector<Pair> list;
  std::unordered_map<ValueId, std::vector<size_t>> byTexture;  ///< Positions in `list`.
};

class SamplerCombiner {
 public:
  explicit SamplerCombiner(Module& module)
      : module_(module), parameters_(module.functions.size()) {}

  void run() {
    const std::vector<FunctionId> functions = reachableFunctions(module_);
    std::vector<Pair> wanted;
    for (const FunctionId function : functions) findPairs(function, wanted);
    globals_ = distinct(std::move(wanted));
    for (Pair& pair : globals_.list) pair.combined = addGlobal(pair);
    // Callers first, since a call is rewritten by its callee's old parameters.
    for (size_t i = functions.size(); i-- > 0;) replaceHandles(functions[i]);
  }

 private:
  bool isParameter(ValueId id) const { return id && module_[id].op == Op::Parameter; }
  bool isLocal(const Pair& pair) const {
    return isParameter(pair.texture) || isParameter(pair.sampler);
  }
  bool compares(ValueId sampler) const { return sampler && module_.typeOf(sampler).comparison; }

  bool serves(const Pair& given, const Pair& wanted) const {
    if (wanted.sampler) return given.sampler == wanted.sampler;
    return wanted.isSizeOnly || !compares(given.sampler);
  }

  const Pair* find(const Pairs& pairs, const Pair& wanted) const {
    const auto positions = pairs.byTexture.find(wanted.texture);
    if (positions == pairs.byTexture.end()) return nullptr;
    for (const size_t position : positions->second) {
      if (serves(pairs.list[position], wanted)) return &pairs.list[position];
    }
    return nullptr;
  }

  Pairs distinct(std::vector<Pair> wanted) const {
    std::ranges::stable_partition(wanted, [](const Pair& pair) { return !!pair.sampler; });
    Pairs pairs;
    for (const Pair& pair : wanted) {
      if (find(pairs, pair) != nullptr) continue;
      pairs.byTexture[pair.texture].push_back(pairs.list.size());
      pairs.list.push_back({pair.texture, pair.sampler});
    }
    return pairs;
  }

  Pair pairOf(const Instruction& operation) const {
    const TextureCall call = TextureCall::of(operation);
    return {rootOf(module_, call.texture), call.sampler ? rootOf(module_, call.sampler) : ValueId{},
            operation.op == Op::TextureSize};
  }

  /// What a pair of the callee is to its caller.
  Pair passed(const Instruction& call, const Pair& pair) const {
    const std::vector<ValueId>& parameters = module_[call.callee()].parameters;
    const auto argument = [&](ValueId id) {
      if (!isParameter(id)) return id;
      return rootOf(module_, call.operands[std::ranges::find(parameters, id) - parameters.begin()]);
    };
    return {argument(pair.texture), argument(pair.sampler)};
  }

  void findPairs(FunctionId function, std::vector<Pair>& global) {
    std::vector<Pair> local;
    const auto add = [&](const Pair& pair) { (isLocal(pair) ? local : global).push_back(pair); };
    walk(module_, module_[function].body, [&](ValueId id) {
      const Instruction& instruction = module_[id];
      if (has(instruction.op, kTexture)) add(pairOf(instruction));
      if (instruction.op != Op::Call) return;
      for (const Pair& pair : parameters_[instruction.callee().index].list)
        add(passed(instruction, pair));
    });
    parameters_[function.index] = distinct(std::move(local));
  }

  TypeId typeOf(const Pair& pair) const {
    TextureType texture = module_.typeOf(pair.texture).texture;
    texture.depth = compares(pair.sampler);
    if (texture.dimension == Dimension::D1) texture.dimension = Dimension::D2;
    return module_.types.texture(texture);
  }

  ValueId addGlobal(const Pair& pair) {
    const Instruction& texture = module_[pair.texture];
    Global global = module_[texture.global()];
    global.type = typeOf(pair);
    if (pair.sampler) {
      global.sampler = module_[pair.sampler].global();
    } else if (global.sampler && compares(module_[global.sampler].value)) {
      global.sampler = {};
    }
    const ValueId value = module_[module_.addGlobal(texture.name, global, {}, texture.span)].value;
    module_[value].precision = texture.precision;
    return value;
  }

  /// Calls `visit` on the pairs that take the place of one of `function`'s old parameters.
  template <class Visit>
  void forPairsAt(FunctionId function, ValueId parameter, const Visit& visit) {
    for (Pair& pair : parameters_[function.index].list) {
      if ((isParameter(pair.texture) ? pair.texture : pair.sampler) == parameter) visit(pair);
    }
  }

  void replaceHandles(FunctionId function) {
    for (const ValueId old : std::exchange(module_[function].parameters, {})) {
      if (!module_.typeOf(old).isHandle()) module_[function].parameters.push_back(old);
      forPairsAt(function, old, [&](Pair& pair) {
        pair.combined = module_.addParameter(function, module_[old].name, typeOf(pair));
        module_[pair.combined].precision = module_[pair.texture].precision;
      });
    }
    walk(module_, module_[function].body, [&](ValueId id) {
      Instruction& instruction = module_[id];
      if (instruction.op == Op::Call) replaceArguments(function, instruction);
      if (!has(instruction.op, kTexture)) return;
      TextureCall call = TextureCall::of(instruction);
      call.texture = handleFor(function, pairOf(instruction));
      call.sampler = {};
      call.writeTo(instruction);
    });
  }

  void replaceArguments(FunctionId caller, Instruction& call) {
    std::vector<ValueId> arguments;
    for (size_t i = 0; i < call.operands.size(); ++i) {
      if (!module_.typeOf(call.operands[i]).isHandle()) arguments.push_back(call.operands[i]);
      forPairsAt(call.callee(), module_[call.callee()].parameters[i], [&](const Pair& pair) {
        arguments.push_back(handleFor(caller, passed(call, pair)));
      });
    }
    call.operands = arguments;
  }

  ValueId handleFor(FunctionId function, const Pair& pair) const {
    return find(isLocal(pair) ? parameters_[function.index] : globals_, pair)->combined;
  }

  Module& module_;
  Pairs globals_;
  std::vector<Pairs> parameters_;  ///< By function.
};

}  // namespace

void combineSamplers(Module& module) {
  const auto needsHandle = [&](const Instruction& each) {
    return has(each.op, kTexture) || (each.op == Op::Parameter && module[each.type].isHandle());
  };
  if (std::ranges::any_of(module.instructions, needsHandle)) SamplerCombiner(module).run();
}

}  // namespace matiz::glsl::writing
