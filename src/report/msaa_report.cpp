#include "report/msaa_report.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/quantities.hpp"
#include "base/utf8.hpp"
#include "report/terminal.hpp"

namespace matiz::report {
namespace {

using Advice = study::MsaaStudy::Advice;

std::string megabytes(uint64_t bytes) {
  return fmt::format("{:.1f} MB", static_cast<double>(bytes) / 1e6);
}

std::string sampleRow(std::string_view label, std::string_view one, std::string_view four,
                      std::string_view remark = "") {
  constexpr size_t kLabelWidth = 44;
  const bool fits = characterCount(label) <= kLabelWidth;
  return fmt::format("{}  {:<{}}{:>12}{:>12}{}\n", fits ? "" : "  " + printable(label) + "\n",
                     fits ? printable(label) : "", kLabelWidth, one, four, remark);
}

std::string timeRow(std::string_view label, const study::BySamples<study::Estimate>& ms) {
  return sampleRow(label, milliseconds(ms.one.value) + " ms", milliseconds(ms.four.value) + " ms",
                   fmt::format("  {:+.0f}%", 100 * ((ms.four.value / ms.one.value) - 1)));
}

using Work = study::BySamples<study::SampleWork>;

std::string growthRow(std::string_view label, const Work& work, uint64_t study::SampleWork::* count,
                      std::string (*format)(uint64_t)) {
  const uint64_t one = work.one.*count;
  const uint64_t four = work.four.*count;
  return sampleRow(label, format(one), format(four),
                   one == 0 ? "" : fmt::format("  {:+.0f}%", 100 * ((1.0 * four / one) - 1)));
}

std::string shadingRows(const study::MsaaStudy& study) {
  std::string rows;
  for (const study::MsaaPass& pass : study.passes) {
    if (study.passes.size() == 1 || pass.work.one.lanes == pass.work.four.lanes) continue;
    rows += growthRow(pass.name + ": lanes", pass.work, &study::SampleWork::lanes, grouped);
  }
  return rows + growthRow("fragments", study.work, &study::SampleWork::fragments, grouped) +
         growthRow("lanes, with helpers", study.work, &study::SampleWork::lanes, grouped) +
         sampleRow("edge pixels", "", grouped(study.work.four.edgePixels));
}

std::string trafficRows(const study::MsaaStudy& study) {
  using study::SampleWork;
  const auto bytes = [](uint64_t count) { return byteSize(static_cast<double>(count)); };
  std::string rows =
      growthRow("desktop: drawing, compressed", study.work, &SampleWork::desktopBytes, bytes) +
      growthRow("desktop: resolving", study.work, &SampleWork::desktopResolveBytes, bytes) +
      growthRow("phone: by tiles, resolved on the chip", study.work, &SampleWork::tilerBytes,
                bytes);
  const auto sides = [](frame::Extent tile) {
    return fmt::format("{}x{}", tile.width, tile.height);
  };
  for (const study::MsaaPass& pass : study.passes) {
    if (pass.work.one.tile == pass.work.four.tile) continue;
    rows += sampleRow("phone: tile of " + pass.name, sides(pass.work.one.tile),
                      sides(pass.work.four.tile));
  }
  return rows;
}

std::string recommendation(const study::MsaaStudy& study) {
  if (study.advice == Advice::DoesNotFit) {
    return fmt::format(
        "Do not use 4 samples: the attachments take {}, and the budget is {}. Use narrower "
        "formats, a smaller target, or anti-aliasing in a later pass.",
        megabytes(study.totalBytes.four), megabytes(*study.memoryBudget));
  }
  const std::string cost =
      fmt::format("they add {} ms and {}",
                  milliseconds(std::max(study.frameMs.four.value - study.frameMs.one.value, 0.0)),
                  megabytes(study.totalBytes.four - study.totalBytes.one));
  if (study.advice == Advice::Use) return fmt::format("Use 4 samples: {}.", cost);
  if (study.advice == Advice::Weigh) {
    return fmt::format("Use 4 samples if the frame has room, or make them a setting: {}.", cost);
  }
  return fmt::format(
      "Avoid 4 samples: {}. Draw fewer and larger triangles, or anti-alias in a later pass.", cost);
}

template <class T>
nlohmann::ordered_json bySamples(const T& one, const T& four) {
  return {{"1", one}, {"4", four}};
}

}  // namespace

std::string text(const study::MsaaStudy& study, const TextStyle& style) {
  const auto title = [&](std::string_view name) {
    return paint(fmt::format("{:<46}{:>12}{:>12}", name, "1 sample", "4 samples"), Emphasis::Strong,
                 style) +
           "\n";
  };
  std::string memory = title("Memory, counted");
  std::string time = "\n" + title("Time, measured");
  std::string needless;
  for (const study::MsaaPass& pass : study.passes) {
    for (const auto& [name, format, bytes, isStoredNeedlessly] : pass.attachments) {
      memory += sampleRow(fmt::format("{}: {}, {}", pass.name, name, info(format).name),
                          megabytes(bytes.one), megabytes(bytes.four));
      if (!isStoredNeedlessly) continue;
      needless +=
          wrapped("  ", fmt::format("Nothing reads the samples of '{}': discard them, and a "
                                    "tile-based GPU never writes them to memory.",
                                    name));
    }
    if (pass.resolveBytes > 0)
      memory += sampleRow(pass.name + ": resolved", "", megabytes(pass.resolveBytes));
    time += timeRow(pass.name, pass.ms);
  }
  memory += sampleRow("all", megabytes(study.totalBytes.one), megabytes(study.totalBytes.four),
                      study.memoryBudget ? "  of " + megabytes(*study.memoryBudget) : "");
  if (study.passes.size() > 1) time += timeRow("all", study.frameMs);
  const std::string work =
      study.whyUncounted.empty()
          ? "\n" + title("Shading, counted") + shadingRows(study) + "\n" +
                title("Traffic of the attachments, modelled") + trafficRows(study)
          : "\n" + wrapped("", "Shading and traffic are not counted: " + study.whyUncounted);
  return fmt::format("{}{}{}\n{}\n{}{}", memory, work, time,
                     paint("Recommendation", Emphasis::Strong, style),
                     wrapped("  ", recommendation(study)), needless);
}

nlohmann::ordered_json toJson(const study::MsaaStudy& study) {
  using Json = nlohmann::ordered_json;
  constexpr std::string_view kAdvice[] = {"use", "weigh", "avoid", "does-not-fit"};
  Json passes = Json::array();
  for (const study::MsaaPass& pass : study.passes) {
    Json attachments = Json::array();
    for (const study::AttachmentMemory& attachment : pass.attachments) {
      attachments.push_back({{"name", attachment.name},
                             {"format", info(attachment.format).name},
                             {"bytes", bySamples(attachment.bytes.one, attachment.bytes.four)}});
    }
    const auto& [one, four] = pass.ms;
    const auto work = [&](uint64_t study::SampleWork::* count) {
      return study.whyUncounted.empty() ? bySamples(pass.work.one.*count, pass.work.four.*count)
                                        : bySamples(nullptr, nullptr);
    };
    const auto sides = [&](frame::Extent tile) {
      return study.whyUncounted.empty() && pass.memoryBytes.one != 0 ? Json{tile.width, tile.height}
                                                                     : Json();
    };
    passes.push_back(
        {{"name", pass.name},
         {"resolve_bytes", pass.resolveBytes},
         {"memory_bytes", bySamples(pass.memoryBytes.one, pass.memoryBytes.four)},
         {"attachments", std::move(attachments)},
         {"fragments", work(&study::SampleWork::fragments)},
         {"lanes", work(&study::SampleWork::lanes)},
         {"edge_pixels", work(&study::SampleWork::edgePixels)},
         {"bytes_moved",
          {{"desktop", work(&study::SampleWork::desktopBytes)},
           {"desktop_resolve", work(&study::SampleWork::desktopResolveBytes)},
           {"phone", work(&study::SampleWork::tilerBytes)}}},
         {"phone_tile", bySamples(sides(pass.work.one.tile), sides(pass.work.four.tile))},
         {"time_ms", bySamples(one.value, four.value)},
         {"interval_ms", bySamples(Json{one.low, one.high}, Json{four.low, four.high})}});
  }
  return {{"passes", std::move(passes)},
          {"total_bytes", bySamples(study.totalBytes.one, study.totalBytes.four)},
          {"memory_budget", study.memoryBudget ? Json(*study.memoryBudget) : Json()},
          {"frame_ms", bySamples(study.frameMs.one.value, study.frameMs.four.value)},
          {"recommendation", kAdvice[static_cast<size_t>(study.advice)]},
          {"reason", recommendation(study)}};
}

}  // namespace matiz::report
