#include "scene/entry_points.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/error.hpp"

namespace matiz::scene {
namespace {

using ir::EntryPoint;

bool areRivals(ir::Stage a, ir::Stage b) {
  return a == b || a == ir::Stage::Compute || b == ir::Stage::Compute;
}

bool feeds(const ir::Module& module, const EntryPoint& vertex, const EntryPoint& fragment) {
  return std::ranges::all_of(fragment.inputs, [&](ir::GlobalId inputId) {
    const ir::Global& input = module[inputId];
    return input.io.builtin != ir::BuiltinValue::None ||
           std::ranges::any_of(vertex.outputs, [&](ir::GlobalId id) {
             const ir::StageIo& io = module[id].io;
             return io.builtin == ir::BuiltinValue::None && io.location == input.io.location &&
                    module[id].type == input.type && io.interpolation == input.io.interpolation;
           });
  });
}

std::vector<EntryPoint> firstPipeline(const ir::Module& module) {
  using enum ir::Stage;
  const std::vector<EntryPoint>& all = module.entryPoints;
  const auto first =
      std::ranges::find_if(all, [](const EntryPoint& e) { return e.stage != Vertex; });
  if (first == all.end()) return {all.front()};
  if (first->stage == Compute || module.findEntryPoint(Vertex) == nullptr) return {*first};
  for (const EntryPoint& fragment : all) {
    for (const EntryPoint& vertex : all) {
      if (fragment.stage == Fragment && vertex.stage == Vertex && feeds(module, vertex, fragment)) {
        return {vertex, fragment};
      }
    }
  }
  return {*module.findEntryPoint(Vertex), *first};
}

}  // namespace

void keepEntryPoints(ir::Module& module, std::span<const std::string> names) {
  std::vector<EntryPoint>& all = module.entryPoints;
  std::vector<ir::Stage> stages;
  for (const std::string& name : names) {
    const auto named = std::ranges::find(all, name, &EntryPoint::name);
    if (named == all.end()) {
      std::vector<std::string> known(all.size());
      std::ranges::transform(all, known.begin(), &EntryPoint::name);
      throw inputError("--entry: the shader has no entry point '{}'; it has {}", name,
                       fmt::join(known, ", "));
    }
    stages.push_back(named->stage);
  }
  std::erase_if(all, [&](const EntryPoint& entry) {
    return std::ranges::count(names, entry.name) == 0 &&
           std::ranges::any_of(stages,
                               [&](ir::Stage stage) { return areRivals(stage, entry.stage); });
  });
}

std::vector<Assumption> chooseEntryPoints(ir::Module& module) {
  std::vector<EntryPoint> chosen = firstPipeline(module);
  std::vector<Assumption> assumed;
  for (const EntryPoint& entry : chosen) {
    std::vector<std::string_view> rivals;
    for (const EntryPoint& other : module.entryPoints) {
      if (other.function != entry.function && areRivals(entry.stage, other.stage))
        rivals.push_back(other.name);
    }
    if (rivals.empty()) continue;
    assumed.push_back({fmt::format("{} entry point", ir::stageName(entry.stage)),
                       fmt::format("{}, and not {}", entry.name, fmt::join(rivals, ", ")),
                       "--entry NAME"});
  }
  module.entryPoints = std::move(chosen);
  return assumed;
}

frame::Shader shaderOf(const std::shared_ptr<const ir::Module>& module, ir::Stage stage) {
  return {module, static_cast<size_t>(module->findEntryPoint(stage) - module->entryPoints.data())};
}

std::vector<frame::Slot> slotsOfModule(const std::shared_ptr<const ir::Module>& module) {
  std::vector<frame::Slot> slots;
  for (size_t entry = 0; entry < module->entryPoints.size(); ++entry) {
    std::ranges::move(frame::slotsOf(frame::Shader{module, entry}), std::back_inserter(slots));
  }
  return slots;
}

std::vector<ir::GlobalId> colorOutputs(const ir::Module& module) {
  std::vector<ir::GlobalId> outputs;
  const EntryPoint* fragment = module.findEntryPoint(ir::Stage::Fragment);
  if (fragment == nullptr) return outputs;
  for (const ir::GlobalId id : fragment->outputs) {
    const ir::StageIo& io = module[id].io;
    if (io.builtin != ir::BuiltinValue::None) continue;
    outputs.resize(std::max<size_t>(outputs.size(), io.location + 1));
    outputs[io.location] = id;
  }
  return outputs;
}

}  // namespace matiz::scene
