// A function keeps its header. Floats are converted where they enter and leave its body.

#include <algorithm>
#include <cctype>
#include <map>

#include <fmt/core.h>

#include "analysis/static_cost.hpp"
#include "ir/walk.hpp"
#include "variant/rewrite/operands.hpp"
#include "variant/rewrite/proposers.hpp"

namespace matiz::variant::rewrite {
namespace {

/// Of the stage's work, in the function itself.
constexpr double kLeastHalfShare = 0.05;
constexpr size_t kMostLoneRivals = 3;

class Halver {
 public:
  Halver(const StageText& text, ir::FunctionId function, const Statement& definition)
      : text_(text),
        module_(text.module()),
        tokens_(text.tokens()),
        function_(function),
        first_(definition.inner.front().first),
        end_(definition.end) {}

  std::vector<TextEdit> run() && {
    ir::walk(module_, module_[function_].body, [&](ir::ValueId id) { visit(id); });
    convertNames();
    // Outer conversions open first.
    std::ranges::stable_sort(conversions_, std::greater(),
                             [](const Conversion& c) { return c.extent.end; });
    for (const Conversion& conversion : conversions_) {
      const auto undoes = [&](const Conversion& other) {
        return other.extent == conversion.extent && other.enters != conversion.enters;
      };
      if (std::ranges::any_of(conversions_, undoes)) continue;
      const std::string type = text_.style().typeName(conversion.type);
      edits_.push_back(text_.insert(conversion.extent.begin,
                                    (conversion.enters ? *halfWord(type) : type) + '('));
      edits_.push_back(text_.insert(conversion.extent.end, ")"));
    }
    for (size_t i = first_; i < end_; ++i) {
      const Extent extent{tokens_[i].begin, tokens_[i].end()};
      if (const std::optional<std::string> half = halfWord(tokens_[i].text)) {
        edits_.push_back({text_.file().name, extent.begin, extent.end, *half});
      }
    }
    return std::move(edits_);
  }

 private:
  struct Conversion {
    Extent extent;
    ir::TypeId type;
    bool enters = false;
  };

  /// For a type of floats, or a number with the suffix `f`.
  static std::optional<std::string> halfWord(std::string_view word) {
    if (word == "f32") return "f16";
    const bool isType = (word.starts_with("vec") && word.size() == 5) ||
                        (word.starts_with("mat") && word.size() == 7);
    const bool isNumber =
        std::isdigit(static_cast<unsigned char>(word[0])) != 0 && !word.starts_with("0x");
    const bool fits =
        word.ends_with('f') &&
        (isNumber || (isType && std::isdigit(static_cast<unsigned char>(word[3])) != 0));
    return fits ? std::optional(std::string(word.substr(0, word.size() - 1)) + 'h') : std::nullopt;
  }

  bool isFloats(ir::TypeId id) const {
    const ir::Type& type = module_[id];
    return (type.isScalarOrVector() || type.kind == ir::TypeKind::Matrix) &&
           type.scalar == ir::ScalarKind::Float;
  }

  /// Of the instructions that share a text, the last has the type of that text.
  void convert(Extent extent, ir::TypeId type, bool enters) {
    std::erase_if(conversions_,
                  [&](const Conversion& c) { return c.extent == extent && c.enters == enters; });
    if (isFloats(type)) conversions_.push_back({extent, type, enters});
  }

  bool isOwnFloats(ir::ValueId pointer) const {
    const ir::ValueId root = ir::rootOf(module_, pointer);
    return module_[root].op == ir::Op::Variable &&
           module_[module_.typeOf(root).element].kind != ir::TypeKind::Struct;
  }

  void visit(ir::ValueId id) {
    using enum ir::Op;
    const ir::Instruction& instruction = module_[id];
    const std::optional<Extent> extent = text_.extentOf(instruction.span);
    if (!extent) return;
    const ir::Op op = instruction.op;
    const bool isStruct = module_[instruction.type].kind == ir::TypeKind::Struct;
    if (op == Call || has(op, ir::kTexture | ir::kUsesQuad) || (op == Construct && isStruct)) {
      const std::vector<Extent> arguments = spelledOperands(text_, id);
      for (size_t i = 0; i < arguments.size(); ++i)
        convert(arguments[i], module_[instruction.operands[i]].type, false);
      convert(*extent, instruction.type, true);
    } else if (op == Member || (op == Load && !isOwnFloats(instruction.operands[0]))) {
      convert(*extent, instruction.type, true);
    } else if ((op == Swizzle || op == Index) &&
               module_[instruction.operands[0]].span == instruction.span) {
      if (std::ranges::count(conversions_, *extent, &Conversion::extent) > 0)
        convert(*extent, instruction.type, true);
    } else if (op == Return || (op == Store && !isOwnFloats(instruction.operands[0]))) {
      convertResult(instruction, *extent);
    } else if ((op == Variable || op == Let) && tokens_[tokens_.at(extent->end)].text == "=") {
      // A bare number would make it an f32.
      const ir::TypeId type = module_[instruction.operands[0]].type;
      if (module_[instruction.operands[0]].op != Constant || !isFloats(type)) return;
      edits_.push_back(text_.insert(extent->end, ": " + *halfWord(text_.style().typeName(type))));
    }
  }

  void convertResult(const ir::Instruction& instruction, Extent extent) {
    const size_t first = tokens_.at(extent.begin);
    const size_t end = tokens_.find(";", first);
    const bool returns = tokens_[first].text == "return";
    const size_t value = returns ? first + 1 : tokens_.find("=", first) + 1;
    if (value >= end || instruction.operands.empty()) return;
    if (returns && module_[module_[function_].result].kind == ir::TypeKind::Struct) return;
    if (returns && instruction.op == ir::Op::Store && text_.shader().entry().outputs.size() > 1)
      return;
    convert({tokens_[value].begin, tokens_[end - 1].end()},
            module_[instruction.operands.back()].type, false);
  }

  /// Parameters, constants and overrides have no instruction where they are read.
  void convertNames() {
    std::map<std::string_view, ir::TypeId> outer;
    for (const ir::ValueId id : module_[module_.root].instructions)
      outer[module_[id].name] = module_[id].type;
    for (const ir::ValueId id : module_[function_].parameters)
      outer[module_[id].name] = module_[id].type;
    ir::walk(module_, module_[function_].body,
             [&](ir::ValueId id) { outer.erase(module_[id].name); });
    for (size_t i = first_; i < end_; ++i) {
      const auto found = outer.find(tokens_[i].text);
      if (found == outer.end() || tokens_[i - 1].text == "." || !isFloats(found->second)) continue;
      convert({tokens_[i].begin, tokens_[i].end()}, found->second, true);
    }
  }

  const StageText& text_;
  const ir::Module& module_;
  const Tokens& tokens_;
  ir::FunctionId function_;
  size_t first_;
  size_t end_;
  std::vector<Conversion> conversions_;
  std::vector<TextEdit> edits_;
};

Change inHalves(const StageText& text, std::span<const ir::FunctionId> functions) {
  Change change{.summary = "arithmetic is done in f16",
                .notes = {"the device must be asked for the feature 'shader-f16'"}};
  if (!text.tokens().has({"enable", "f16"}))
    change.edits.push_back(text.insert(0, "enable f16;\n"));
  for (const ir::FunctionId function : functions) {
    std::ranges::move(Halver(text, function, *text.definitionOf(function)).run(),
                      std::back_inserter(change.edits));
    change.details.push_back(fmt::format("in {}()", text.module()[function].name));
  }
  return change;
}

}  // namespace

std::vector<Proposal> proposeHalfFloats(const Draft& draft, const Settings& settings) {
  std::vector<Proposal> proposals;
  for (const StageText& text : draft.shadingStages()) {
    if (!text.isWgsl()) continue;
    const ir::Module& module = text.module();
    const analysis::StaticCost cost(module, text.shader().entry());
    std::multimap<double, ir::FunctionId, std::greater<>> byCost;
    for (const ir::FunctionId function :
         ir::reachableFunctions(module, text.shader().entry().function)) {
      double own = 0;
      ir::walk(module, module[function].body,
               [&](ir::ValueId id) { own += module[id].op == ir::Op::Call ? 0 : cost.of(id); });
      const bool isWorthIt = own > (settings.proposesAll ? 0 : kLeastHalfShare * cost.total());
      if (isWorthIt && text.definitionOf(function) && !text.isShared(function) &&
          draft.accepts(inHalves(text, {&function, 1}))) {
        byCost.emplace(own, function);
      }
    }
    if (byCost.empty()) continue;
    std::vector<ir::FunctionId> functions;
    for (const auto& [own, function] : byCost) functions.push_back(function);
    Proposal& proposal = proposals.emplace_back(Proposal{
        module.sources.locate(module[functions[0]].span.expansion), {inHalves(text, functions)}});
    for (size_t i = 0; functions.size() > 1 && i < std::min(functions.size(), kMostLoneRivals);
         ++i) {
      proposal.changes.push_back(inHalves(text, {&functions[i], 1}));
    }
  }
  return proposals;
}

}  // namespace matiz::variant::rewrite
