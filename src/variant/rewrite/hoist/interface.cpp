#include "variant/rewrite/hoist/interface.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace matiz::variant::rewrite {
namespace {

using transform::hoist::Piece;
using transform::hoist::Value;

std::string withComponents(std::string text, uint32_t first, uint32_t width, uint32_t all) {
  if (width == all) return text;
  return text + '.' + transform::hoist::componentsFrom(first, width).letters();
}

}  // namespace

HoistInterface::HoistInterface(const StageText& fragment, const transform::hoist::Plan& plan,
                               std::vector<std::string> names, uint32_t firstLocation, Names& taken)
    : module_(fragment.module()),
      plan_(plan),
      names_(std::move(names)),
      firstLocation_(firstLocation),
      style_(fragment.style()) {
  const Tokens& tokens = fragment.tokens();
  needsLocations_ = tokens[0].text.starts_with("#version 4") && tokens.has({")", "in"});
  const auto canBeVarying = [&](const Value& value) {
    return !value.counter && value.type != ir::kBool && module_[value.type].isScalarOrVector();
  };
  isDirect_ = !style_.isWgsl && std::ranges::all_of(plan.values, canBeVarying) &&
              firstLocation + plan.values.size() <= transform::hoist::kMostVaryings;
  if (isDirect_) return;
  packed_ = transform::hoist::pack(module_.types, plan.values);
  for (size_t i = 0; i < packed_.varyings.size(); ++i) {
    varyingNames_.push_back(freshName(fmt::format("hoisted{}", i), taken));
  }
  unpackerName_ = freshName("unpackHoisted", taken);
}

ir::TypeId HoistInterface::typeOfVarying(size_t varying) const {
  return ir::vectorType(ir::ScalarKind::Float, packed_.varyings[varying].width);
}

std::string HoistInterface::glslVarying(const std::string& typedName,
                                        ir::Interpolation interpolation, ir::Sampling sampling,
                                        ir::Stage stage) const {
  if (style_.isOldGlsl) return fmt::format("varying {};\n", typedName);
  constexpr std::string_view kInterpolations[] = {"", "noperspective ", "flat "};
  constexpr std::string_view kSamplings[] = {"", "centroid ", "sample "};
  return fmt::format("{}{}{} {};\n", kInterpolations[static_cast<size_t>(interpolation)],
                     kSamplings[static_cast<size_t>(sampling)],
                     stage == ir::Stage::Vertex ? "out" : "in", typedName);
}

std::string HoistInterface::declarations(ir::Stage stage) const {
  std::string text;
  const auto addVarying = [&](size_t index, const std::string& typedName, const auto& kind) {
    if (needsLocations_) text += fmt::format("layout(location = {}) ", firstLocation_ + index);
    text += glslVarying(typedName, kind.interpolation, kind.sampling, stage);
  };
  for (size_t i = 0; i < packed_.varyings.size() && !style_.isWgsl; ++i) {
    addVarying(i, style_.typed(varyingNames_[i], typeOfVarying(i)), packed_.varyings[i]);
  }
  for (size_t i = 0; i < names_.size(); ++i) {
    const Value& value = plan_.values[i];
    const std::string typedName =
        style_.typed(names_[i], value.type, value.counter ? value.elements() : 0);
    if (isDirect_) {
      addVarying(i, typedName, value);
    } else {
      text += fmt::format("{}{};\n", style_.isWgsl ? "var<private> " : "", typedName);
    }
  }
  return text;
}

std::vector<std::string> HoistInterface::wgslVaryings() const {
  constexpr std::string_view kInterpolations[] = {"perspective", "linear", "flat"};
  constexpr std::string_view kSamplings[] = {"", ", centroid", ", sample"};
  std::vector<std::string> all;
  for (size_t i = 0; i < packed_.varyings.size(); ++i) {
    const auto& [interpolation, sampling, width] = packed_.varyings[i];
    const std::string how = fmt::format("{}{}", kInterpolations[static_cast<size_t>(interpolation)],
                                        kSamplings[static_cast<size_t>(sampling)]);
    all.push_back(fmt::format("@location({}) {}{}", firstLocation_ + i,
                              how == kInterpolations[0] ? "" : "@interpolate(" + how + ") ",
                              style_.typed(varyingNames_[i], typeOfVarying(i))));
  }
  return all;
}

std::string HoistInterface::columnOf(const Piece& piece) const {
  const Value& value = plan_.values[piece.value];
  std::string text = names_[piece.value];
  if (value.counter) text += fmt::format("[{}]", piece.element);
  if (module_[value.type].kind == ir::TypeKind::Matrix) text += fmt::format("[{}]", piece.column);
  return text;
}

std::vector<std::pair<std::string, std::string>> HoistInterface::packedValues() const {
  std::vector<std::vector<std::string>> parts(packed_.varyings.size());
  for (const Piece& piece : packed_.pieces) {
    const ir::TypeId type = plan_.values[piece.value].type;
    parts[piece.varying].push_back(
        type == ir::kBool
            ? fmt::format("{}({})", style_.typeName(ir::kFloat), columnOf(piece))
            : withComponents(columnOf(piece), piece.firstRow, piece.width, module_[type].width));
  }
  std::vector<std::pair<std::string, std::string>> all;
  all.reserve(parts.size());
  for (size_t i = 0; i < parts.size(); ++i) {
    all.emplace_back(varyingNames_[i],
                     parts[i].size() == 1 ? parts[i][0]
                                          : fmt::format("{}({})", style_.typeName(typeOfVarying(i)),
                                                        fmt::join(parts[i], ", ")));
  }
  return all;
}

std::string HoistInterface::unpacker() const {
  if (isDirect_) return {};
  std::vector<std::string> parameters;
  for (size_t i = 0; i < varyingNames_.size() && style_.isWgsl; ++i) {
    parameters.push_back(style_.typed(varyingNames_[i], typeOfVarying(i)));
  }
  std::string text = fmt::format("\n{} {}({}) {{\n", style_.isWgsl ? "fn" : "void", unpackerName_,
                                 fmt::join(parameters, ", "));
  std::vector<std::string> parts;
  for (const Piece& piece : packed_.pieces) {
    const ir::TypeId type = plan_.values[piece.value].type;
    const uint32_t rows = module_[type].width;
    parts.push_back(withComponents(varyingNames_[piece.varying], piece.firstComponent, piece.width,
                                   packed_.varyings[piece.varying].width));
    if (piece.firstRow + piece.width < rows) continue;
    const std::string whole =
        parts.size() == 1
            ? parts[0]
            : fmt::format("{}({})", style_.typeName(ir::vectorType(ir::ScalarKind::Float, rows)),
                          fmt::join(parts, ", "));
    text += fmt::format("{}{} = {}{};\n", style_.indent, columnOf(piece), whole,
                        type == ir::kBool ? " > 0.5" : "");
    parts.clear();
  }
  return text + "}\n";
}

std::string HoistInterface::unpackCall() const {
  if (isDirect_) return {};
  return fmt::format("{}({});", unpackerName_,
                     style_.isWgsl ? fmt::format("{}", fmt::join(varyingNames_, ", ")) : "");
}

}  // namespace matiz::variant::rewrite
