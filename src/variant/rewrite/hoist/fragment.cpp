#include "variant/rewrite/hoist/fragment.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include <fmt/format.h>

#include "base/error.hpp"
#include "ir/walk.hpp"
#include "variant/rewrite/dead_code.hpp"

namespace matiz::variant::rewrite {
namespace {

using transform::hoist::Feed;
using transform::hoist::Plan;
using transform::hoist::Site;

std::vector<ir::ValueId> callsOf(const ir::Module& module, ir::FunctionId function) {
  std::vector<ir::ValueId> calls;
  for (const ir::Function& caller : module.functions) {
    ir::walk(module, caller.body, [&](ir::ValueId id) {
      if (module[id].op == ir::Op::Call && module[id].callee() == function) calls.push_back(id);
    });
  }
  return calls;
}

/// What best tells the work of a site from that of its neighbours: a function or a variable in it.
std::string gistOf(const StageText& text, ir::ValueId site) {
  const Extent extent = *text.extentOf(text.module()[site].span);
  const Tokens& tokens = text.tokens();
  std::string_view variable;
  for (size_t i = tokens.at(extent.begin); i < tokens.at(extent.end); ++i) {
    const std::string_view word = tokens[i].text;
    const bool isType =
        word.starts_with("vec") || word.starts_with("mat") || word == "float" || word == "f32";
    if (std::isalpha(static_cast<unsigned char>(word[0])) == 0 || isType) continue;
    if (tokens[i + 1].text == "(") return capitalized(word);
    const bool isShadertoyInput = word.size() > 1 && word[0] == 'i' && std::isupper(word[1]) != 0;
    if (variable.empty()) variable = word.substr(isShadertoyInput ? 1 : 0);
  }
  return capitalized(variable);
}

std::string wantedName(const StageText& text, ir::ValueId site) {
  const ir::Module& module = text.module();
  const Extent extent = *text.extentOf(module[site].span);
  if (module[site].op == ir::Op::Load) return capitalized(text.textOf(extent));
  // The first variable to be given a value that the site is a part of.
  std::string name;
  std::set<ir::ValueId> derived{site};
  ir::walk(module, module[text.functionOf(site)].body, [&](ir::ValueId id) {
    const ir::Instruction& user = module[id];
    const auto isDerived = [&](ir::ValueId operand) { return derived.contains(operand); };
    if (!name.empty() || std::ranges::none_of(user.operands, isDerived)) return;
    derived.insert(id);
    name = user.op == ir::Op::Store ? module[ir::rootOf(module, user.operands[0])].name : user.name;
    if (!name.empty() && user.operands.back() != site) name += '_' + gistOf(text, site);
  });
  return name.empty() ? gistOf(text, site) : capitalized(name);
}

/// The text of transform::hoist::roundOf.
std::string roundText(const StageText& text, const analysis::EvenCounter& counter) {
  const ir::Module& module = text.module();
  const ir::ScalarKind kind = module[module.typeOf(counter.variable).element].scalar;
  const auto literal = [&](double number) {
    if (kind != ir::ScalarKind::Float)
      return fmt::format("{}{}", number, kind == ir::ScalarKind::Uint ? "u" : "");
    return floatLiteral(number);
  };
  const std::string& name = module[counter.variable].name;
  std::string round = name;
  if (counter.step < 0) {
    round = fmt::format("{} - {}", literal(counter.start), name);
  } else if (counter.start != 0) {
    round += (counter.start > 0 ? " - " : " + ") + literal(std::abs(counter.start));
  }
  const bool hasStride = std::abs(counter.step) != 1;
  if (hasStride) {
    round = (round == name ? name : '(' + round + ')') + " / " + literal(std::abs(counter.step));
  }
  if (kind != ir::ScalarKind::Float) return round;
  return fmt::format("{}({}{})", text.isWgsl() ? "i32" : "int", round,
                     hasStride || counter.start != std::floor(counter.start) ? " + 0.5" : "");
}

class FragmentEditor {
 public:
  FragmentEditor(const StageText& text, const Plan& plan, const HoistInterface& interface,
                 Names& taken)
      : text_(text),
        module_(text.module()),
        tokens_(text.tokens()),
        plan_(plan),
        interface_(interface),
        taken_(taken) {}

  std::vector<TextEdit> run(const ir::EntryPoint& fragment) && {
    for (const Site& site : plan_.sites) {
      const Extent extent = *text_.extentOf(module_[site.id].span);
      edits_.push_back(text_.replace(extent, textOf(site.feed, site.id)));
    }
    removeDeadCode(text_, analysis::liveSlice(module_, fragment),
                   transform::hoist::remainingSlice(module_, fragment, plan_), edits_);
    declare(fragment);
    return std::move(edits_);
  }

 private:
  std::string textOf(const Feed& feed, ir::ValueId site) {
    if (feed.value) {
      const auto& counter = plan_.values[*feed.value].counter;
      const std::string& name = interface_.names()[*feed.value];
      return counter ? fmt::format("{}[{}]", name, roundText(text_, *counter)) : name;
    }
    std::string parameter = freshName("hoisted" + wantedName(text_, site), taken_);
    const ir::TypeId type = module_[site].type;
    const size_t open = tokens_.parametersOf(*text_.definitionOf(feed.function));
    addToList(open, text_.style().typed(parameter, type), ", ");
    for (const ir::ValueId call : callsOf(module_, feed.function)) {
      const auto position =
          static_cast<size_t>(std::ranges::find(feed.calls, call) - feed.calls.begin());
      const std::string argument =
          position < feed.calls.size()
              ? textOf(feed.arguments[position], site)
              : text_.style().typeName(type) + (text_.isWgsl() ? "()" : "(0)");
      addToList(tokens_.at(text_.extentOf(module_[call].span)->begin) + 1, argument, ", ");
    }
    return parameter;
  }

  /// Adds an item at the end of the parameters or arguments that the token `open` starts.
  void addToList(size_t open, const std::string& item, const std::string& separator) {
    const Token last = tokens_[tokens_.closing(open) - 1];
    if (last.text == ",") {
      edits_.push_back(text_.insert(last.begin, separator + item));
    } else {
      const bool isFirst = last.text == "(" && grownLists_.insert(open).second;
      edits_.push_back(text_.insert(last.end(), isFirst ? item : separator + item));
    }
  }

  void declare(const ir::EntryPoint& fragment) {
    const std::optional<Statement> entry = text_.definitionOf(fragment.function);
    if (!entry || entry->inner.empty()) throw inputError("the entry point is not spelled out");
    if (const std::string call = interface_.unpackCall(); !call.empty()) {
      const Token brace = tokens_[entry->inner[0].first - 1];
      edits_.push_back(text_.insert(brace.end(), '\n' + text_.style().indent + call));
    }
    for (const std::string& varying :
         text_.isWgsl() ? interface_.wgslVaryings() : std::vector<std::string>()) {
      addToList(tokens_.parametersOf(*entry), varying, ",\n" + text_.style().indent);
    }
    size_t first = tokens_[entry->first].begin;
    for (const TextEdit& edit : edits_) {
      if (!edit.text.empty()) first = std::min(first, edit.begin);
    }
    const size_t place = tokens_.above(text_.declarationFrom(first));
    const std::string_view above = text_.textOf({0, place});
    const bool isApart = above.empty() || above.ends_with("\n\n") || above.ends_with("\n\r\n");
    edits_.push_back(text_.insert(
        place, fmt::format("{}// Computed in the vertex stage, by computeHoisted().\n{}{}\n",
                           isApart ? "" : "\n", interface_.declarations(ir::Stage::Fragment),
                           interface_.unpacker())));
  }

  const StageText& text_;
  const ir::Module& module_;
  const Tokens& tokens_;
  const Plan& plan_;
  const HoistInterface& interface_;
  Names& taken_;
  std::vector<TextEdit> edits_;
  std::set<size_t> grownLists_;
};

}  // namespace

bool canGainParameter(const StageText& text, ir::FunctionId function) {
  const ir::Module& module = text.module();
  const Tokens& tokens = text.tokens();
  const std::string& name = module[function].name;
  const std::optional<Statement> definition = text.definitionOf(function);
  if (!definition || text.isShared(function) || tokens.nameOf(*definition) != name ||
      tokens[tokens.parametersOf(*definition) + 1].text == "void") {
    return false;
  }
  // Prototypes, overloads, and calls in macros or in code that is switched off, all add to this.
  const std::vector<ir::ValueId> calls = callsOf(module, function);
  const auto mentions = std::ranges::count_if(tokens, [&](const Token& token) {
    return token.text == name ||
           (token.isDirective() && token.text.find(name + '(') != std::string::npos);
  });
  return mentions == std::ssize(calls) + 1 && std::ranges::all_of(calls, [&](ir::ValueId call) {
           const std::optional<Extent> extent = text.extentOf(module[call].span);
           return extent && tokens[tokens.at(extent->begin)].text == name;
         });
}

std::vector<std::string> nameHoistedValues(const StageText& text, const Plan& plan, Names& taken) {
  std::vector<std::string> names(plan.values.size());
  for (const Site& site : plan.sites) {
    site.feed.forEachValue([&](const Feed& feed) {
      if (names[*feed.value].empty())
        names[*feed.value] = freshName('v' + wantedName(text, site.id), taken);
    });
  }
  return names;
}

std::vector<TextEdit> editFragment(const StageText& text, const ir::EntryPoint& fragment,
                                   const Plan& plan, const HoistInterface& interface,
                                   Names& taken) {
  return FragmentEditor(text, plan, interface, taken).run(fragment);
}

}  // namespace matiz::variant::rewrite
