#include "report/driver_warning.hpp"

#include <set>

#include <fmt/core.h>

#include "analysis/condition_depth.hpp"
#include "frame/passes.hpp"
#include "report/terminal.hpp"

namespace matiz::report {
namespace {

/// Mesa's stack of lane masks has 80 places, and a condition that finds it full is ignored. The
/// driver flattens some shaders that are deeper, so they are not refused.
constexpr uint32_t kLlvmpipeConditions = 79;

}  // namespace

std::string driverWarning(const device::DeviceInfo& device, const frame::Frame& frame) {
  if (!device.name.starts_with("llvmpipe")) return "";
  std::set<const frame::Shader*> seen;
  for (const frame::Step& step : frame.steps) {
    for (const frame::ShaderUse& use : frame::shaderUses(frame, step)) {
      if (!seen.insert(use.shader).second) continue;
      const ir::Module& module = *use.shader->module;
      const auto [conditions, branch] = analysis::conditionDepth(module, use.shader->entry());
      if (conditions <= kLlvmpipeConditions) continue;
      const std::optional<Location> at = module.sources.locate(module[branch].span.expansion);
      return fmt::format(
          "{}warning: {} conditions, cases and early exits nest here, and llvmpipe may ignore "
          "those past {}; use a GPU or --backend sim\n",
          at ? spellPlace(*at) + ": " : "", conditions, kLlvmpipeConditions);
    }
  }
  return "";
}

}  // namespace matiz::report
