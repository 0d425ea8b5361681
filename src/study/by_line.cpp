#include "study/by_line.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

#include "analysis/op_cost.hpp"
#include "base/utf8.hpp"
#include "study/nested_work.hpp"

namespace matiz::study {
namespace {

/// Locates ranges of one module. A Location copies its line, so each line is located once.
class LineFinder {
 public:
  explicit LineFinder(const SourceMap& sources) : sources_(sources) {}

  /// Of the line's first column.
  const Location& lineOf(uint32_t position) { return find(position)->second.location; }

  Location locate(uint32_t position) {
    const auto& [end, line] = *find(position);
    Location location = line.location;
    location.column += characterCount(sources_.text({line.begin, position}));
    return location;
  }

 private:
  struct Line {
    uint32_t begin = 0;
    Location location;
  };

  std::map<uint32_t, Line>::iterator find(uint32_t position) {
    const auto known = byEnd_.lower_bound(position);
    if (known != byEnd_.end() && known->second.begin <= position) return known;
    Location location = *sources_.locate({position, position});
    const uint32_t end = sources_.endOfLine(position);
    location.column = 1;
    return byEnd_.emplace(end, Line{static_cast<uint32_t>(end - location.excerpt.size()), location})
        .first;
  }

  const SourceMap& sources_;
  std::map<uint32_t, Line> byEnd_;
};

std::optional<BranchCount::Kind> branchKindOf(const ir::Instruction& instruction) {
  using Kind = BranchCount::Kind;
  switch (instruction.op) {
    case ir::Op::If: return instruction.type == ir::kVoid ? Kind::If : Kind::Choice;
    case ir::Op::Switch: return Kind::Switch;
    case ir::Op::Loop: return Kind::Loop;
    default: return std::nullopt;
  }
}

class LineTotals {
 public:
  void add(const sim::ShaderCounts& shader) {
    const ir::Module& module = *shader.shader.module;
    LineFinder finder(module.sources);
    NestedWork nested(shader);
    for (uint32_t i = 0; i < shader.instructions.size(); ++i) {
      const ir::ValueId id{i};
      const sim::InstructionCounts& ran = shader.instructions[i];
      const Range range = module[id].span.expansion;
      if (ran.waves == 0 || !range) continue;
      const Location& place = finder.lineOf(range.begin);
      files_.try_emplace(place.file, &module.sources.fileOf(range));
      const auto [entry, isNew] = lines_.try_emplace({place.file, place.line});
      LineCount& line = entry->second;
      if (isNew) line.location = place;
      const analysis::OpCost cost = analysis::costOf(module, id);
      line.operations += ran.lanes * cost.operations;
      line.flops += ran.lanes * cost.flops;
      line.reads += ran.lanes * cost.reads;
      line.lostOperations += ran.maskedLanes * cost.operations;

      if (const std::optional<BranchCount::Kind> kind = branchKindOf(module[id])) {
        addBranch({finder.locate(range.begin), *kind, shader.shader.entry().stage},
                  range.end - range.begin, ran, nested.inside(id));
      }
    }
  }

  void moveTo(PassCount& pass) {
    for (auto& [key, line] : lines_) pass.lines.push_back(std::move(line));
    for (auto& [key, branch] : branches_) pass.branches.push_back(std::move(branch));
    for (const auto& [name, file] : files_) pass.files.push_back(file);
  }

 private:
  void addBranch(const BranchCount& fresh, int64_t length, const sim::InstructionCounts& ran,
                 const NestedWork::Sum& inside) {
    // Of two that start at one place, the outer comes first.
    const Location& at = fresh.location;
    BranchCount& branch =
        branches_
            .try_emplace({at.file, at.line, at.column, -length, fresh.kind, fresh.stage}, fresh)
            .first->second;
    branch.lanes += ran.lanes;
    branch.waves += ran.waves;
    branch.divergentWaves += ran.divergentWaves;
    branch.takenLanes += ran.takenLanes;
    branch.operations += std::llround(inside.operations);
    branch.lostOperations += std::llround(inside.lost);
  }

  using BranchKey =
      std::tuple<std::string, uint32_t, uint32_t, int64_t, BranchCount::Kind, ir::Stage>;

  std::map<std::pair<std::string, uint32_t>, LineCount> lines_;
  std::map<BranchKey, BranchCount> branches_;
  std::map<std::string, const SourceFile*> files_;
};

}  // namespace

void countByLine(PassCount& pass) {
  LineTotals totals;
  for (const sim::ShaderCounts& shader : pass.counts.shaders) totals.add(shader);
  totals.moveTo(pass);
}

}  // namespace matiz::study
