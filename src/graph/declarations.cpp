#include "graph/declarations.hpp"

#include <algorithm>
#include <bit>

#include "graph/bindings.hpp"
#include "graph/values.hpp"
#include "ir/builder.hpp"

namespace matiz::graph {
namespace {

using ir::AddressSpace;

/// Takes from `numbers` the scalars of one value of `type`.
void appendScalars(const ir::Types& types, ir::TypeId type, const double*& numbers,
                   ir::Scalars& scalars) {
  const ir::Type& shape = types[type];
  if (shape.kind == TypeKind::Scalar) {
    const double number = *numbers++;
    scalars.push_back(ir::isFloat(shape.scalar) ? ir::Scalar::ofFloat(static_cast<float>(number))
                                                : ir::Scalar::ofInt(static_cast<int64_t>(number)));
  }
  for (const ir::Member& member : shape.members)
    appendScalars(types, member.type, numbers, scalars);
  for (uint32_t i = 0; i < shape.count; ++i) appendScalars(types, shape.element, numbers, scalars);
}

bool agree(const NodeData& a, const NodeData& b) {
  const ResourceDetail& first = a.resource();
  const ResourceDetail& second = b.resource();
  return a.type == b.type && first.source == second.source && first.access == second.access &&
         (first.initial.empty() || second.initial.empty() ||
          std::ranges::equal(dataOf(first.initial).scalars(), dataOf(second.initial).scalars()));
}

}  // namespace

Declarations::Declarations(ir::Module& module, const Graph& graph, const Analysis& analysis,
                           const tsl::BuildOptions& options)
    : module_(module), graph_(graph), analysis_(analysis), options_(options) {}

ir::TypeId Declarations::type(Type type) {
  if (isFixed(type)) return Handles::id(type);
  ir::TypeId& known = types_[Handles::id(type)];
  if (known) return known;
  const ir::Type& shape = shapeOf(type);
  switch (shape.kind) {
    case TypeKind::Array:
      return known = module_.types.array(this->type(type.element()), shape.count);
    case TypeKind::Atomic: return known = module_.types.atomic(shape.scalar);
    case TypeKind::Texture: return known = module_.types.texture(shape.texture);
    default: break;
  }
  std::vector<ir::Member> members = shape.members;
  for (ir::Member& member : members) member.type = this->type(typeOf(member.type));
  return known = module_.types.addStruct(shape.name, std::move(members));
}

ir::ValueId Declarations::constant(const NodeData& literal) {
  ir::Constant value{.type = type(literal.type)};
  value.scalars.reserve(literal.count);
  const double* numbers = literal.scalars().data();
  appendScalars(module_.types, value.type, numbers, value.scalars);
  return module_.constant(std::move(value));
}

Span Declarations::span(const Where& where) {
  if (where.line() == 0) return {};
  if (where.file_name() != lastFile_) {
    lastFile_ = where.file_name();
    lastRange_ = files_[lastFile_];
  }
  if (where.line() > lastRange_.end - lastRange_.begin) {
    // A file of empty lines, which is added anew on the rare occasion that it proves too short.
    const std::string lines(std::bit_ceil(std::max(where.line(), 1024U)), '\n');
    lastRange_ = files_[lastFile_] = module_.sources.add({lastFile_, lines});
  }
  const uint32_t position = lastRange_.begin + where.line() - 1;
  return Span::of({position, position});
}

ir::ValueId Declarations::resource(const Value& value, Stage stage) {
  const NodeData& node = *value.node;
  const ResourceDetail& detail = node.resource();
  if (value.link != kNoValue && (stage == Stage::Fragment || detail.source == Source::Varying)) {
    return varying(value.link, stage);
  }
  ir::Global global{.type = type(node.type), .io = detail.io};
  switch (detail.source) {
    case Source::Output:
      if (stage == Stage::Vertex && detail.io.builtin == ir::BuiltinValue::None) {
        return varying(detail.io.location, stage);
      }
      global.space = AddressSpace::Output;
      return stageValue(stage, detail.name, global, node.where);
    case Source::Builtin:
      global.space = AddressSpace::Input;
      return stageValue(stage, detail.name, global, node.where);
    case Source::Workgroup: {
      ir::ValueId& known = workgroupArrays_[&node];
      global.space = AddressSpace::Workgroup;
      return known ? known : known = addGlobal(detail.name, global, node.where);
    }
    default: return named(node);
  }
}

ir::ValueId Declarations::named(const NodeData& node) {
  const auto known = named_.find(node.name());
  if (known == named_.end()) {
    const ir::ValueId value = declare(node);
    named_.emplace(node.name(), Named{&node, value});
    return value;
  }
  Named& first = known->second;
  if (!agree(*first.node, node)) {
    throw errorWithNote(
        node.where,
        fmt::format("'{}' is declared twice, and differs in its kind, type or default",
                    node.name()),
        first.node->where, "the other is here");
  }
  if (!node.resource().initial.empty()) first.node = &node;
  return first.value;
}

ir::ValueId Declarations::declare(const NodeData& node) {
  const ResourceDetail& detail = node.resource();
  ir::Global global{.type = type(node.type), .access = ir::Access::Read};
  switch (detail.source) {
    case Source::Override: return declareOverride(node);
    case Source::Uniform:
      // As a loose uniform of GLSL is, so that one buffer's bytes serve both languages.
      global.space = AddressSpace::Uniform;
      global.packing = ir::Packing::Std140;
      break;
    case Source::Attribute: global.space = AddressSpace::Input; break;
    case Source::Texture: global.space = AddressSpace::Handle; break;
    case Source::Storage:
      global.space = AddressSpace::Storage;
      if (!graph_.workgroupSize.empty() || factsOf(node.type).hasAtomic || isWritten(detail.name)) {
        global.access = detail.access;
      }
      break;
    default:  // A varying that the fragment stage never reads is a private variable.
      global.access = ir::Access::ReadWrite;
  }
  const ir::ValueId value = addGlobal(detail.name, global, node.where);
  if (global.space == AddressSpace::Input) {
    stageValues_[Stage::Vertex].push_back(module_[value].global());
  }
  return value;
}

ir::ValueId Declarations::declareOverride(const NodeData& node) {
  const ResourceDetail& detail = node.resource();
  Node initial = detail.initial;
  if (const auto set = options_.overrides.find(detail.name); set != options_.overrides.end()) {
    if (!fits(set->second, shapeOf(node.type).scalar)) {
      throw errorAt(node.where, "the override '{}' is set to {}, which does not fit the type {}",
                    detail.name, set->second, node.type.name());
    }
    initial = makeConstant(node.type, {&set->second, 1});
  }
  return ir::Builder(module_, module_.root, span(node.where))
      .append({.op = Op::Override,
               .type = type(node.type),
               .operands = {constant(dataOf(initial))},
               .name = detail.name});
}

bool Declarations::isWritten(std::string_view name) const {
  const auto writesIt = [&](const Value& value) {
    if (!value.node->is(Op::Store)) return false;
    const NodeData& root = rootOf(dataOf(value.node->operands()[0]));
    return root.kind == Kind::Resource && root.resource().source == Source::Storage &&
           root.name() == name;
  };
  return std::ranges::any_of(
      graph_.units, [&](const Unit& unit) { return std::ranges::any_of(unit.values, writesIt); });
}

ir::ValueId Declarations::sampler(const NodeData& texture, bool compares) {
  const std::string name =
      fmt::format("{}_{}", texture.name(), compares ? "comparison" : "sampler");
  ir::ValueId& known = samplers_[name];
  if (known) return known;
  const ir::Global global{.type = module_.types.sampler(compares), .space = AddressSpace::Handle};
  known = addGlobal(name, global, texture.where);
  // So that a scene binds the two together.
  const ir::ValueId handle = named_.at(std::string(texture.name())).value;
  module_[module_[handle].global()].sampler = module_[known].global();
  return known;
}

ir::ValueId Declarations::addGlobal(std::string name, const ir::Global& global,
                                    const Where& where) {
  return module_[module_.addGlobal(std::move(name), global, {}, span(where))].value;
}

ir::ValueId Declarations::stageValue(Stage stage, const std::string& name, const ir::Global& global,
                                     const Where& where) {
  for (const ir::GlobalId id : stageValues_[stage]) {
    const ir::Global& known = module_[id];
    if (known.space == global.space && known.io.builtin == global.io.builtin &&
        known.io.location == global.io.location) {
      return known.value;
    }
  }
  const ir::ValueId value = addGlobal(name, global, where);
  stageValues_[stage].push_back(module_[value].global());
  return value;
}

ir::ValueId Declarations::varying(uint32_t index, Stage stage) {
  const Varying& made = analysis_.varyings[index];
  const AddressSpace space = stage == Stage::Vertex ? AddressSpace::Output : AddressSpace::Input;
  return stageValue(stage, made.name, {.type = type(made.type), .space = space, .io = made.io},
                    made.where);
}

void Declarations::addEntryPoint(Stage stage, ir::FunctionId function) {
  ir::EntryPoint entry{.name = module_[function].name, .stage = stage, .function = function};
  for (uint32_t i = 0; i < analysis_.varyings.size(); ++i) varying(i, stage);
  for (const ir::GlobalId id : stageValues_[stage]) {
    (module_[id].space == AddressSpace::Input ? entry.inputs : entry.outputs).push_back(id);
  }
  for (size_t i = 0; i < graph_.workgroupSize.size(); ++i) {
    const NodeData& side = dataOf(graph_.workgroupSize[i]);
    entry.workgroupSize[i] = side.isLiteral() ? constant(side) : named(side);
  }
  // Setup lists the fragment stage first.
  module_.entryPoints.insert(module_.entryPoints.begin(), std::move(entry));
}

tsl::UniformDefaults Declarations::finish() {
  assignBindings(module_, options_);
  assignLocations(module_, options_);
  tsl::UniformDefaults defaults;
  for (const auto& [name, each] : named_) {
    if (samplers_.contains(name)) {
      throw errorAt(each.node->where, "'{}' is also the name of a texture's sampler", name);
    }
    const ResourceDetail& detail = each.node->resource();
    if (detail.source != Source::Uniform) continue;
    addDefault(
        module_, module_[each.value].global(),
        detail.initial.empty() ? std::span<const double>() : dataOf(detail.initial).scalars(),
        defaults);
  }
  return defaults;
}

}  // namespace matiz::graph
