#include "variant/rewrite/operands.hpp"

namespace matiz::variant::rewrite {
namespace {

/// The tokens of one expression.
class OperandSplitter {
 public:
  OperandSplitter(const Tokens& tokens, Extent whole)
      : tokens_(tokens), first_(tokens.at(whole.begin)), end_(tokens.at(whole.end)) {
    for (size_t i = first_; i < end_; i = tokens.skipGroup(i)) outside_.push_back(i);
  }

  std::vector<Extent> arguments() const {
    const bool isCall = outside_.size() == 2 && tokens_[first_ + 1].text == "(";
    return isCall ? listItems(tokens_, first_ + 1) : std::vector<Extent>();
  }

  std::vector<Extent> arms() const {
    size_t question = end_;
    size_t depth = 0;
    for (const size_t i : outside_) {
      if (tokens_[i].text == "?" && depth++ == 0) question = i;
      if (tokens_[i].text != ":" || depth == 0) continue;
      if (--depth > 0) continue;
      return {part(first_, question), part(question + 1, i), part(i + 1, end_)};
    }
    return {};
  }

  /// An operator that assigns binds least; of the others, the last does.
  std::vector<Extent> sides(std::string_view marks) const {
    std::vector<Extent> found;
    for (const size_t i : outside_) {
      if (i == first_ || marks.find(tokens_[i].text) == marks.npos) continue;
      const char before = tokens_[i - 1].text.back();
      if (!isWordCharacter(before) && before != ')' && before != ']' && before != '.') continue;
      if (tokens_[i + 1].text == "=") return {part(first_, i), part(i + 2, end_)};
      found = {part(first_, i), part(i + 1, end_)};
    }
    return found;
  }

 private:
  Extent part(size_t first, size_t end) const {
    return {tokens_[first].begin, tokens_[end - 1].end()};
  }

  const Tokens& tokens_;
  size_t first_;
  size_t end_;
  std::vector<size_t> outside_;  ///< Those outside all brackets, and the brackets that open.
};

std::vector<Extent> splitAs(ir::Op op, const OperandSplitter& splitter) {
  if (op == ir::Op::If) return splitter.arms();
  if (op == ir::Op::Multiply) return splitter.sides("*");
  const std::string_view symbol = info(op).symbol;
  if (symbol.starts_with('<') || symbol.starts_with('>')) return splitter.sides("<>");
  return splitter.arguments();
}

}  // namespace

std::vector<Extent> spelledOperands(const StageText& text, ir::ValueId id) {
  const ir::Module& module = text.module();
  const std::optional<Extent> whole = text.extentOf(module[id].span);
  if (!whole || !StageText::isSpelledOut(module[id].span)) return {};
  std::vector<Extent> parts = splitAs(module[id].op, {text.tokens(), *whole});

  std::vector<ir::ValueId> operands(module[id].operands.begin(), module[id].operands.end());
  for (const ir::BlockId arm : module[id].blocks) {
    operands.push_back(module[module[arm].instructions.back()].operands[0]);
  }
  if (parts.size() != operands.size()) return {};
  for (size_t i = 0; i < parts.size(); ++i) {
    const ir::Instruction& operand = module[operands[i]];
    std::optional<Extent> own = text.extentOf(operand.span);
    if (own == whole) own = text.extentOf(module[unspread(module, operands[i])].span);
    if (own && whole->holds(*own) && !parts[i].holds(*own)) return {};
  }
  return parts;
}

std::vector<Extent> listItems(const Tokens& tokens, size_t open) {
  std::vector<Extent> items;
  const size_t close = tokens.closing(open);
  for (size_t first = open + 1; first < close;) {
    size_t end = first;
    while (end < close && tokens[end].text != ",") end = tokens.skipGroup(end);
    items.push_back({tokens[first].begin, tokens[end - 1].end()});
    first = end + 1;
  }
  return items;
}

ir::ValueId unspread(const ir::Module& module, ir::ValueId id) {
  const ir::Instruction& spread = module[id];
  const bool isSpread = spread.op == ir::Op::Construct && spread.operands.size() == 1 &&
                        module[spread.type].kind == ir::TypeKind::Vector &&
                        module.typeOf(spread.operands[0]).kind == ir::TypeKind::Scalar;
  return isSpread ? spread.operands[0] : id;
}

}  // namespace matiz::variant::rewrite
