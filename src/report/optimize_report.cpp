#include "report/optimize_report.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "report/terminal.hpp"

namespace matiz::report {
namespace {

constexpr size_t kMostDetails = 6;

std::string errorText(const study::ImageError& error) {
  return fmt::format("{:.2g}% of the image changes, by {:.2f}/255 in the mean over all of it",
                     100 * (1 - error.matchingShare), 255 * error.mean);
}

std::string rewriteText(const study::RewriteResult& rewrite, const TextStyle& style) {
  const std::string place =
      rewrite.place ? fmt::format("  {}:{}", printable(rewrite.place->file), rewrite.place->line)
                    : "";
  std::string text = fmt::format("{}  {}{}{}\n",
                                 rewrite.isAccepted ? paint("Kept", Emphasis::Good, style)
                                                    : paint("Dropped", Emphasis::Faint, style),
                                 rewrite.kind, rewrite.isLossy ? " (lossy)" : "", place);
  if (!rewrite.summary.empty()) text += wrapped("  ", rewrite.summary + '.');
  text += wrapped(rewrite.isAccepted ? "  Proof: " : "  Why: ", rewrite.reason + '.');
  if (!rewrite.isAccepted) return text + '\n';
  if (rewrite.isLossy) text += wrapped("  Error: ", errorText(rewrite.error) + '.');
  for (size_t i = 0; i < std::min(rewrite.details.size(), kMostDetails); ++i) {
    text += wrapped("    ", rewrite.details[i]);
  }
  if (rewrite.details.size() > kMostDetails) {
    text += fmt::format("    and {} more\n", rewrite.details.size() - kMostDetails);
  }
  for (const std::string& note : rewrite.notes) text += wrapped("  Note: ", note + '.');
  return text + '\n';
}

nlohmann::ordered_json errorJson(const study::ImageError& error) {
  return {{"matching_share", error.matchingShare}, {"mean", error.mean}};
}

}  // namespace

std::string text(const study::Optimization& result, const device::DeviceInfo& device,
                 const TextStyle& style) {
  std::string text;
  for (const study::RewriteResult& rewrite : result.rewrites) text += rewriteText(rewrite, style);
  if (std::ranges::none_of(result.rewrites, &study::RewriteResult::isAccepted)) {
    return text + fmt::format("{} The frame takes {} ms; 'matiz diagnose' says why.\n\n",
                              paint("Nothing helps here.", Emphasis::Strong, style),
                              milliseconds(result.beforeMs.value));
  }
  const auto& [speedup, low, high] = result.speedup;
  text +=
      fmt::format("{}, between {:.2f} and {:.2f}: from {} to {} ms.\n",
                  paint(fmt::format("{:.2f} times as fast", speedup), Emphasis::Strong, style), low,
                  high, milliseconds(result.beforeMs.value), milliseconds(result.afterMs.value));
  text += wrapped("  ", fmt::format("As given and at {} other times, sizes, views or values, {}.",
                                    result.trials.size(),
                                    result.error.isSame() ? "the image is the same"
                                                          : "up to " + errorText(result.error)));
  if (result.isBlank) {
    text += wrapped("  ",
                    "But it was of one colour each time, which proves little: give the inputs "
                    "that were assumed.");
  }
  if (device.software) {
    text += wrapped("  ", "The gain holds for this software driver alone. Run it again on a GPU.");
  }
  return text + '\n';
}

nlohmann::ordered_json toJson(const study::Optimization& result) {
  using Json = nlohmann::ordered_json;
  Json rewrites = Json::array();
  for (const study::RewriteResult& rewrite : result.rewrites) {
    const std::optional<study::Estimate>& speedup = rewrite.speedup;
    rewrites.push_back({{"kind", rewrite.kind},
                        {"file", rewrite.place ? Json(rewrite.place->file) : Json()},
                        {"line", rewrite.place ? Json(rewrite.place->line) : Json()},
                        {"accepted", rewrite.isAccepted},
                        {"reason", rewrite.reason},
                        {"lossy", rewrite.isLossy},
                        {"summary", rewrite.summary},
                        {"details", rewrite.details},
                        {"notes", rewrite.notes},
                        {"speedup", speedup ? Json(speedup->value) : Json()},
                        {"interval", speedup ? Json{speedup->low, speedup->high} : Json()},
                        {"error", errorJson(rewrite.error)}});
  }
  return {{"speedup", result.speedup.value},
          {"interval", {result.speedup.low, result.speedup.high}},
          {"before_ms", result.beforeMs.value},
          {"after_ms", result.afterMs.value},
          {"error", errorJson(result.error)},
          {"trials", result.trials},
          {"blank", result.isBlank},
          {"rewrites", std::move(rewrites)}};
}

}  // namespace matiz::report
