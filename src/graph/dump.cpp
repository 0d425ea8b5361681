#include "ir/dump.hpp"

#include <iterator>

#include <fmt/format.h>

#include "base/quantities.hpp"
#include "graph/analysis.hpp"
#include "graph/lower.hpp"
#include "graph/shorthands.hpp"

namespace matiz::graph {
namespace {

std::string titleOf(const Unit& unit) {
  if (unit.function == nullptr) return std::string(ir::stageName(unit.stage));
  return fmt::format("{} function {}", ir::stageName(unit.stage), unit.function->name());
}

/// What a node is, without its operands.
std::string labelOf(const NodeData& node) {
  constexpr std::string_view kSources[] = {"uniform", "override", "attribute", "builtin", "varying",
                                           "texture", "storage",  "workgroup", "output"};
  const auto named = [&](std::string_view what) {
    return node.name().empty() ? std::string(what) : fmt::format("{} {}", what, node.name());
  };
  switch (node.kind) {
    case Kind::Number:
    case Kind::Constant: return fmt::format("{}", fmt::join(node.scalars(), ", "));
    case Kind::Shorthand: return std::string(shorthandName(node));
    case Kind::Convenience: return named("convenience");
    case Kind::Resource:
    case Kind::Varying: return named(kSources[static_cast<size_t>(node.resource().source)]);
    case Kind::Parameter: return named("parameter");
    case Kind::Function: return named("function");
    case Kind::Inlined: return "Inlined";
    case Kind::Block: return "Block";
    case Kind::Operation: break;
  }
  const std::string_view op = ir::info(node.op).name;
  if (node.op == Op::Member) return fmt::format("{} {}", op, node.immediate);
  if (node.op == Op::Swizzle || (node.op == Op::Store && node.immediate != 0)) {
    return fmt::format("{} {}", op, ir::Swizzle::unpack(node.immediate).letters());
  }
  return named(op);
}

std::string lineOf(const Unit& unit, uint32_t value, bool listsBlocks) {
  const NodeData& node = unit[value];
  std::string line = fmt::format(
      "%{}{} = {}", value, node.type == tsl::void_ ? "" : ": " + node.type.name(), labelOf(node));
  for (const uint32_t operand : unit.operandsOf(value)) {
    if (listsBlocks || unit[operand].kind != Kind::Block) line += fmt::format(" %{}", operand);
  }
  return line;
}

std::string dumpValues(const Graph& graph) {
  std::string text;
  for (const Unit& unit : graph.units) {
    text += titleOf(unit) + "\n";
    for (uint32_t i = 0; i < unit.size(); ++i) text += "  " + lineOf(unit, i, true) + "\n";
  }
  return text;
}

class PlacementDump {
 public:
  PlacementDump(const Unit& unit, std::span<const Placement> places, std::string& text)
      : unit_(unit), places_(places), text_(text) {}

  void run() {
    text_ += titleOf(unit_) + "\n";
    for (uint32_t i = 0; i < unit_.size(); ++i) {
      const bool isFree = !isComputed(unit_[i]) && !places_[i].isStatement();
      if (isFree && unit_[i].kind != Kind::Block) text_ += "  " + lineOf(unit_, i, false) + "\n";
    }
    addBlock(unit_.root(), "  ");
  }

 private:
  void addBlock(uint32_t block, const std::string& indent) {
    text_ += indent + "{\n";
    for (const uint32_t statement : unit_.operandsOf(block)) {
      for (uint32_t i = places_[statement].next; i != kNoValue; i = places_[i].next) {
        addValue(i, indent + "  ");
      }
      addValue(statement, indent + "  ");
    }
    text_ += indent + "}\n";
  }

  void addValue(uint32_t value, const std::string& indent) {
    text_ += indent + lineOf(unit_, value, false);
    if (const Placement& place = places_[value]; place.uses != 0 && isComputed(unit_[value])) {
      text_ += fmt::format("  [{}, {}]", place.isTemporary ? "temporary" : "inline",
                           counted(place.uses, "use"));
    }
    text_ += "\n";
    for (const uint32_t operand : unit_.operandsOf(value)) {
      if (unit_[operand].kind == Kind::Block) addBlock(operand, indent);
    }
  }

  const Unit& unit_;
  std::span<const Placement> places_;
  std::string& text_;
};

std::string dumpAnalysis(const Graph& graph) {
  const Analysis analysis = analyze(graph);
  std::string text;
  for (const Varying& varying : analysis.varyings) {
    text += fmt::format("varying {}: {} at {}{}\n", varying.name, varying.type.name(),
                        varying.io.location,
                        varying.io.interpolation == ir::Interpolation::Flat ? ", flat" : "");
  }
  for (size_t i = 0; i < graph.units.size(); ++i) {
    PlacementDump(graph.units[i], analysis.placements[i], text).run();
  }
  return text;
}

std::string quotedForDot(std::string_view label) {
  std::string text;
  for (const char c : label) text += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
  return text;
}

}  // namespace
}  // namespace matiz::graph

namespace matiz::tsl {

std::string dump(const Program& program, Phase phase, const BuildOptions& options) {
  switch (phase) {
    case Phase::Graph: return graph::dumpValues(graph::listAsMade(program));
    case Phase::Setup: return graph::dumpValues(graph::setUp(program));
    case Phase::Analysis: return graph::dumpAnalysis(graph::setUp(program));
    case Phase::Generation: break;
  }
  return ir::dump(graph::lower(program, options).module);
}

std::string graphviz(const Program& program, Phase phase) {
  using namespace graph;
  const Graph all = phase == Phase::Graph ? listAsMade(program) : setUp(program);
  std::string text = "digraph {\n  node [shape=box];\n";
  const auto out = std::back_inserter(text);
  for (size_t u = 0; u < all.units.size(); ++u) {
    const Unit& unit = all.units[u];
    fmt::format_to(out, "  subgraph cluster_{} {{\n    label=\"{}\";\n", u, titleOf(unit));
    for (uint32_t i = 0; i < unit.size(); ++i) {
      const Type type = unit[i].type;
      fmt::format_to(out, "    n{}_{} [label=\"{}{}\"];\n", u, i, quotedForDot(labelOf(unit[i])),
                     type == void_ ? "" : "\\n" + type.name());
      for (const uint32_t operand : unit.operandsOf(i)) {
        fmt::format_to(out, "    n{0}_{1} -> n{0}_{2};\n", u, operand, i);
      }
    }
    text += "  }\n";
  }
  return text + "}\n";
}

}  // namespace matiz::tsl
