#pragma once

#include <span>
#include <string>
#include <vector>

#include "ir/module.hpp"
#include "scene/scene.hpp"

namespace matiz::scene {

/// Drops the entry points that cannot be in one pipeline with those that are named.
void keepEntryPoints(ir::Module& module, std::span<const std::string> names);

/// Leaves one pipeline's entry points: the first compute stage, or the first fragment stage with
/// the first vertex stage that feeds it. Says where there was a choice.
std::vector<Assumption> chooseEntryPoints(ir::Module& module);

}  // namespace matiz::scene
