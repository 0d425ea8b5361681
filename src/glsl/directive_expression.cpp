#include "glsl/directive_expression.hpp"

#include <charconv>
#include <string_view>

#include <fmt/core.h>

#include "base/limits.hpp"

namespace matiz::glsl {
namespace {

/// The preprocessor has no `^^`.
int directivePrecedence(TokenKind kind) {
  return kind == TokenKind::CaretCaret ? 0 : precedenceOf(kind);
}

/// The operands are 32-bit values, so nothing overflows here. The caller wraps the result.
int64_t apply(TokenKind kind, int64_t a, int64_t b) {
  using enum TokenKind;
  switch (kind) {
    case PipePipe: return a != 0 || b != 0;
    case AmpAmp: return a != 0 && b != 0;
    case Pipe: return a | b;
    case Caret: return a ^ b;
    case Amp: return a & b;
    case EqualEqual: return a == b;
    case BangEqual: return a != b;
    case Less: return a < b;
    case LessEqual: return a <= b;
    case Greater: return a > b;
    case GreaterEqual: return a >= b;
    case ShiftLeft: return a << b;
    case ShiftRight: return a >> b;
    case Plus: return a + b;
    case Minus: return a - b;
    case Star: return a * b;
    case Slash: return a / b;
    default: return a % b;
  }
}

/// An operand that `&&` or `||` passes over is not live: only its syntax is checked.
class Evaluator {
 public:
  Evaluator(const SourceMap& sources, const MacroTable& macros, bool isStrict,
            std::span<const Token>& tokens)
      : sources_(sources), macros_(macros), isStrict_(isStrict), tokens_(tokens) {}

  int32_t binary(int lowestPrecedence, bool isLive) {
    int32_t left = unary(isLive);
    while (directivePrecedence(tokens_.front().kind) >= lowestPrecedence) {
      const Token& op = take();
      const bool isDecided = (op.kind == TokenKind::AmpAmp && left == 0) ||
                             (op.kind == TokenKind::PipePipe && left != 0);
      const int32_t right = binary(directivePrecedence(op.kind) + 1, isLive && !isDecided);
      if (!isLive) continue;
      checkRightOperand(op, right);
      left = static_cast<int32_t>(apply(op.kind, left, right));
    }
    return left;
  }

 private:
  const Token& take() {
    const Token& token = tokens_.front();
    if (token.kind != TokenKind::End) tokens_ = tokens_.subspan(1);
    return token;
  }

  const Token& expect(TokenKind kind, const char* message) {
    if (tokens_.front().kind != kind) throw sources_.error(tokens_.front().span, message);
    return take();
  }

  void checkRightOperand(const Token& op, int32_t right) const {
    if ((op.kind == TokenKind::Slash || op.kind == TokenKind::Percent) && right == 0) {
      throw sources_.error(op.span, "division by zero");
    }
    const bool isShift = op.kind == TokenKind::ShiftLeft || op.kind == TokenKind::ShiftRight;
    if (isShift && (right < 0 || right > 31)) {
      throw sources_.error(op.span, fmt::format("a shift is by 0 to 31 bits, not {}", right));
    }
  }

  int32_t unary(bool isLive) {
    const Token& token = take();
    if (++depth_ > limits::kNesting) {
      throw sources_.error(
          token.span, fmt::format("this expression is nested more than {} deep", limits::kNesting));
    }
    const int32_t value = startingWith(token, isLive);
    --depth_;
    return value;
  }

  int32_t startingWith(const Token& token, bool isLive) {
    switch (token.kind) {
      case TokenKind::Plus: return unary(isLive);
      case TokenKind::Minus: return static_cast<int32_t>(-int64_t{unary(isLive)});
      case TokenKind::Tilde: return ~unary(isLive);
      case TokenKind::Bang: return unary(isLive) == 0;
      case TokenKind::Number: return number(token);
      case TokenKind::Word: return token.text == "defined" ? defined(token) : name(token, isLive);
      case TokenKind::LeftParen: {
        const int32_t value = binary(1, isLive);
        expect(TokenKind::RightParen, "expected ')'");
        return value;
      }
      default: throw sources_.error(token.span, "expected an integer expression");
    }
  }

  int32_t number(const Token& token) const {
    std::string_view digits = token.text;
    if (digits.ends_with('u') || digits.ends_with('U')) digits.remove_suffix(1);
    const bool isHex = digits.starts_with("0x") || digits.starts_with("0X");
    const int base = isHex ? 16 : digits.starts_with('0') ? 8 : 10;
    if (isHex) digits.remove_prefix(2);

    uint32_t value = 0;
    const auto [stop, error] =
        std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
    if (error != std::errc() || stop != digits.data() + digits.size()) {
      throw sources_.error(
          token.span,
          fmt::format("the preprocessor takes only 32-bit integers, not '{}'", token.text));
    }
    return static_cast<int32_t>(value);
  }

  int32_t defined(const Token& keyword) {
    if (isStrict_ && keyword.span.spelling != keyword.span.expansion) {
      throw sources_.error(keyword.span, "'defined' cannot come out of a macro in GLSL ES");
    }
    const bool isParenthesised = tokens_.front().kind == TokenKind::LeftParen;
    if (isParenthesised) take();
    const Token& macro = expect(TokenKind::Word, "expected the name of a macro after 'defined'");
    if (isParenthesised) expect(TokenKind::RightParen, "expected ')'");
    return macros_.find(macro.text) != nullptr;
  }

  int32_t name(const Token& token, bool isLive) const {
    if (isStrict_ && isLive) {
      throw sources_.error(
          token.span, fmt::format("'{}' has no value here", token.text),
          {{fmt::format("define it (-D {0}=0), or test it with defined({0})", token.text)}});
    }
    return 0;
  }

  const SourceMap& sources_;
  const MacroTable& macros_;
  bool isStrict_;
  std::span<const Token>& tokens_;
  uint32_t depth_ = 0;
};

}  // namespace

int32_t evaluateDirective(const SourceMap& sources, const MacroTable& macros, bool isStrict,
                          std::span<const Token>& tokens) {
  return Evaluator(sources, macros, isStrict, tokens).binary(1, true);
}

}  // namespace matiz::glsl
