#include "transform/hoist/hoist.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "ir/rewrite.hpp"
#include "ir/walk.hpp"
#include "transform/entry_point.hpp"
#include "transform/hoist/packing.hpp"
#include "transform/hoist/vertex_work.hpp"

namespace matiz::transform::hoist {
namespace {

using namespace ir;

uint32_t firstFreeLocation(const Module& module, const EntryPoint& vertex) {
  uint32_t first = 0;
  for (const GlobalId output : vertex.outputs) {
    const StageIo& io = module[output].io;
    if (io.builtin == BuiltinValue::None) first = std::max(first, io.location + 1);
  }
  return first;
}

class Hoister {
 public:
  Hoister(Module& module, EntryPoint& vertex, EntryPoint& fragment, const Plan& plan,
          VertexWork work)
      : module_(module),
        vertex_(vertex),
        fragment_(fragment),
        plan_(plan),
        work_(std::move(work)),
        packed_(pack(module.types, plan.values)),
        firstLocation_(firstFreeLocation(module, vertex)) {}

  void run() {
    extendVertex();
    replaceSites();
    unpackInFragment();
    keepOnly(module_, fragment_.function, analysis::liveSlice(module_, fragment_));
  }

 private:
  GlobalId addVarying(size_t index, AddressSpace space) {
    const PackedVarying& varying = packed_.varyings[index];
    return module_.addGlobal(fmt::format("hoisted{}", index),
                             {.type = vectorType(ScalarKind::Float, varying.width),
                              .space = space,
                              .io = {.location = firstLocation_ + static_cast<uint32_t>(index),
                                     .interpolation = varying.interpolation,
                                     .sampling = varying.sampling}});
  }

  ValueId columnOf(const Builder& builder, const Piece& piece) const {
    const Value& value = plan_.values[piece.value];
    ValueId place = module_[work_.results[piece.value]].value;
    if (value.counter) place = builder.index(place, builder.number(kInt, piece.element));
    if (module_[value.type].kind != TypeKind::Matrix) return place;
    return builder.index(place, builder.number(kInt, piece.column));
  }

  static ValueId componentsOf(const Builder& builder, ValueId value, uint32_t first,
                              uint32_t width) {
    if (builder.module().typeOf(value).width == width) return value;
    return builder.swizzle(value, componentsFrom(first, width));
  }

  static ValueId joined(const Builder& builder, uint32_t width, const std::vector<ValueId>& parts) {
    if (parts.size() == 1) return parts[0];
    return builder.construct(vectorType(ScalarKind::Float, width), parts);
  }

  void extendVertex() {
    // The work must find its variables as a fragment would, whatever the vertex stage did to them.
    for (const GlobalId id : usedGlobals(module_, vertex_.function)) {
      if (module_[id].space != AddressSpace::Private) continue;
      const Operands& initial = module_[module_[id].value].operands;
      replaceGlobal(module_, work_.function, id,
                    module_.addGlobal(module_.nameOf(id), module_[id],
                                      initial.empty() ? ValueId{} : initial[0]));
    }
    const FunctionId own = vertex_.function;
    module_[own].name = "placeVertex";
    const Builder builder = replaceEntryFunction(module_, vertex_);
    builder.call(own);
    std::vector<ValueId> arguments;
    arguments.reserve(work_.inputs.size());
    for (const GlobalId input : work_.inputs) {
      arguments.push_back(builder.load(*std::ranges::find_if(vertex_.outputs, [&](GlobalId output) {
        return module_[output].io.builtin == BuiltinValue::None &&
               module_[output].io.location == module_[input].io.location;
      })));
    }
    builder.call(work_.function, arguments);

    std::vector<std::vector<ValueId>> parts(packed_.varyings.size());
    for (const Piece& piece : packed_.pieces) {
      const ValueId column =
          builder.convert(ScalarKind::Float, builder.load(columnOf(builder, piece)));
      parts[piece.varying].push_back(componentsOf(builder, column, piece.firstRow, piece.width));
    }
    for (size_t i = 0; i < parts.size(); ++i) {
      vertex_.outputs.push_back(addVarying(i, AddressSpace::Output));
      builder.store(vertex_.outputs.back(), joined(builder, packed_.varyings[i].width, parts[i]));
    }
  }

  /// Gives the functions their new parameters, and notes what each site and call is to use.
  void addParameters(const Feed& feed, TypeId type) {
    if (feed.value) return;
    parameters_[&feed] = module_.addParameter(feed.function, "hoisted", type);
    added_[feed.function].push_back(&feed);
    for (const Feed& argument : feed.arguments) addParameters(argument, type);
  }

  ValueId valueOf(const Feed& feed, const Builder& builder) const {
    if (!feed.value) return parameters_.at(&feed);
    const ValueId result = module_[work_.results[*feed.value]].value;
    const auto& counter = plan_.values[*feed.value].counter;
    if (!counter) return builder.load(result);
    return builder.load(
        builder.index(result, roundOf(builder, *counter, builder.load(counter->variable))));
  }

  void replaceSites() {
    std::unordered_map<ValueId, const Feed*> sites;
    for (const Site& site : plan_.sites) {
      sites[site.id] = &site.feed;
      addParameters(site.feed, module_[site.id].type);
    }
    rewriteReachable(module_, fragment_.function, [&](const Builder& builder, ValueId id) {
      if (const auto site = sites.find(id); site != sites.end())
        return valueOf(*site->second, builder);
      if (module_[id].op != Op::Call) return builder.keep(id);
      for (const Feed* feed : added_[module_[id].callee()]) {
        const auto call = std::ranges::find(feed->calls, id);
        module_[id].operands.push_back(
            call == feed->calls.end()
                ? builder.zero(module_[parameters_.at(feed)].type)
                : valueOf(feed->arguments[call - feed->calls.begin()], builder));
      }
      return builder.keep(id);
    });
  }

  void unpackInFragment() {
    const BlockId body = module_[fragment_.function].body;

    const Builder builder(module_, module_.blocks.add({}));
    const size_t firstInput = fragment_.inputs.size();
    for (size_t i = 0; i < packed_.varyings.size(); ++i) {
      fragment_.inputs.push_back(addVarying(i, AddressSpace::Input));
    }
    std::vector<ValueId> parts;
    for (const Piece& piece : packed_.pieces) {
      const Type& type = module_[plan_.values[piece.value].type];
      parts.push_back(componentsOf(builder,
                                   builder.load(fragment_.inputs[firstInput + piece.varying]),
                                   piece.firstComponent, piece.width));
      if (piece.firstRow + piece.width < type.width) continue;
      builder.store(
          columnOf(builder, piece),
          builder.convert(type.scalar, joined(builder, type.width, std::exchange(parts, {}))));
    }
    std::vector<ValueId>& list = module_[body].instructions;
    list.insert(list.begin(), module_[builder.block()].instructions.begin(),
                module_[builder.block()].instructions.end());
  }

  Module& module_;
  EntryPoint& vertex_;
  EntryPoint& fragment_;
  const Plan& plan_;
  VertexWork work_;
  Packed packed_;
  uint32_t firstLocation_;
  std::unordered_map<const Feed*, ValueId> parameters_;
  std::unordered_map<FunctionId, std::vector<const Feed*>> added_;
};

}  // namespace

bool hoistToVertex(Module& module, PlanOptions options) {
  if (module.findEntryPoint(Stage::Vertex) == nullptr ||
      module.findEntryPoint(Stage::Fragment) == nullptr) {
    return false;
  }
  Module result = module;
  EntryPoint& vertex = *result.findEntryPoint(Stage::Vertex);
  EntryPoint& fragment = *result.findEntryPoint(Stage::Fragment);
  separateCallTree(result, fragment);
  options.freeVaryings -= std::min(options.freeVaryings, firstFreeLocation(result, vertex));
  const analysis::Frequencies frequencies(result, fragment);
  const Plan plan = makePlan(result, fragment, frequencies, options);
  if (plan.sites.empty()) return false;

  const std::vector<std::string> names(plan.values.size(), "hoistedValue");
  Hoister(result, vertex, fragment, plan, addVertexWork(result, fragment, frequencies, plan, names))
      .run();
  module = std::move(result);
  return true;
}

}  // namespace matiz::transform::hoist
