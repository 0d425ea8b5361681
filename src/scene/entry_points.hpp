#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "frame/slots.hpp"
#include "ir/module.hpp"
#include "scene/scene.hpp"

namespace matiz::scene {

/// Drops the entry points that cannot be in one pipeline with those that are named.
void keepEntryPoints(ir::Module& module, std::span<const std::string> names);

/// Leaves one pipeline's entry points: the first compute stage, or the first fragment stage with
/// the first vertex stage that feeds it. Says where there was a choice.
std::vector<Assumption> chooseEntryPoints(ir::Module& module);

/// The first entry point of that stage, which `module` must have.
frame::Shader shaderOf(const std::shared_ptr<const ir::Module>& module, ir::Stage stage);

/// Those of each entry point in turn.
std::vector<frame::Slot> slotsOfModule(const std::shared_ptr<const ir::Module>& module);

/// Those of the first fragment stage, if there is one: by location, with gaps.
std::vector<ir::GlobalId> colorOutputs(const ir::Module& module);

}  // namespace matiz::scene
