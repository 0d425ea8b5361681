#include "scene/overrides.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "scene/scalars.hpp"

namespace matiz::scene {

std::vector<const ir::Instruction*> Overrides::declarations() const {
  std::vector<const ir::Instruction*> found;
  for (const ir::ValueId id : (*module_)[module_->root].instructions) {
    if ((*module_)[id].op == ir::Op::Override) found.push_back(&(*module_)[id]);
  }
  return found;
}

bool Overrides::declares(const std::string& name) const {
  return std::ranges::count(declarations(), name, &ir::Instruction::name) != 0;
}

void Overrides::set(const UniformSetting& setting) {
  for (const ir::Instruction* declared : declarations()) {
    if (declared->name != setting.name) continue;
    if (setting.values.size() != 1 ||
        !holds((*module_)[declared->type].scalar, setting.values[0])) {
      throw inputError("the override '{}' takes one {}", setting.name,
                       module_->types.name(declared->type));
    }
    given_[setting.name] = setting.values[0];
  }
}

std::map<std::string, double> Overrides::values(ValueGuess guess) const {
  std::map<std::string, double> values = given_;
  for (const ir::Instruction* declared : declarations()) {
    if (!declared->operands.empty()) continue;
    const ir::Type& type = (*module_)[declared->type];
    const double value = guessedValue(declared->name, type, 0, guess)[0];
    // An integer may be a side of the workgroup, whose size is limited.
    values.emplace(declared->name, ir::isInteger(type.scalar) ? std::min(value, 16.0) : value);
  }
  return values;
}

std::vector<Assumption> Overrides::assumptions() const {
  std::vector<Assumption> list;
  for (const auto& [name, value] : values(ValueGuess::First)) {
    if (given_.contains(name)) continue;
    list.push_back({name, fmt::format("{}", value), fmt::format("--set {}=V", name)});
  }
  return list;
}

void Overrides::applyTo(frame::Frame& frame, ValueGuess guess) const {
  const auto apply = [&, chosen = values(guess)](frame::Shader& shader) {
    if (shader.module != module_) return;
    for (const auto& [name, value] : chosen) shader.overrides[name] = value;
  };
  for (frame::ComputePipeline& pipeline : frame.computePipelines) apply(pipeline.compute);
  for (frame::RenderPipeline& pipeline : frame.renderPipelines) {
    apply(pipeline.vertex);
    if (pipeline.fragment) apply(*pipeline.fragment);
  }
}

}  // namespace matiz::scene
