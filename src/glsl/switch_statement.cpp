#include "glsl/switch_statement.hpp"

#include <algorithm>

#include "glsl/conversions.hpp"
#include "glsl/expressions.hpp"
#include "glsl/statements.hpp"

namespace matiz::glsl {
namespace {

/// A run of labels, and the statements up to the next.
struct Section {
  BlockId body;
  Span span;
  std::vector<ValueId> labels;
  bool isDefault = false;
};

/// A variable that one section declares and later ones can see.
struct SectionVariable {
  const Symbol* symbol;
  uint32_t usesInSection;
};

class SwitchReader {
 public:
  SwitchReader(Context& context, const Operand& selector)
      : context_(context), cursor_(context.cursor), module_(context.module), selector_(selector) {}

  void parseSections() {
    cursor_.expect(TokenKind::LeftBrace, "'{'");
    context_.scopes.push();
    ++context_.openSwitches;
    while (!cursor_.accept(TokenKind::RightBrace)) parseSection();
    --context_.openSwitches;
    context_.scopes.pop();
  }

  void lower(const ir::Builder& builder) {
    hoistSharedVariables(builder);
    const ValueId result = builder.switchOn(selector_.value);
    size_t first = 0;
    for (size_t i = 0; i < sections_.size(); ++i) {
      if (i + 1 < sections_.size() && context_.reachesEnd(sections_[i].body)) continue;
      addCase(builder, result, std::span(sections_).subspan(first, i + 1 - first));
      first = i + 1;
    }
    if (!seen_.contains(ValueId{})) builder.addCase(result, {}, true);
  }

 private:
  bool atLabel() const { return cursor_.at(Keyword::Case) || cursor_.at(Keyword::Default); }

  void parseLabel(Section& section) {
    const Span start = cursor_.peek().span;
    ValueId label;
    if (cursor_.accept(Keyword::Default)) {
      section.isDefault = true;
    } else {
      cursor_.next();
      const Operand value = context_.inBlock(context_.newBlock(), [&] {
        return coerce(context_, load(context_, parseExpression(context_)), selector_.type,
                      "this label");
      });
      label = module_.constant(constantOf(context_, value, "a label"));
      section.labels.push_back(label);
    }
    if (const auto [earlier, isNew] = seen_.emplace(label, start); !isNew) {
      throw context_.conflict(start, "the switch already has this label", earlier->second);
    }
    cursor_.expect(TokenKind::Colon, "':'");
  }

  void parseSection() {
    if (!atLabel()) throw cursor_.unexpected("'case', 'default' or '}'");
    Section section{context_.newBlock(), cursor_.peek().span};
    while (atLabel()) parseLabel(section);
    section.span = cursor_.since(section.span);
    if (cursor_.at(TokenKind::RightBrace) && context_.features.isStrict) {
      throw context_.error(section.span, "the last label needs a statement, such as 'break;'");
    }
    const size_t declaredBefore = context_.scopes.visible().size();
    context_.inBlock(section.body, [&] {
      while (!atLabel() && !cursor_.at(TokenKind::RightBrace)) parseStatement(context_);
    });
    for (Symbol* symbol : context_.scopes.visible().subspan(declaredBefore)) {
      if (symbol->isPlace) variables_.push_back({symbol, symbol->uses});
      if (symbol->isConstant) {
        const Operand value = operandOf(context_, *symbol, symbol->span);
        symbol->value = module_.constant(constantOf(context_, value, "this value"));
      }
    }
    sections_.push_back(std::move(section));
  }

  /// Declares before the switch each variable that a later section uses, and leaves an assignment
  /// in its place.
  void hoistSharedVariables(const ir::Builder& builder) {
    std::unordered_map<ValueId, ir::Operands> initials;
    for (const auto& [symbol, usesInSection] : variables_) {
      if (symbol->uses == usesInSection) continue;
      initials[builder.keep(symbol->value)] = std::exchange(module_[symbol->value].operands, {});
    }
    if (initials.empty()) return;
    for (const Section& section : sections_) {
      for (const ValueId id : std::exchange(module_[section.body].instructions, {})) {
        const ir::Builder inside(module_, section.body, module_[id].span);
        if (const auto initial = initials.find(id); initial == initials.end()) {
          inside.keep(id);
        } else if (!initial->second.empty()) {
          inside.store(id, initial->second[0]);
        }
      }
    }
  }

  /// `condition`, if there is one, or else the selector is one of `labels`.
  ValueId orMatches(const ir::Builder& builder, ValueId condition,
                    std::span<const ValueId> labels) const {
    for (const ValueId label : labels) {
      const ValueId matches = builder.op(Op::Equal, {selector_.value, label});
      condition = condition ? builder.op(Op::Or, {condition, matches}) : matches;
    }
    return condition;
  }

  void addCase(const ir::Builder& outer, ValueId switchValue, std::span<const Section> chain) {
    std::vector<ValueId> labels;
    for (const Section& section : chain) {
      labels.insert(labels.end(), section.labels.begin(), section.labels.end());
    }
    const ir::Builder inner =
        outer.addCase(switchValue, labels, std::ranges::any_of(chain, &Section::isDefault));

    ValueId hasEntered;
    std::span<const ValueId> laterLabels = labels;
    for (const Section& section : chain.first(chain.size() - 1)) {
      const ir::Builder builder = inner.at(section.span);
      laterLabels = laterLabels.subspan(section.labels.size());
      hasEntered = section.isDefault ? builder.op(Op::Not, {orMatches(builder, {}, laterLabels)})
                                     : orMatches(builder, hasEntered, section.labels);
      context_.splice(section.body, builder.inside(builder.branch(hasEntered), ir::kThen).block());
    }
    context_.splice(chain.back().body, inner.block());
    std::vector<ValueId>& list = module_[inner.block()].instructions;
    if (!list.empty() && module_[list.back()].op == Op::Break) list.pop_back();
  }

  Context& context_;
  Cursor& cursor_;
  ir::Module& module_;
  const Operand& selector_;
  std::vector<Section> sections_;
  std::vector<SectionVariable> variables_;
  /// Where each label is. The default is under no id.
  std::unordered_map<ValueId, Span> seen_;
};

}  // namespace

void parseSwitch(Context& context) {
  // One level for the case, and one for the guard that a fall-through needs.
  const Nested inCase(context);
  const Nested inGuard(context);
  Cursor& cursor = context.cursor;
  const Span start = cursor.next().span;
  cursor.expect(TokenKind::LeftParen, "'('");
  const Operand selector = load(context, parseExpression(context));
  cursor.expect(TokenKind::RightParen, "')'");
  if (selector.type != ir::kInt && selector.type != ir::kUint) {
    throw context.error(selector.span, "a switch needs an integer, not '{}'",
                        context.nameOf(selector.type));
  }
  const ir::Builder builder = context.at(cursor.since(start));
  SwitchReader reader(context, selector);
  reader.parseSections();
  reader.lower(builder);
}

}  // namespace matiz::glsl
