#include "variant/rewrite/stage_text.hpp"

#include <algorithm>
#include <unordered_set>

#include "analysis/effects.hpp"
#include "ir/walk.hpp"

namespace matiz::variant::rewrite {
namespace {

bool isBlank(std::string_view text) {
  return text.find_first_not_of(" \t\r\n") == std::string_view::npos;
}

/// As `x` is in `x += 1`, `x.y *= 2` and `++x`, where it is read too.
bool isAssigned(const Tokens& tokens, Extent extent) {
  const auto steps = [&](size_t first) {
    const std::string_view marks = tokens.text(first, first + 2);
    return marks == "++" || marks == "--";
  };
  const size_t first = tokens.at(extent.begin);
  size_t next = tokens.at(extent.end);
  while (tokens[next].text == "." || tokens[next].text == "[") {
    next = tokens[next].text == "." ? next + 2 : tokens.skipGroup(next);
  }
  const std::string_view marks = tokens.text(next, next + 2);
  const bool assigns = marks.size() == 2 && marks[1] == '=' &&
                       std::string_view("+-*/%&|^").find(marks[0]) != std::string_view::npos;
  return assigns || steps(next) || (first >= 2 && steps(first - 2));
}

}  // namespace

StageText::StageText(const frame::Shader& shader, const SourceFile& file)
    : shader_(shader),
      module_(*shader.module),
      file_(file),
      read_(module_.sources.fileOf(module_[shader.entry().function].span.expansion)),
      tokens_(file.text, isWgsl()),
      style_(module_, tokens_),
      declarations_(tokens_.declarations()) {
  for (const ir::FunctionId function : module_.functions.ids()) {
    ir::walk(module_, module_[function].body, [&](ir::ValueId id) {
      owners_[id] = function;
      if (const auto extent = extentOf(module_[id].span)) {
        extents_[function].emplace_back(id, *extent);
      }
    });
    const std::optional<Statement> definition = definitionOf(function);
    const bool isEntry = definition && tokens_[definition->first].text == "@" &&
                         tokens_[definition->first + 1].text != "must_use";
    if (isEntry && module_[function].span != module_[shader.entry().function].span) {
      std::ranges::copy(ir::reachableFunctions(module_, function),
                        std::inserter(shared_, shared_.end()));
    }
  }
}

std::optional<Extent> StageText::extentOf(const Span& span) const {
  if (!span || &module_.sources.fileOf(span.expansion) != &read_) return std::nullopt;
  const std::string_view text = module_.sources.text(span.expansion);
  const auto begin = static_cast<size_t>(text.data() - read_.text.data());
  if (begin + text.size() > file_.text.size()) return std::nullopt;
  return Extent{begin, begin + text.size()};
}

Extent StageText::extentOf(const Statement& statement) const {
  return {tokens_[statement.first].begin, tokens_[statement.end - 1].end()};
}

std::string_view StageText::textOf(Extent extent) const {
  return std::string_view(file_.text).substr(extent.begin, extent.end - extent.begin);
}

std::string StageText::whyNotReplace(ir::ValueId id) const {
  const std::optional<Extent> extent = extentOf(module_[id].span);
  const auto owner = owners_.find(id);
  if (!extent || owner == owners_.end()) return "it is in an included file";
  if (isAssigned(tokens_, *extent)) return "it is the target of an assignment";
  int depth = 0;
  for (size_t i = tokens_.at(extent->begin); i < tokens_.at(extent->end) && depth >= 0; ++i) {
    const std::string_view text = tokens_[i].text;
    if (tokens_[i].isDirective()) return "a preprocessor directive runs through it";
    depth += (text == "(" || text == "[" ? 1 : 0) - (text == ")" || text == "]" ? 1 : 0);
  }

  std::unordered_set<ir::ValueId> parts;
  for (std::vector<ir::ValueId> open{id}; !open.empty();) {
    const ir::ValueId part = open.back();
    open.pop_back();
    const std::optional<Extent> own = extentOf(module_[part].span);
    if (!own || !extent->holds(*own) || !parts.insert(part).second) continue;
    if (analysis::hasEffects(module_, part)) return "it also changes a variable";
    open.insert(open.end(), module_[part].operands.begin(), module_[part].operands.end());
    for (const ir::BlockId block : module_[part].blocks) {
      open.insert(open.end(), module_[block].instructions.begin(),
                  module_[block].instructions.end());
    }
  }
  const auto sharesText = [&](const std::pair<ir::ValueId, Extent>& other) {
    const auto& [otherId, around] = other;
    if (around.end <= extent->begin || extent->end <= around.begin) return false;
    // These only hand on the value whose span they take.
    const ir::Instruction& user = module_[otherId];
    if (user.op == ir::Op::Yield && user.operands[0] == id) return false;
    return !parts.contains(otherId) && (!around.holds(*extent) || extent->holds(around));
  };
  if (depth != 0 || std::ranges::any_of(extents_.at(owner->second), sharesText)) {
    return "a macro or an assignment spells it together with other code";
  }
  return {};
}

TextEdit StageText::replace(Extent extent, std::string text) const {
  // As in `return(a) * b`.
  const bool wouldJoin = extent.begin > 0 && extent.end > extent.begin && !text.empty() &&
                         isWordCharacter(file_.text[extent.begin - 1]) && isWordCharacter(text[0]);
  if (wouldJoin) text.insert(0, " ");
  return {file_.name, extent.begin, extent.end, std::move(text)};
}

TextEdit StageText::remove(const Statement& statement) const {
  const Extent extent = extentOf(statement);
  if (statement.isBody) return replace(extent, "{}");
  const std::string_view text = file_.text;
  const size_t start = tokens_.lineStart(extent.begin);
  const size_t next = std::min(text.find_first_not_of(" \t", extent.end), text.size());
  const size_t lineEnd = std::min(text.find('\n', next), text.size() - 1) + 1;
  const std::string_view rest = text.substr(next, lineEnd - next);
  if (isBlank(textOf({start, extent.begin})) && (isBlank(rest) || rest.starts_with("//"))) {
    return replace({start, lineEnd}, "");
  }
  return replace({extent.begin, next}, "");
}

void StageText::insertBefore(const Statement& statement, std::string_view lines,
                             std::vector<TextEdit>& edits) const {
  const Extent extent = extentOf(statement);
  const std::string outer(tokens_.indentAt(extent.begin));
  if (!statement.isBody) {
    edits.push_back(insert(extent.begin, (indented(lines, outer) + outer).substr(outer.size())));
    return;
  }
  const std::string inner = outer + style_.indent;
  edits.push_back(insert(extent.begin, "{\n" + indented(lines, inner) + inner));
  edits.push_back(insert(extent.end, '\n' + outer + '}'));
}

const Statement& StageText::declarationFrom(size_t offset) const {
  return *std::ranges::find_if(declarations_, [&](const Statement& declaration) {
    return extentOf(declaration).end > offset;
  });
}

std::optional<Nesting> StageText::statementOf(ir::ValueId id) const {
  const std::optional<Extent> extent = extentOf(module_[id].span);
  if (!extent || !owners_.contains(id) || isShared(functionOf(id))) return std::nullopt;
  Nesting nesting;
  for (const std::vector<Statement>* list = &declarations_;; list = &nesting.statement->inner) {
    const auto found = std::ranges::find_if(
        *list, [&](const Statement& statement) { return extentOf(statement).holds(*extent); });
    if (found == list->end()) break;
    nesting = {nesting.statement, &*found};
  }
  return nesting.outer != nullptr ? std::optional(nesting) : std::nullopt;
}

std::vector<ir::ValueId> StageText::instructionsIn(ir::FunctionId function, Extent extent) const {
  std::vector<ir::ValueId> inside;
  const auto all = extents_.find(function);
  if (all == extents_.end()) return inside;
  for (const auto& [id, own] : all->second) {
    if (extent.holds(own)) inside.push_back(id);
  }
  return inside;
}

std::optional<Location> StageText::locate(ir::ValueId id) const {
  return module_.sources.locate(module_[id].span.expansion);
}

std::string StageText::excerptOf(Extent extent) const {
  constexpr size_t kLongest = 60;
  std::string excerpt;
  for (size_t i = tokens_.at(extent.begin); i < tokens_.at(extent.end); ++i) {
    if (excerpt.size() > kLongest) return excerpt + " ...";
    if (!excerpt.empty() && tokens_[i].begin > tokens_[i - 1].end()) excerpt += ' ';
    excerpt += tokens_[i].text;
  }
  return excerpt;
}

std::optional<Statement> StageText::definitionOf(ir::FunctionId function) const {
  const std::optional<Extent> name = extentOf(module_[function].span);
  if (!name) return std::nullopt;
  for (const Statement& declaration : declarations_) {
    if (!extentOf(declaration).holds({name->begin, name->begin + 1})) continue;
    if (tokens_[declaration.end - 1].text == "}") return declaration;
  }
  return std::nullopt;
}

Names StageText::words() const {
  std::set<const SourceFile*> files{&read_};
  for (const ir::Instruction& instruction : module_.instructions) {
    if (!instruction.span) continue;
    files.insert(&module_.sources.fileOf(instruction.span.expansion));
    files.insert(&module_.sources.fileOf(instruction.span.spelling));
  }
  Names all;
  for (const SourceFile* file : files) addWords(file->text, all);
  return all;
}

Names StageText::wordsInDirectives() const {
  Names all;
  for (const Token& token : tokens_) {
    if (token.isDirective()) addWords(token.text, all);
  }
  return all;
}

void addWords(std::string_view text, Names& words) {
  for (const auto* at = text.begin(); at != text.end();) {
    const auto* begin = std::find_if(at, text.end(), isWordCharacter);
    at = std::find_if_not(begin, text.end(), isWordCharacter);
    if (begin != at) words.emplace(begin, at);
  }
}

std::string freshName(const std::string& wanted, Names& taken) {
  std::string name = wanted;
  for (int number = 2; !taken.insert(name).second; ++number) name = wanted + std::to_string(number);
  return name;
}

}  // namespace matiz::variant::rewrite
