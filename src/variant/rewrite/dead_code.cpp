#include "variant/rewrite/dead_code.hpp"

#include <algorithm>
#include <map>

#include "ir/walk.hpp"

namespace matiz::variant::rewrite {
namespace {

class DeadCodeRemover {
 public:
  DeadCodeRemover(const StageText& text, const analysis::Slice& before,
                  const analysis::Slice& after, std::vector<TextEdit>& edits)
      : text_(text),
        module_(text.module()),
        tokens_(text.tokens()),
        before_(before),
        after_(after),
        edits_(edits),
        inDirectives_(text.wordsInDirectives()) {
    for (const ir::Function& function : module_.functions) {
      ir::walk(module_, function.body, [&](ir::ValueId id) {
        if (const auto extent = text.extentOf(module_[id].span))
          byOffset_.emplace(extent->begin, id);
      });
    }
  }

  void run() {
    std::vector<Statement> idle;
    for (const ir::FunctionId function : module_.functions.ids()) {
      const std::optional<Statement> definition = text_.definitionOf(function);
      if (!definition || !module_[function].span) continue;
      if (!surveyOf(*definition).isLive) {
        if (surveyOf(*definition).wasLive) idle.push_back(*definition);
      } else if (!text_.isShared(function) && visited_.insert(definition->first).second) {
        visit(*definition);
      }
    }
    // Callers stand below their callees in GLSL, and go first.
    std::ranges::sort(idle, std::greater(), &Statement::first);
    for (const Statement& definition : idle) {
      const std::string_view name = tokens_.nameOf(definition);
      if (mentions(name, 0, definition.first) || mentions(name, definition.end, tokens_.size()) ||
          tokens_.hasDirective(definition)) {
        continue;
      }
      TextEdit edit = text_.remove(definition);
      edit.begin = std::min(edit.begin, tokens_.above(definition));
      add(std::move(edit));
    }
  }

 private:
  struct Survey {
    bool wasLive = false;
    bool isLive = false;
    bool returns = false;
    std::vector<std::string_view> names;
  };

  Survey surveyOf(const Statement& statement) const {
    const Extent extent = text_.extentOf(statement);
    Survey survey;
    for (auto at = byOffset_.lower_bound(extent.begin); at != byOffset_.lower_bound(extent.end);
         ++at) {
      const ir::Instruction& instruction = module_[at->second];
      survey.wasLive = survey.wasLive || before_.contains(at->second);
      survey.isLive = survey.isLive || after_.contains(at->second);
      if (statement.inner.empty() && !instruction.name.empty())
        survey.names.push_back(instruction.name);
    }
    for (size_t i = statement.first; i < statement.end; ++i) {
      survey.returns = survey.returns || tokens_[i].text == "return";
    }
    return survey;
  }

  bool mentions(std::string_view name, size_t first, size_t end) const {
    for (size_t i = first; i < end; ++i) {
      const Token token = tokens_[i];
      if (token.isInclude()) return true;
      if (token.text != name || (i > 0 && tokens_[i - 1].text == ".")) continue;
      const auto covers = [&](const TextEdit& edit) {
        return edit.begin <= token.begin && token.begin < edit.end;
      };
      if (std::ranges::none_of(edits_, covers)) return true;
    }
    return inDirectives_.contains(name);
  }

  void visit(const Statement& outer) {
    for (auto statement = outer.inner.rbegin(); statement != outer.inner.rend(); ++statement) {
      const Survey survey = surveyOf(*statement);
      const std::string_view word = tokens_[statement->first].text;
      const bool isClause = word == "case" || word == "default" || word == "continuing";
      if (survey.isLive || isClause) {
        visit(*statement);
        continue;
      }
      const auto isStillNamed = [&](std::string_view name) {
        return mentions(name, statement->end, outer.end);
      };
      if (survey.wasLive && !survey.returns && !tokens_.hasDirective(*statement) &&
          std::ranges::none_of(survey.names, isStillNamed)) {
        add(text_.remove(*statement));
      }
    }
  }

  void add(TextEdit removal) {
    std::erase_if(edits_, [&](const TextEdit& edit) {
      return edit.begin >= removal.begin && edit.end <= removal.end && edit.end > removal.begin &&
             edit.begin < removal.end;
    });
    edits_.push_back(std::move(removal));
  }

  const StageText& text_;
  const ir::Module& module_;
  const Tokens& tokens_;
  const analysis::Slice& before_;
  const analysis::Slice& after_;
  std::vector<TextEdit>& edits_;
  std::multimap<size_t, ir::ValueId> byOffset_;
  Names inDirectives_;
  std::set<size_t> visited_;
};

}  // namespace

void removeDeadCode(const StageText& text, const analysis::Slice& before,
                    const analysis::Slice& after, std::vector<TextEdit>& edits) {
  const std::vector<TextEdit> all = edits;
  std::erase_if(edits, [&](const TextEdit& edit) {
    return std::ranges::any_of(all, [&](const TextEdit& outer) {
      return outer.begin < edit.end && edit.begin < outer.end && outer.begin <= edit.begin &&
             edit.end <= outer.end && outer.end - outer.begin > edit.end - edit.begin;
    });
  });
  DeadCodeRemover(text, before, after, edits).run();
}

}  // namespace matiz::variant::rewrite
