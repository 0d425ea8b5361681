#include "variant/rewrite/shader/small_branch.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "analysis/op_cost.hpp"
#include "ir/evaluate.hpp"
#include "ir/walk.hpp"
#include "variant/rewrite/sample.hpp"

namespace matiz::variant::rewrite {
namespace {

/// Of both arms together. With more, a wave that agrees saves more than a branch costs.
constexpr uint32_t kSmallOperations = 24;
constexpr double kLeastDivergence = 0.1;

class SmallBranchReader {
 public:
  explicit SmallBranchReader(const StageText& text)
      : text_(text), module_(text.module()), tokens_(text.tokens()), folder_(module_) {}

  std::optional<SmallBranch> read(ir::ValueId id) {
    const ir::Instruction& branch = module_[id];
    if (branch.op != ir::Op::If || branch.type != ir::kVoid) return std::nullopt;
    const std::optional<Nesting> place = text_.statementOf(id);
    if (!place || tokens_[place->statement->first].text != "if") return std::nullopt;
    const Statement& statement = *place->statement;
    const std::vector<ir::ValueId> inside =
        text_.instructionsIn(text_.functionOf(id), text_.extentOf(statement));
    const auto isBranch = [&](ir::ValueId other) { return !module_[other].blocks.empty(); };
    const auto isSameText = [&](ir::ValueId other) { return module_[other].span == branch.span; };
    if (std::ranges::count_if(inside, isSameText) > 1 || tokens_.hasDirective(statement)) {
      return std::nullopt;
    }

    size_t first = statement.first + 1;
    size_t end = statement.inner[0].first;
    if (tokens_[first].text == "(" && tokens_.closing(first) + 1 == end) ++first, --end;
    found_ = {id, *place, {tokens_[first].begin, tokens_[end - 1].end()}};
    operations_ = 0;
    for (size_t arm = 0; arm < statement.inner.size(); ++arm) {
      const std::vector<ir::ValueId>& list = module_[branch.blocks[arm]].instructions;
      if (list.empty() || std::ranges::any_of(list, isBranch) ||
          !readArm(list, statement.inner[arm], arm == ir::kThen ? found_.ifTrue : found_.ifFalse)) {
        return std::nullopt;
      }
    }
    return operations_ <= kSmallOperations ? std::optional(found_) : std::nullopt;
  }

 private:
  bool readArm(const std::vector<ir::ValueId>& list, const Statement& arm,
               std::vector<Assignment>& assignments) {
    const bool isBlock = tokens_[arm.first].text == "{";
    const std::span<const Statement> statements = isBlock ? arm.inner : std::span(&arm, 1);
    for (const ir::ValueId id : list) {
      const ir::Instruction& instruction = module_[id];
      const analysis::OpCost cost = analysis::costOf(module_, id);
      operations_ += cost.operations;
      if (couldBeInvalid(instruction)) found_.guarded = id;
      if (instruction.op != ir::Op::Store) {
        const bool isPlain = has(instruction.op, ir::kPure) || instruction.op == ir::Op::Load;
        if (!isPlain || cost.reads > 0 || instruction.op == ir::Op::Let) return false;
        continue;
      }
      if (assignments.size() == statements.size()) return false;
      std::optional<Assignment> next = assignmentOf(instruction, statements[assignments.size()]);
      if (!next) return false;
      assignments.push_back(std::move(*next));
    }
    return assignments.size() == statements.size();
  }

  std::optional<Assignment> assignmentOf(const ir::Instruction& store, const Statement& statement) {
    using enum ir::AddressSpace;
    const ir::AddressSpace space = module_.typeOf(store.operands[0]).space;
    const ir::TypeId type = module_[store.operands[1]].type;
    const size_t last = statement.end - 1;
    size_t sign = statement.first;
    while (isWordCharacter(tokens_[sign].text[0]) || tokens_[sign].text == ".") ++sign;
    const bool isCompound = tokens_[sign].text != "=";
    if ((space != Function && space != Private && space != Output) || sign == statement.first ||
        !module_[type].isScalarOrVector() || tokens_[last].text != ";" ||
        (isCompound && tokens_[sign + 1].text != "=")) {
      return std::nullopt;
    }
    const std::string target(tokens_.text(statement.first, sign));
    const size_t first = sign + (isCompound ? 2 : 1);
    std::string value(tokens_.text(first, last));
    if (isCompound) {
      const bool isBare = value.find_first_of(" +-*/?%&|^<>") == std::string::npos;
      value =
          fmt::format("{} {} {}", target, tokens_[sign].text, isBare ? value : '(' + value + ')');
    } else if (text_.isWgsl() && module_[store.operands[1]].op == ir::Op::Constant &&
               !value.starts_with(text_.style().typeName(type))) {
      // A number such as 1 took its type from the target.
      value = fmt::format("{}({})", text_.style().typeName(type), value);
    }
    return Assignment{target, std::move(value), type};
  }

  bool couldBeInvalid(const ir::Instruction& instruction) {
    using enum ir::Op;
    const auto varies = [&](size_t operand) {
      const ir::ValueId id = instruction.operands[operand];
      return module_.asConstant(id) == nullptr && folder_.fold(id) == nullptr;
    };
    switch (instruction.op) {
      case Sqrt:
      case InverseSqrt:
      case Pow:
      case Log:
      case Log2:
      case Asin:
      case Acos:
      case Acosh:
      case Atanh:
      case Atan2:
      case Normalize:
      case Inverse: return varies(0);
      case Divide:
      case Remainder:
      case Mod:
      case Index: return varies(1);
      case Smoothstep: return varies(0) || varies(1);
      default: return false;
    }
  }

  const StageText& text_;
  const ir::Module& module_;
  const Tokens& tokens_;
  ir::Folder folder_;
  SmallBranch found_;
  uint32_t operations_ = 0;
};

bool oftenDiverges(const sim::FrameCounts& counts, const frame::Shader& shader, ir::ValueId id) {
  double waves = 0;
  double divergent = 0;
  for (const sim::PassCounts& pass : counts.passes) {
    for (const sim::ShaderCounts& run : pass.shaders) {
      if (run.shader.module != shader.module || id.index >= run.instructions.size()) continue;
      waves += static_cast<double>(run.instructions[id.index].waves);
      divergent += static_cast<double>(run.instructions[id.index].divergentWaves);
    }
  }
  return divergent > kLeastDivergence * waves;
}

}  // namespace

std::vector<std::vector<SmallBranch>> findSmallBranches(const Draft& draft,
                                                        const std::deque<StageText>& stages,
                                                        const Settings& settings) {
  std::vector<std::vector<SmallBranch>> all;
  std::optional<sim::FrameCounts> counts;
  for (const StageText& text : stages) {
    std::vector<SmallBranch>& branches = all.emplace_back();
    SmallBranchReader reader(text);
    ir::walkReachable(text.module(), text.shader().entry().function, [&](ir::ValueId id) {
      std::optional<SmallBranch> branch = reader.read(id);
      if (!branch) return;
      if (!settings.proposesAll && !counts) counts = sampleCounts(draft.frame());
      if (settings.proposesAll || oftenDiverges(*counts, text.shader(), id)) {
        branches.push_back(std::move(*branch));
      }
    });
  }
  return all;
}

void replaceBranch(const StageText& text, const SmallBranch& branch, std::string first,
                   const Chooser& choose, Change& change) {
  std::string lines = std::move(first);
  const auto assign = [&](const Assignment& to, const std::string& no, const std::string& yes) {
    lines += fmt::format("{} = {};\n", to.target, choose(no, yes, to.type));
  };
  if (branch.isChoice()) {
    assign(branch.ifTrue[0], branch.ifFalse[0].value, branch.ifTrue[0].value);
  } else {
    for (const Assignment& step : branch.ifTrue) assign(step, step.target, step.value);
    for (const Assignment& step : branch.ifFalse) assign(step, step.value, step.target);
  }
  const Statement& statement = *branch.place.statement;
  // WGSL has no `else` without braces.
  if (statement.isBody) lines = "{\n" + indented(lines, text.style().indent) + "}\n";
  lines.pop_back();
  const Extent extent = text.extentOf(statement);
  const std::string_view indent = text.tokens().indentAt(extent.begin);
  change.edits.push_back(text.replace(extent, indented(lines, indent).substr(indent.size())));
  change.details.push_back("if " + text.excerptOf(branch.condition));
}

}  // namespace matiz::variant::rewrite
