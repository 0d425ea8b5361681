#pragma once

#include <string>

#include "report/page/page.hpp"

namespace matiz::report::page {

/// All that the player needs, as Library::pack gives it.
std::string packProgram(const scene::Scene& scene, const PlayerOptions& options);

}  // namespace matiz::report::page
