#pragma once

#include <string>
#include <vector>

#include "cli/request.hpp"
#include "ir/module.hpp"

namespace matiz::cli {

/// Drops the entry points that `--entry` leaves out, and checks that `language` can hold the rest.
/// A vertex or fragment stage that has only one stays beside one of the other that is named.
void keepEntries(ir::Module& module, const std::vector<std::string>& names, Language language);

}  // namespace matiz::cli
