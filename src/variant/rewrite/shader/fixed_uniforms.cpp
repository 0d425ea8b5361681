// The uniforms keep their declarations, so that buffers keep their layout and hosts their code.

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/words.hpp"
#include "ir/layout.hpp"
#include "ir/walk.hpp"
#include "variant/rewrite/proposers.hpp"
#include "variant/rewrite/uniform_values.hpp"

namespace matiz::variant::rewrite {
namespace {

std::string scalarLiteral(ir::ScalarKind kind, double value) {
  if (kind == ir::ScalarKind::Bool) return value != 0 ? "true" : "false";
  if (!ir::isFloat(kind))
    return fmt::format("{:.0f}{}", value, kind == ir::ScalarKind::Uint ? "u" : "");
  return floatLiteral(value);
}

/// Fixes uniforms in one file.
class UniformFixer {
 public:
  UniformFixer(const StageText& text, Change& change)
      : text_(text),
        module_(text.module()),
        tokens_(text.tokens()),
        change_(change),
        taken_(text.words()) {}

  /// Returns whether the file reads the field.
  bool fix(ir::GlobalId global, const ir::Field& field, const std::vector<double>& scalars) {
    const std::string value = literal(field.type, scalars);
    if (const std::optional<size_t> place = placeForMacro(global, field.path)) {
      change_.edits.push_back(
          text_.insert(*place, fmt::format("#define {} {}\n", field.path, value)));
      return true;
    }
    const std::set<std::pair<size_t, size_t>> reads = readsOf(field.path);
    if (reads.empty()) return false;
    const std::string name =
        freshName("fixed" + capitalized(split(field.path, '.').back()), taken_);
    for (const auto& [begin, end] : reads)
      change_.edits.push_back(text_.replace({begin, end}, name));
    // WGSL overrides scalars alone.
    const std::string_view keyword =
        module_[field.type].kind == ir::TypeKind::Scalar ? "override" : "const";
    change_.edits.push_back(text_.insert(
        tokens_.above(text_.declarationFrom(reads.begin()->first)),
        text_.isWgsl()
            ? fmt::format("{} {} = {};\n\n", keyword, text_.style().typed(name, field.type), value)
            : fmt::format("#define {} {}\n\n", name, value)));
    return true;
  }

 private:
  std::string literal(ir::TypeId type, const std::vector<double>& scalars) const {
    std::vector<std::string> parts(scalars.size());
    std::ranges::transform(scalars, parts.begin(), [&](double value) {
      return scalarLiteral(module_[type].scalar, value);
    });
    if (parts.size() > 1)
      return fmt::format("{}({})", text_.style().typeName(type), fmt::join(parts, ", "));
    return scalars[0] < 0 && !text_.isWgsl() ? '(' + parts[0] + ')' : parts[0];
  }

  /// Where a macro of the uniform's own name can go, if that name means nothing else. It then
  /// reaches the reads in other macros too.
  std::optional<size_t> placeForMacro(ir::GlobalId global, const std::string& name) const {
    const ir::ValueId own = module_[global].value;
    const auto namesakes =
        std::count_if(module_.instructions.begin(), module_.instructions.end(),
                      [&](const ir::Instruction& other) { return other.name == name; });
    if (text_.isWgsl() || name != module_.nameOf(global) || tokens_.has({".", name}) ||
        namesakes > 1) {
      return std::nullopt;
    }
    const std::optional<Extent> declared = text_.extentOf(module_[own].span);
    for (const Statement& declaration : text_.declarations()) {
      const Extent extent = text_.extentOf(declaration);
      // One that the dialect declares.
      if (!module_[own].span && !tokens_[declaration.first].isDirective()) {
        const size_t place = tokens_.above(declaration);
        return place == tokens_.lineStart(place) ? std::optional(place) : std::nullopt;
      }
      if (!declared || !extent.holds(*declared)) continue;
      const size_t lineEnd = text_.file().text.find('\n', extent.end);
      const bool endsLine = declaration.inner.empty() && lineEnd < tokens_[declaration.end].begin &&
                            text_.textOf({extent.end, lineEnd}).find("/*") == std::string::npos;
      return endsLine ? std::optional(lineEnd + 1) : std::nullopt;
    }
    return std::nullopt;
  }

  /// That of a pointer into a uniform, through members alone. Otherwise empty.
  std::string pathOf(ir::ValueId id) const {
    const ir::Instruction& pointer = module_[id];
    if (module_[pointer.type].space != ir::AddressSpace::Uniform) return {};
    if (pointer.op == ir::Op::Global) return pointer.name;
    if (pointer.op != ir::Op::Member) return {};
    const ir::ValueId base = pointer.operands[0];
    const std::string outer = pathOf(base);
    const std::string& member =
        module_[module_.typeOf(base).element].members[pointer.immediate].name;
    if (!outer.empty()) return outer + '.' + member;
    return module_[base].op == ir::Op::Global ? member : "";
  }

  std::set<std::pair<size_t, size_t>> readsOf(const std::string& path) const {
    std::set<std::pair<size_t, size_t>> reads;
    const size_t length = (2 * std::ranges::count(path, '.')) + 1;
    for (const ir::Instruction& user : module_.instructions) {
      const std::optional<Extent> extent = text_.extentOf(user.span);
      if (!extent || user.operands.empty() || pathOf(user.operands[0]) != path) continue;
      const size_t first = tokens_.at(extent->begin);
      if (tokens_.text(first, first + length) == path)
        reads.emplace(extent->begin, extent->begin + path.size());
    }
    return reads;
  }

  const StageText& text_;
  const ir::Module& module_;
  const Tokens& tokens_;
  Change& change_;
  Names taken_;
};

std::string whyNotFix(const ir::Field& field, const std::set<std::vector<double>>& values) {
  if (field.arrayLength > 0) return "is an array";
  if (values.size() > 1) return "has more than one value in this frame";
  if (values.begin()->empty()) return "is written by the device";
  const auto isFinite = [](double value) { return std::isfinite(value); };
  return std::ranges::all_of(*values.begin(), isFinite) ? "" : "is not a finite number";
}

using Values = std::map<std::string, std::set<std::vector<double>>>;

/// The first proposal has the change, and each of the others a refusal.
std::vector<Proposal> fixAll(const Draft& draft, const Values& values) {
  std::vector<Proposal> proposals(1);
  Change change{.notes = {"a new value of these uniforms no longer has any effect"}};
  std::set<std::pair<std::string, std::string>> seen;
  std::set<std::string> fixed;
  const auto fixIn = [&](const StageText& text) {
    const ir::Module& module = text.module();
    UniformFixer fixer(text, change);
    for (const ir::GlobalId id : ir::usedGlobals(module, text.shader().entry().function)) {
      if (module[id].space != ir::AddressSpace::Uniform) continue;
      for (const ir::Field& field : ir::fieldsOf(module, id)) {
        if (!values.contains(field.path) || !seen.emplace(text.file().name, field.path).second)
          continue;
        std::string reason = whyNotFix(field, values.at(field.path));
        if (reason.empty() && !fixer.fix(id, field, *values.at(field.path).begin())) {
          reason = "is read only where no patch can go";
        }
        const std::optional<Location> place = text.locate(module[id].value);
        if (!reason.empty()) {
          proposals.push_back(
              {.place = place, .refusal = fmt::format("'{}' {}", field.path, reason)});
        } else if (fixed.insert(field.path).second && fixed.size() == 1) {
          proposals[0].place = place;
        }
      }
    }
  };
  for (const Program& program : draft.programs()) {
    for (const frame::Shader* shader : {program.vertex, program.fragment, program.compute}) {
      const SourceFile* file = shader != nullptr ? draft.fileOf(*shader) : nullptr;
      if (file != nullptr) fixIn(StageText(*shader, *file));
    }
  }
  change.summary = fmt::format("the compiler is told the value of {}", fmt::join(fixed, ", "));
  proposals[0].changes = {std::move(change)};
  return proposals;
}

}  // namespace

std::vector<Proposal> proposeFixedUniforms(const Draft& draft, const Settings& settings) {
  const Values values = uniformValues(draft.frame(), settings.fixedUniforms);
  if (values.empty()) return {};
  std::vector<Proposal> proposals = fixAll(draft, values);
  if (!draft.accepts(proposals[0].changes[0])) {
    // What is defined at run time, such as x / 0, can be an error in a constant expression.
    Values safe;
    std::vector<Proposal> refusals;
    for (const auto& [path, value] : values) {
      safe[path] = value;
      if (draft.accepts(fixAll(draft, safe)[0].changes[0])) continue;
      safe.erase(path);
      refusals.push_back({.refusal = fmt::format(
                              "with the value of '{}' in it, the shader does not compile", path)});
    }
    proposals = fixAll(draft, safe);
    std::ranges::move(refusals, std::back_inserter(proposals));
  }
  if (proposals[0].changes[0].edits.empty()) proposals.erase(proposals.begin());
  return proposals;
}

}  // namespace matiz::variant::rewrite
