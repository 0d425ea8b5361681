// The third phase, up to the IR. It recurses over blocks alone.

#include "graph/lower.hpp"

#include "graph/declarations.hpp"
#include "graph/texture_slots.hpp"
#include "ir/builder.hpp"
#include "transform/hoist/hoist.hpp"

namespace matiz::graph {
namespace {

using ir::Builder;
using ir::ValueId;

class UnitLowering {
 public:
  UnitLowering(ir::Module& module, Declarations& declarations, const Unit& unit,
               std::span<const Placement> places, std::span<const ir::FunctionId> functions)
      : module_(module),
        declarations_(declarations),
        unit_(unit),
        places_(places),
        functions_(functions),
        results_(unit.size()) {}

  ir::FunctionId run() {
    if (const NodeData* source = unit_.function) {
      const Span span = declarations_.span(source->where);
      function_ = module_.addFunction(std::string(source->name()), typeOf(*source), span);
      for (const Node& parameter : source->operands().first(source->count - 1)) {
        module_.addParameter(function_, std::string(dataOf(parameter).name()),
                             typeOf(dataOf(parameter)), span);
      }
    } else {
      const std::span<const uint32_t> statements = unit_.operandsOf(unit_.root());
      const Span span =
          statements.empty() ? Span{} : declarations_.span(unit_[statements.back()].where);
      function_ =
          module_.addFunction(fmt::format("{}Main", ir::stageName(unit_.stage)), ir::kVoid, span);
    }
    lowerBlock({module_, module_[function_].body}, unit_.root());
    if (unit_.function == nullptr) declarations_.addEntryPoint(unit_.stage, function_);
    return function_;
  }

 private:
  /// How a Return leaves an inlined call. One that can be early runs in a Switch of one case.
  struct Exit {
    bool isEarly = false;
    ValueId result;       ///< If early, a variable.
    ValueId hasReturned;  ///< A variable that carries the Return out of inner loops and switches.
    uint32_t breakDepth = 0;
  };

  ir::TypeId typeOf(const NodeData& node) { return declarations_.type(node.type); }

  void lowerBlock(const Builder& b, uint32_t block) {
    for (const uint32_t statement : unit_.operandsOf(block)) {
      if (b.isTerminated()) return;
      for (uint32_t i = places_[statement].next; i != kNoValue; i = places_[i].next) lower(b, i);
      lower(b, statement);
    }
  }

  void lower(const Builder& b, uint32_t value) {
    const Builder here = b.at(declarations_.span(unit_[value].where));
    results_[value] = unit_[value].kind == Kind::Inlined ? lowerInlined(here, value)
                                                         : lowerOperation(here, value);
  }

  ValueId addressOf(const Builder& b, uint32_t value) {
    const NodeData& node = unit_[value];
    const std::span<const uint32_t> operands = unit_.operandsOf(value);
    if (node.is(Op::Member)) return b.member(addressOf(b, operands[0]), node.immediate);
    if (node.is(Op::Index)) {
      const ValueId base = addressOf(b, operands[0]);
      return b.index(base, valueOf(b, operands[1]));
    }
    if (results_[value]) return results_[value];
    if (node.kind != Kind::Resource && node.kind != Kind::Varying) {
      throw errorAt(node.where, "this is used before the statement that makes it");
    }
    return results_[value] = declarations_.resource(unit_.values[value], unit_.stage);
  }

  ValueId valueOf(const Builder& b, uint32_t value) {
    const NodeData& node = unit_[value];
    if (node.has(kAddress) || node.kind == Kind::Varying) return b.load(addressOf(b, value));
    if (results_[value]) return results_[value];
    if (node.isLiteral()) return results_[value] = declarations_.constant(node);
    if (node.kind == Kind::Parameter) return module_[function_].parameters[node.immediate];
    return addressOf(b, value);  // A texture or an override is its own value.
  }

  ir::Operands valuesOf(const Builder& b, std::span<const uint32_t> values) {
    ir::Operands ids;
    ids.reserve(values.size());
    for (const uint32_t value : values) ids.push_back(valueOf(b, value));
    return ids;
  }

  ValueId lowerOperation(const Builder& b, uint32_t value) {
    const NodeData& node = unit_[value];
    const std::span<const uint32_t> operands = unit_.operandsOf(value);
    switch (node.op) {
      case Op::Variable:
        return b.variable(std::string(node.name()), typeOf(node), valueOf(b, operands[0]));
      case Op::Let: return b.let(std::string(node.name()), valueOf(b, operands[0]));
      case Op::Load: return b.load(addressOf(b, operands[0]));
      case Op::Store: {
        const ValueId stored = valueOf(b, operands[1]);
        return b.store(addressOf(b, operands[0]), stored, ir::Swizzle::unpack(node.immediate));
      }
      case Op::Member:
      case Op::Index:
      case Op::Construct:
      case Op::Swizzle:
      case Op::Convert:
      case Op::Bitcast:
      case Op::Yield:
      case Op::Break:
      case Op::Continue:
      case Op::Discard:
        return b.append({.op = node.op,
                         .type = typeOf(node),
                         .immediate = node.immediate,
                         .operands = valuesOf(b, operands)});
      case Op::Call:
        return b.call(functions_[unit_.values[operands[0]].link], valuesOf(b, operands.subspan(1)));
      case Op::Select: return lowerSelect(b, typeOf(node), valuesOf(b, operands));
      case Op::If: return lowerIf(b, operands);
      case Op::Switch:
      case Op::Loop: return lowerBreakable(b, value);
      case Op::Return:
        return lowerReturn(b, operands.empty() ? ValueId{} : valueOf(b, operands[0]));
      default: break;
    }
    const ir::Traits traits = ir::info(node.op).traits;
    if ((traits & ir::kTexture) != 0) return lowerTexture(b, node, operands);
    if ((traits & ir::kAtomic) == 0 && node.op != Op::ArrayLength) {
      return b.op(node.op, valuesOf(b, operands));
    }
    ir::Operands ids = valuesOf(b, operands.subspan(1));
    ids.insert(ids.begin(), addressOf(b, operands[0]));
    return b.op(node.op, std::move(ids));
  }

  ValueId lowerSelect(const Builder& b, ir::TypeId type, ir::Operands operands) {
    if (module_[type].isScalarOrVector()) return b.op(Op::Select, std::move(operands));
    const ValueId branch = b.branch(operands[2], type);
    b.inside(branch, ir::kThen).jump(Op::Yield, operands[1]);
    b.inside(branch, ir::kElse).jump(Op::Yield, operands[0]);
    return branch;
  }

  ValueId lowerTexture(const Builder& b, const NodeData& node, std::span<const uint32_t> operands) {
    using Call = ir::TextureCall;
    constexpr ValueId Call::* kFields[kTextureSlotCount] = {
        &Call::texture, &Call::coordinate, &Call::layer, &Call::reference, &Call::level,
        &Call::bias,    &Call::ddx,        &Call::ddy,   &Call::offset,    &Call::texel};
    Call call;
    size_t next = 0;
    for (uint8_t slot = 0; slot < kTextureSlotCount; ++slot) {
      if (hasSlot(node, TextureSlot{slot})) call.*kFields[slot] = valueOf(b, operands[next++]);
    }
    if (node.op == Op::TextureSample) {
      call.sampler = declarations_.sampler(unit_[operands[0]], hasSlot(node, kReferenceSlot));
      if (unit_.stage != Stage::Fragment && hasImplicitLevel(node)) call.level = b.zero(ir::kFloat);
    }
    return b.texture(node.op, call);
  }

  ValueId lowerIf(const Builder& b, std::span<const uint32_t> operands) {
    const ValueId branch = b.branch(valueOf(b, operands[0]));
    for (const size_t arm : {ir::kThen, ir::kElse}) {
      lowerBlock(b.inside(branch, arm), operands[arm + 1]);
    }
    return branch;
  }

  ValueId lowerBreakable(const Builder& b, uint32_t value) {
    const std::span<const uint32_t> operands = unit_.operandsOf(value);
    if (exit_ != nullptr) ++exit_->breakDepth;
    const ValueId control =
        unit_[value].is(Op::Loop) ? lowerLoop(b, operands) : lowerSwitch(b, operands);
    if (exit_ == nullptr) return control;
    --exit_->breakDepth;
    if ((unit_.traits[value] & kReturns) != 0) {
      b.inside(b.branch(b.load(exit_->hasReturned)), ir::kThen).jump(Op::Break);
    }
    return control;
  }

  ValueId lowerLoop(const Builder& b, std::span<const uint32_t> blocks) {
    const ValueId loop = b.loop();
    for (size_t i = 0; i < blocks.size(); ++i) lowerBlock(b.inside(loop, i), blocks[i]);
    return loop;
  }

  ValueId lowerSwitch(const Builder& b, std::span<const uint32_t> operands) {
    const ValueId control = b.switchOn(valueOf(b, operands[0]));
    std::vector<ValueId> labels;
    bool isDefault = false;
    for (const uint32_t operand : operands.subspan(1)) {
      if (unit_[operand].kind != Kind::Block) {
        labels.push_back(valueOf(b, operand));
        continue;
      }
      isDefault = labels.empty();
      lowerBlock(b.addCase(control, std::exchange(labels, {}), isDefault), operand);
    }
    if (!isDefault) b.addCase(control, {}, true);
    return control;
  }

  ValueId lowerReturn(const Builder& b, ValueId result) {
    if (exit_ == nullptr) return b.jump(Op::Return, result);
    if (!exit_->isEarly) return exit_->result = result;
    if (result) b.store(exit_->result, result);
    if (exit_->breakDepth != 0) b.store(exit_->hasReturned, b.boolean(true));
    return b.jump(Op::Break);
  }

  ValueId lowerInlined(const Builder& b, uint32_t value) {
    const NodeData& node = unit_[value];
    const uint32_t block = unit_.operandsOf(value)[0];
    const bool givesNothing = node.type == tsl::void_;
    if (givesNothing && value == unit_.operandsOf(unit_.root()).back()) {
      // Nothing follows it, so its Returns can be real ones.
      lowerBlock(b, block);
      return {};
    }
    Exit exit{.isEarly = node.immediate != 0};
    Exit* const outer = std::exchange(exit_, &exit);
    if (exit.isEarly) {
      if (!givesNothing) exit.result = b.variable("result", typeOf(node));
      exit.hasReturned = b.variable("hasReturned", ir::kBool);
    }
    lowerBlock(exit.isEarly ? b.addCase(b.switchOn(b.zero(ir::kInt)), {}, true) : b, block);
    exit_ = outer;
    return exit.isEarly && !givesNothing ? b.load(exit.result) : exit.result;
  }

  ir::Module& module_;
  Declarations& declarations_;
  const Unit& unit_;
  std::span<const Placement> places_;
  std::span<const ir::FunctionId> functions_;
  std::vector<ValueId> results_;
  ir::FunctionId function_;
  Exit* exit_ = nullptr;  ///< Null where a Return is a real one.
};

}  // namespace

Lowered lower(const tsl::Program& program, const tsl::BuildOptions& options) {
  const Graph graph = setUp(program);
  const Analysis analysis = analyze(graph);
  Lowered lowered;
  Declarations declarations(lowered.module, graph, analysis, options);
  std::vector<ir::FunctionId> functions;
  functions.reserve(graph.units.size());
  for (size_t i = 0; i < graph.units.size(); ++i) {
    UnitLowering unit(lowered.module, declarations, graph.units[i], analysis.placements[i],
                      functions);
    functions.push_back(unit.run());
  }
  lowered.defaults = declarations.finish();
  if (options.optimize) transform::hoist::hoistToVertex(lowered.module);
  return lowered;
}

}  // namespace matiz::graph
