#include "report/text.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/quantities.hpp"
#include "base/utf8.hpp"
#include "report/advice.hpp"
#include "report/count_report.hpp"
#include "report/pace_report.hpp"

namespace matiz::report {
namespace {

using study::Estimate;
using study::PassDiagnosis;

constexpr double kFrameMs = 1000.0 / 60;
constexpr size_t kChartCells = 30;

std::string timeAndShare(const Estimate& ms) {
  const double percent = 100 * ms.value / kFrameMs;
  return fmt::format("{} ms ({} to {}), {:.{}f}% of a 16.7 ms frame", milliseconds(ms.value),
                     milliseconds(ms.low), milliseconds(ms.high), percent, percent < 10 ? 1 : 0);
}

std::string clockNotes(const study::TimingNotes& timing) {
  std::string notes;
  if (timing.usedWallClock) {
    notes += "  Timed by the host's clock: the device's timestamps are missing or wrong.\n";
  } else if (timing.dropped > 0) {
    notes += fmt::format("  Dropped {} timestamp pairs that ran backwards or were zero.\n",
                         timing.dropped);
  }
  return notes;
}

std::string heading(std::string_view title, const TextStyle& style) {
  return fmt::format("\n{}\n", paint(title, Emphasis::Strong, style));
}

std::string verdictAndCause(const PassDiagnosis& pass) {
  if (!pass.cause) return std::string(name(pass.verdict));
  return fmt::format("{}, cause: {}", name(pass.verdict), name(*pass.cause));
}

std::string answer(const PassDiagnosis& pass, const TextStyle& style) {
  const std::string verdict =
      fmt::format("{}: {}", printable(pass.time.name), verdictAndCause(pass));
  return fmt::format(
      "{}\n  {}\n{}{}", paint(verdict, pass.cause ? Emphasis::Strong : Emphasis::Warning, style),
      timeAndShare(pass.time.ms), wrapped("  ", pass.reason), clockNotes(pass.timing));
}

std::string chart(const PassDiagnosis& pass, const TextStyle& style) {
  size_t labelWidth = 0;
  double longest = 1;
  for (const study::ExperimentResult& result : pass.experiments) {
    labelWidth = std::max(labelWidth, info(result.experiment).label.size());
    if (result.ratio) longest = std::max(longest, result.ratio->value);
  }
  const auto row = [&](std::string_view label, double ratio, std::string_view remark) {
    const std::string cells = bar(kChartCells * ratio / longest);
    return fmt::format("  {:<{}}  {}{}  {:.2f}{}\n", label, labelWidth,
                       ratio <= 0.8 ? paint(cells, Emphasis::Good, style) : cells,
                       std::string(kChartCells - characterCount(cells), ' '), ratio, remark);
  };

  std::string text =
      heading("Experiments, as a share of the normal time", style) + row("normal", 1, "");
  for (const auto& [experiment, ratio, reason] : pass.experiments) {
    const std::string_view label = info(experiment).label;
    if (!ratio) {
      const std::string line =
          fmt::format("  {:<{}}  not run: {}", label, labelWidth, printable(reason));
      text += paint(line, Emphasis::Faint, style) + "\n";
      continue;
    }
    const std::string interval = fmt::format("  ({:.2f} to {:.2f})", ratio->low, ratio->high);
    text += row(label, ratio->value, paint(interval, Emphasis::Faint, style));
  }
  for (const study::GuessResult& guess : pass.guesses) {
    if (guess.cause == pass.cause && guess.verdict == pass.verdict) {
      text += wrapped("  ", fmt::format("The verdict is the same with {}.", guess.description));
    }
  }
  return text;
}

std::string hypothesis(const PassDiagnosis& pass, const TextStyle& style) {
  if (!pass.hypothesis) return "";
  const std::optional<bool> agrees = pass.hypothesis->agreesWith(pass.verdict);
  std::string text = describe(*pass.hypothesis);
  if (agrees) {
    text += *agrees ? " The experiments agree."
                    : fmt::format(" The experiments disagree, and on this device they decide: {}.",
                                  verdictAndCause(pass));
  }
  const double share = pass.hypothesis->sampledShare;
  return heading(share < 1
                     ? fmt::format("Hypothesis, modelled from {} of the pass", percent(share, 1))
                     : "Hypothesis, modelled",
                 style) +
         wrapped("  ", text);
}

std::string materials(const PassDiagnosis& pass, const TextStyle& style) {
  if (pass.materials.size() < 2) return "";
  size_t nameWidth = 0;
  for (const study::MaterialShare& material : pass.materials) {
    nameWidth = std::max(nameWidth, characterCount(material.name));
  }
  std::string text = heading("Materials, by the share of the time that goes with each", style);
  for (const auto& [name, pipeline, calls, share] : pass.materials) {
    const std::string detail = fmt::format("({:.0f}% to {:.0f}%), {}", 100 * share.low,
                                           100 * share.high, counted(calls, "call"));
    text += fmt::format("  {:>3.0f}%  {:<{}}  {}\n", 100 * share.value, printable(name), nameWidth,
                        paint(detail, Emphasis::Faint, style));
  }
  return text;
}

std::string suspects(const PassDiagnosis& pass, const TextStyle& style) {
  if (pass.suspects.empty()) return "";
  std::string text =
      heading(fmt::format("Where to look: share of the {}, estimated from the source",
                          pass.cause == study::Cause::Arithmetic ? "arithmetic" : "reads"),
              style);
  for (const auto& [location, share] : pass.suspects) {
    text +=
        fmt::format("  {:>3.0f}%  {}:{}  {}\n", 100 * share, printable(location.file),
                    location.line, paint(clippedCode(location.excerpt), Emphasis::Faint, style));
  }
  return text;
}

std::string overview(const study::Diagnosis& diagnosis, const TextStyle& style) {
  size_t nameWidth = 0;
  double totalMs = 0;
  for (const PassDiagnosis& pass : diagnosis.passes) {
    nameWidth = std::max(nameWidth, characterCount(pass.time.name));
    totalMs += pass.time.ms.value;
  }
  const std::string title =
      fmt::format("{} passes, {} ms in all, {:.0f}% of a 16.7 ms frame", diagnosis.passes.size(),
                  milliseconds(totalMs), 100 * totalMs / kFrameMs);
  std::string text = paint(title, Emphasis::Strong, style) + "\n";
  for (const PassDiagnosis& pass : diagnosis.passes) {
    text += fmt::format(
        "  {:<{}}  {:>7} ms  {}\n", printable(pass.time.name), nameWidth,
        milliseconds(pass.time.ms.value),
        pass.isMinor ? paint("small; not studied", Emphasis::Faint, style) : verdictAndCause(pass));
    if (&pass != &diagnosis.passes.front() || pass.materials.empty()) continue;
    const study::MaterialShare& dearest = pass.materials.front();
    if (dearest.name.empty() || dearest.name == pass.time.name || dearest.share.low == 0) continue;
    text += fmt::format("    {:.0f}% of it goes with {}\n", 100 * dearest.share.value,
                        printable(dearest.name));
  }
  return text;
}

}  // namespace

std::string text(const study::Profile& profile, const TextStyle& style) {
  std::string text;
  for (const study::PassTime& pass : profile.passes) {
    text += fmt::format("{}: {}\n", paint(printable(pass.name), Emphasis::Strong, style),
                        timeAndShare(pass.ms));
  }
  if (profile.passes.size() > 1)
    text += fmt::format("All passes: {}\n", timeAndShare(profile.frameMs));
  if (profile.passesOverlap)
    text += "  The passes overlap, so the frame takes less than their sum.\n";
  return text + clockNotes(profile.timing);
}

std::string text(const study::Diagnosis& diagnosis, const TextStyle& style) {
  std::string text = diagnosis.passes.size() > 1 ? overview(diagnosis, style) : "";
  for (const PassDiagnosis& pass : diagnosis.passes) {
    if (pass.isMinor) continue;
    if (!text.empty()) text += "\n";
    text += answer(pass, style) + materials(pass, style);
    text += chart(pass, style) + hypothesis(pass, style) + suspects(pass, style);
    text += heading("What to try", style);
    for (const std::string& tip : advise(pass)) text += wrapped("  - ", tip);
  }
  if (!diagnosis.pace) return text;
  const std::string pace = report::text(*diagnosis.pace, style);
  return diagnosis.pace->isBeyondTheGpu() ? pace + "\n" + text : text + "\n" + pace;
}

std::string text(std::span<const study::ViewTime> views, const TextStyle& style) {
  if (views.empty()) return "";
  std::string times;
  for (const auto& [name, ms] : views) {
    times += fmt::format("{}{} {} ms", times.empty() ? "" : ", ", printable(name),
                         milliseconds(ms.value));
  }
  return fmt::format("{} {} ({})\n\n", paint("Worst view:", Emphasis::Strong, style),
                     printable(views.front().name), times);
}

std::string text(const study::Calibration& calibration) {
  const auto line = [](std::string_view work, const sim::Rates& rate) {
    return fmt::format("  {:<9}{:>10.1f} GFLOP/s{:>9.1f} GB/s, balance {:.1f} operations a byte\n",
                       work, rate.flopsPerSecond / 1e9, rate.bytesPerSecond / 1e9, rate.balance());
  };
  return (calibration.compute ? line("compute", *calibration.compute) : "") +
         line("fragment", calibration.fragment);
}

std::string text(const device::DeviceInfo& device, const TextStyle& style) {
  return fmt::format("\n{} {}, {} on {}{}\n", paint("Device:", Emphasis::Strong, style),
                     printable(device.name), name(device.backend), device.api,
                     device.software ? ", a software driver" : "");
}

std::string text(std::span<const scene::Assumption> assumed, const TextStyle& style) {
  if (assumed.empty()) return "";
  size_t nameWidth = 0;
  size_t valueWidth = 0;
  for (const scene::Assumption& assumption : assumed) {
    nameWidth = std::max(nameWidth, characterCount(assumption.name));
    valueWidth = std::max(valueWidth, characterCount(assumption.value));
  }
  std::string text = paint("Assumed:", Emphasis::Strong, style) + "\n";
  for (const auto& [name, value, option] : assumed) {
    text += fmt::format("  {:<{}}  {:<{}}  {}\n", printable(name), nameWidth, printable(value),
                        valueWidth, paint(printable(option), Emphasis::Faint, style));
  }
  return text;
}

std::string softwareWarning(const device::DeviceInfo& device, const TextStyle& style) {
  if (!device.software) return "";
  const std::string warning =
      "WARNING: SOFTWARE DRIVER. This ran on the CPU, and its times and verdicts say nothing about "
      "a GPU.";
  return paint(warning, Emphasis::Warning, style) + "\n\n";
}

}  // namespace matiz::report
