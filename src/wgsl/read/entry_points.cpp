#include "wgsl/read/entry_points.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "ir/walk.hpp"
#include "wgsl/read/attributes.hpp"
#include "wgsl/read/expressions.hpp"
#include "wgsl/read/types.hpp"
#include "wgsl/spelling.hpp"

namespace matiz::wgsl::reading {
namespace {

using ir::BuiltinValue;
using ir::Stage;

/// The type of a built-in value, or no id where the stage has no such input or output.
TypeId builtinType(BuiltinValue builtin, Stage stage, bool isInput) {
  using enum BuiltinValue;
  const auto where = [&](Stage own, bool isOwnInput, TypeId type) {
    return stage == own && isInput == isOwnInput ? type : TypeId{};
  };
  switch (builtin) {
    case VertexIndex:
    case InstanceIndex: return where(Stage::Vertex, true, ir::kUint);
    case Position: return where(Stage::Vertex, false, ir::kVec4);
    case FragCoord: return where(Stage::Fragment, true, ir::kVec4);
    case FrontFacing: return where(Stage::Fragment, true, ir::kBool);
    case FragDepth: return where(Stage::Fragment, false, ir::kFloat);
    case SampleIndex: return where(Stage::Fragment, true, ir::kUint);
    case SampleMask: return where(Stage::Fragment, isInput, ir::kUint);
    case LocalInvocationIndex: return where(Stage::Compute, true, ir::kUint);
    default: return where(Stage::Compute, true, ir::vectorType(ScalarKind::Uint, 3));
  }
}

/// Declares one side of a stage: its inputs or its outputs.
class StageSide {
 public:
  StageSide(Context& context, Stage stage, AddressSpace space)
      : context_(context), stage_(stage), space_(space), isInput_(space == AddressSpace::Input) {}

  /// The globals of a parameter or of the result. The result has no name.
  std::vector<ir::GlobalId> add(std::string_view name, TypeId type, List<Attribute> attributes,
                                Range range) {
    const auto structure = context_.structs.find(type);
    if (structure == context_.structs.end()) {
      return {addOne(name, type, readAttributes(context_, attributes, kOnStageValue), range)};
    }
    readAttributes(context_, attributes, kOnOther);
    std::vector<ir::GlobalId> globals;
    for (const Declaration* member : structure->second->parts) {
      globals.push_back(
          addOne(member->name->text, context_.module[type].members[globals.size()].type,
                 readAttributes(context_, member->attributes, kOnMember), member->range));
    }
    return globals;
  }

 private:
  ir::GlobalId addOne(std::string_view name, TypeId type, const Attributes& given, Range range) {
    ir::StageIo io = given.io;
    if (io.builtin == BuiltinValue::Position && isInput_) io.builtin = BuiltinValue::FragCoord;
    io.builtin == BuiltinValue::None ? checkLocation(given, type, range)
                                     : checkBuiltin(io.builtin, type, range);
    if (const auto [earlier, isNew] = places_.emplace(std::pair(io.builtin, io.location), range);
        !isNew) {
      throw context_.conflict(range,
                              fmt::format("two {}s have this {}", side(),
                                          given.location ? "location" : "built-in value"),
                              earlier->second);
    }
    if (given.location && ++locations_ > limits::kLocations) {
      throw context_.error(range, "the {}s take more than {} locations", side(),
                           limits::kLocations);
    }
    if (name.empty()) name = given.location ? "color" : builtinName(io.builtin);
    return context_.module.addGlobal(std::string(name),
                                     {.type = type,
                                      .space = space_,
                                      .access = isInput_ ? ir::Access::Read : ir::Access::ReadWrite,
                                      .io = io},
                                     {}, Span::of(range));
  }

  std::string_view side() const { return isInput_ ? "input" : "output"; }

  void checkLocation(const Attributes& given, TypeId type, Range range) const {
    if (!given.location || stage_ == Stage::Compute) {
      throw context_.error(range, "a {} {} needs {}'@builtin'", ir::stageName(stage_), side(),
                           stage_ == Stage::Compute ? "" : "'@location' or ");
    }
    const ir::Type& shape = context_.module[type];
    if (!shape.isScalarOrVector() || shape.scalar == ScalarKind::Bool) {
      throw context_.error(range, "a location holds a number or a vector of numbers, not '{}'",
                           context_.nameOf(type));
    }
    const bool isVarying = isInput_ == (stage_ == Stage::Fragment);
    if (isVarying && ir::isInteger(shape.scalar) &&
        given.io.interpolation != ir::Interpolation::Flat) {
      throw context_.error(range, "an integer between stages needs '@interpolate(flat)'");
    }
  }

  void checkBuiltin(BuiltinValue builtin, TypeId type, Range range) const {
    const TypeId wanted = builtinType(builtin, stage_, isInput_);
    if (!wanted) {
      throw context_.error(range, "'{}' is not a {} {}", builtinName(builtin),
                           ir::stageName(stage_), side());
    }
    if (type != wanted) {
      throw context_.error(range, "'{}' must be '{}', not '{}'", builtinName(builtin),
                           context_.nameOf(wanted), context_.nameOf(type));
    }
  }

  Context& context_;
  Stage stage_;
  AddressSpace space_;
  bool isInput_;
  std::map<std::pair<BuiltinValue, uint32_t>, Range> places_;
  uint32_t locations_ = 0;
};

std::array<ValueId, 3> readWorkgroupSize(Context& context, const Attribute& attribute) {
  constexpr std::string_view kWhat = "a workgroup size";
  std::array<Operand, 3> sides;
  sides.fill(numberOperand(context, ir::scalarType(ScalarKind::AbstractInt), 1, attribute.range));
  TypeId type = ir::kInt;
  for (size_t i = 0; i < attribute.arguments.size(); ++i) {
    sides[i] = readSize(context, *attribute.arguments[i], kWhat);
    if (sides[i].type == ir::kUint) type = ir::kUint;
  }
  std::array<ValueId, 3> values;
  for (size_t i = 0; i < 3; ++i) values[i] = convert(context, sides[i], type, kWhat).value;
  return values;
}

/// The one stage that can run `instruction`, if the others cannot.
std::optional<Stage> onlyStageOf(const ir::Module& module, const ir::Instruction& instruction) {
  if (ir::has(instruction.op, ir::kFragmentOnly) || ir::hasImplicitLevel(instruction)) {
    return Stage::Fragment;
  }
  const auto isShared = [&](ValueId id) {
    return module.typeOf(id).space == AddressSpace::Workgroup;
  };
  if (ir::has(instruction.op, ir::kComputeOnly) ||
      std::ranges::any_of(instruction.operands, isShared)) {
    return Stage::Compute;
  }
  return {};
}

void checkResources(const Context& context, const ir::EntryPoint& entry) {
  const ir::Module& module = context.module;
  std::map<ir::BindingPoint, Range> bound;
  for (const ir::GlobalId id : ir::usedGlobals(module, entry.function)) {
    const ir::Global& global = module[id];
    const bool isHandle = global.space == AddressSpace::Handle;
    if (!isHandle && global.space != AddressSpace::Uniform && global.space != AddressSpace::Storage)
      continue;
    const Range range = module[global.value].span.expansion;
    if (const auto [earlier, isNew] = bound.emplace(global.binding, range); !isNew) {
      throw context.conflict(range,
                             fmt::format("'{}' uses two resources at @group({}) @binding({})",
                                         entry.name, global.binding.group, global.binding.binding),
                             earlier->second);
    }
    const ir::Access access = isHandle ? module[global.type].texture.access : global.access;
    if (entry.stage == Stage::Vertex && access != ir::Access::Read) {
      throw context.error(range, "'{}' is writable, so the vertex shader '{}' cannot use it",
                          module.nameOf(id), entry.name);
    }
  }
}

}  // namespace

ir::EntryPoint declareEntryPoint(Context& context, const Declaration& function, Stage stage,
                                 const Attribute* workgroupSize) {
  ir::EntryPoint entry{.name = std::string(function.name->text),
                       .stage = stage,
                       .function = context.symbolOf(function).function};
  if (workgroupSize != nullptr) entry.workgroupSize = readWorkgroupSize(context, *workgroupSize);
  StageSide inputs(context, stage, AddressSpace::Input);
  for (const Declaration* parameter : function.parts) {
    Symbol& symbol = context.symbolOf(*parameter);
    symbol.operand.type = readType(context, *parameter->type);
    symbol.lackedBuiltin = lackedBuiltin(parameter->attributes);
    if (!symbol.lackedBuiltin.empty()) continue;
    symbol.inputs = inputs.add(parameter->name->text, symbol.operand.type, parameter->attributes,
                               parameter->range);
    entry.inputs.insert(entry.inputs.end(), symbol.inputs.begin(), symbol.inputs.end());
  }
  if (function.type != nullptr) {
    if (stage == Stage::Compute)
      throw context.error(function.type->range, "a compute shader has no result");
    entry.outputs = StageSide(context, stage, AddressSpace::Output)
                        .add({}, context.module[entry.function].result, function.resultAttributes,
                             function.type->range);
  }
  const auto isPosition = [&](ir::GlobalId id) {
    return context.module[id].io.builtin == BuiltinValue::Position;
  };
  if (stage == Stage::Vertex && std::ranges::none_of(entry.outputs, isPosition)) {
    throw context.error(function.range, "a vertex shader must return '@builtin(position)'");
  }
  return entry;
}

void checkStageRules(const Context& context, const ir::EntryPoint& entry) {
  const ir::Module& module = context.module;
  ir::walkReachable(module, entry.function, [&](ValueId id) {
    const Stage stage = onlyStageOf(module, module[id]).value_or(entry.stage);
    if (stage == entry.stage) return;
    throw context.error(
        module[id].span.expansion,
        "this is for {} shaders only, but the {} shader '{}' reaches it{}", ir::stageName(stage),
        ir::stageName(entry.stage), entry.name,
        ir::hasImplicitLevel(module[id]) ? "; give a level, as textureSampleLevel does" : "");
  });
  checkResources(context, entry);
}

}  // namespace matiz::wgsl::reading
