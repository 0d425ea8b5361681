#include "cli/entries.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/suggest.hpp"

namespace matiz::cli {
namespace {

std::vector<std::string_view> entryNames(const ir::Module& module, std::optional<Stage> stage) {
  std::vector<std::string_view> names;
  for (const ir::EntryPoint& entry : module.entryPoints) {
    if (entry.stage == stage.value_or(entry.stage)) names.push_back(entry.name);
  }
  return names;
}

}  // namespace

void keepEntries(ir::Module& module, const std::vector<std::string>& names, Language language) {
  const std::vector<std::string_view> known = entryNames(module, {});
  for (const std::string& name : names) {
    if (std::ranges::count(known, name) != 0) continue;
    throw inputError("--entry: there is no entry point '{}'{}", name, didYouMean(name, known));
  }
  const auto isNamed = [&](const ir::EntryPoint& entry) {
    return names.empty() || std::ranges::count(names, entry.name) != 0;
  };
  const bool draws = std::ranges::any_of(module.entryPoints, [&](const ir::EntryPoint& entry) {
    return entry.stage != Stage::Compute && isNamed(entry);
  });
  std::vector<ir::EntryPoint> kept;
  for (const ir::EntryPoint& entry : module.entryPoints) {
    const bool isPartner =
        draws && entry.stage != Stage::Compute && entryNames(module, entry.stage).size() == 1;
    if (isNamed(entry) || isPartner) kept.push_back(entry);
  }
  module.entryPoints = std::move(kept);

  if (language != Language::Glsl) return;
  for (const Stage stage : {Stage::Vertex, Stage::Fragment}) {
    const std::vector<std::string_view> rivals = entryNames(module, stage);
    if (rivals.size() < 2) continue;
    throw inputError("GLSL has one entry point a stage; choose one of {} with --entry",
                     fmt::join(rivals, ", "));
  }
}

}  // namespace matiz::cli
