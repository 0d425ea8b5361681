#include "scene/file/adjustments.hpp"

#include <fmt/format.h>

#include "frame/passes.hpp"
#include "frame/validate.hpp"
#include "scene/file/read_values.hpp"
#include "scene/file/write.hpp"

namespace matiz::scene::file {
namespace {

using AdjustKind = Adjustment::Kind;

// Both by Adjustment::Kind.
constexpr Key kAdjustKinds[] = {"vertex-cache", "draw-order", "discard-samples",
                                "drop-target",  "simplify",   "format"};
constexpr Key kIndexKeys[] = {"", "draws", "attachments", "attachments", "draws", ""};

const Node& requiredKey(const Node& table, Key key) {
  const Node* node = table.find(key);
  if (node == nullptr) throw table.place.error("this adjustment needs '{}'", key);
  return *node;
}

AdjustSpec readAdjustment(const Node& table) {
  const size_t kind = requiredKey(table, "kind").choice(kAdjustKinds);
  Adjustment adjustment{.kind = static_cast<AdjustKind>(kind)};
  std::vector<Key> keys{"kind", adjustment.kind == AdjustKind::Format ? "texture" : "pass"};
  if (adjustment.kind == AdjustKind::Format) keys.emplace_back("format");
  if (adjustment.kind == AdjustKind::Simplify) keys.emplace_back("keep");
  if (!kIndexKeys[kind].empty()) keys.push_back(kIndexKeys[kind]);
  table.allowKeys({keys});
  for (const Key key : keys) requiredKey(table, key);

  for (const Node& item : table.items(kIndexKeys[kind])) {
    adjustment.indices.push_back(static_cast<uint32_t>(item.whole(0, UINT32_MAX)));
  }
  if (const Node* keep = table.find("keep")) {
    adjustment.share = keep->positive();
    if (adjustment.share > 1) throw keep->mismatch("a share of at most 1");
  }
  adjustment.format = readFormat(table).value_or(adjustment.format);
  return {table.find(keys[1])->name(), std::move(adjustment)};
}

size_t positionOf(const std::string& name, const std::vector<std::string>& names, Key kind) {
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return found - names.begin();
  throw inputError("the scene has no {} '{}'{}", kind, name,
                   didYouMean(name, std::vector<Key>(names.begin(), names.end())));
}

Adjustment resolved(const frame::Frame& frame, const AdjustSpec& spec) {
  Adjustment adjustment = spec.adjustment;
  std::vector<std::string> names;
  if (adjustment.kind == AdjustKind::Format) {
    for (const frame::Texture& texture : frame.textures) names.push_back(texture.name);
    adjustment.texture.index = positionOf(spec.subject.text, names, "texture");
  } else {
    const std::vector<size_t> steps = frame::passSteps(frame);
    for (const size_t step : steps) names.push_back(frame::passName(frame, step));
    adjustment.step = steps[positionOf(spec.subject.text, names, "pass")];
  }
  return adjustment;
}

}  // namespace

std::vector<AdjustSpec> readAdjustments(const Node& root) {
  std::vector<AdjustSpec> specs;
  for (const Node& table : root.items("adjust")) specs.push_back(readAdjustment(table));
  return specs;
}

void applyAdjustments(frame::Frame& frame, std::span<const AdjustSpec> specs) {
  for (const AdjustSpec& spec : specs) {
    spec.subject.place.blame([&] {
      adjust(frame, resolved(frame, spec));
      frame::validate(frame);
    });
  }
}

std::string adjustmentTables(const frame::Frame& frame, std::span<const Adjustment> adjustments) {
  std::string text;
  for (const Adjustment& adjustment : adjustments) {
    const auto kind = static_cast<size_t>(adjustment.kind);
    text += fmt::format("\n[[adjust]]\nkind = \"{}\"\n", kAdjustKinds[kind]);
    if (adjustment.kind == AdjustKind::Format) {
      text += fmt::format("texture = {}\nformat = \"{}\"\n",
                          tomlString(frame.textures[adjustment.texture].name),
                          info(adjustment.format).name);
      continue;
    }
    text += fmt::format("pass = {}\n", tomlString(frame::passName(frame, adjustment.step)));
    if (!kIndexKeys[kind].empty())
      text += fmt::format("{} = [{}]\n", kIndexKeys[kind], fmt::join(adjustment.indices, ", "));
    if (adjustment.kind == AdjustKind::Simplify)
      text += fmt::format("keep = {}\n", adjustment.share);
  }
  return text;
}

}  // namespace matiz::scene::file
