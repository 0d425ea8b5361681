#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/source.hpp"
#include "glsl/macro.hpp"
#include "glsl/token.hpp"

namespace matiz::glsl {

/// Replaces macros by C's rules: arguments are expanded first, the result is scanned again together
/// with the text after it, and a macro is never expanded inside itself.
class MacroExpander {
 public:
  /// The text to expand, with its directives already carried out.
  class Input {
   public:
    virtual Token nextToken() = 0;
    virtual uint32_t lineNumber() = 0;
    virtual uint32_t fileNumber() = 0;

   protected:
    ~Input() = default;
  };

  MacroExpander(const SourceMap& sources, const MacroTable& macros, Input& input,
                std::deque<std::string>& madeText)
      : sources_(sources), macros_(macros), input_(input), madeText_(madeText) {}

  Token next();
  /// Whether the next token will come from the input.
  bool isIdle() const { return contextDepth_ == 0 && !lookahead_; }

  /// Expands the rest of a directive's line, but for the name after each `defined`. Both the line
  /// and the result end with End.
  std::vector<Token> expandLine(std::span<const Token> line);

  /// Counts tokens against limits::kExpandedTokens.
  void spend(size_t tokens, const Span& span);

 private:
  /// Tokens that are read before the input: what a macro gave, or a run expanded on its own.
  struct Context {
    std::vector<Token> tokens;
    size_t position = 0;
    /// With no macro, reading stops at the end of `tokens`.
    Macro* macro = nullptr;
  };

  /// The arguments of one call, end to end, as written and as expanded.
  struct Arguments {
    struct Slice {
      size_t begin = 0;
      size_t end = 0;
    };
    std::vector<Token> tokens;
    std::vector<Slice> written;
    std::vector<std::optional<Slice>> expanded;

    std::span<const Token> operator[](Slice slice) const {
      return std::span(tokens).subspan(slice.begin, slice.end - slice.begin);
    }
  };

  Token nextUnexpanded();
  Macro* macroFor(Token& token);
  bool expand(Macro& macro, const Token& name);
  Token numberFor(const Macro& macro, const Token& name);
  bool acceptLeftParen();
  Token collectArguments(const Macro& macro, const Token& name, Arguments& arguments);
  void expandArguments(const Macro& macro, Arguments& arguments);
  void substitute(Macro& macro, Range use, const Arguments& arguments);
  Token paste(const Token& left, const Token& right, const Span& span);
  Context& push(Macro* macro);

  const SourceMap& sources_;
  const MacroTable& macros_;
  Input& input_;
  std::deque<std::string>& madeText_;

  // Both stacks keep the entries above their depth, to reuse the memory.
  std::vector<Context> contexts_;
  size_t contextDepth_ = 0;
  std::deque<Arguments> calls_;
  size_t callDepth_ = 0;

  /// A token of the input that was read in search of a `(`.
  std::optional<Token> lookahead_;
  size_t spent_ = 0;
};

}  // namespace matiz::glsl
