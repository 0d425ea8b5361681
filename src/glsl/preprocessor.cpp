#include "glsl/preprocessor.hpp"

#include <algorithm>
#include <span>
#include <string_view>
#include <unordered_set>
#include <utility>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "glsl/directive_expression.hpp"
#include "glsl/language_directives.hpp"
#include "glsl/lexer.hpp"
#include "glsl/macro.hpp"
#include "glsl/macro_expander.hpp"
#include "glsl/unrolled_loop.hpp"

namespace matiz::glsl {
namespace {

/// Few shaders have fewer. It serves to guess a file's tokens before they are read.
constexpr size_t kBytesPerToken = 3;
/// What opening a file counts as, so that includes that multiply end soon however small they are.
constexpr size_t kTokensPerInclude = 256;
constexpr std::string_view kLoopIndex = "UNROLLED_LOOP_INDEX";

bool mentionsMainImage(const SourceMap& sources, Range file) {
  std::deque<std::string> madeText;
  return Lexer(sources, file, madeText).skipPast("mainImage");
}

bool isReserved(std::string_view name) {
  return name.starts_with("GL_") || name == "__LINE__" || name == "__FILE__" ||
         name == "__VERSION__" || name == "defined";
}

std::string describeStray(const Token& token) {
  if (token.kind != TokenKind::Invalid) {
    return token.kind == TokenKind::Hash ? "'#' must be the first thing on its line"
                                         : "'##' can only be used in a #define";
  }
  if (token.text == "\\") return "'\\' must be the last character of its line";
  const auto first = static_cast<unsigned char>(token.text.front());
  const bool isPrintable = token.text.size() > 1 ? first >= 0xC2 : first > ' ' && first < 0x7F;
  return isPrintable ? fmt::format("GLSL has no character '{}' outside comments", token.text)
                     : fmt::format("unexpected byte 0x{:02X}: is this a UTF-8 text file?", first);
}

/// Carries out the directives, and feeds the text between them to a MacroExpander.
class Preprocessor final : MacroExpander::Input {
 public:
  Preprocessor(SourceMap& sources, const ReadOptions& options)
      : sources_(sources),
        options_(options),
        expander_(sources, macros_, *this, result_.madeText) {}

  Preprocessed run(Range file, std::span<const Define> presets) {
    predefine(file);
    std::vector<Macro*> presetMacros;
    presetMacros.reserve(presets.size());
    for (const Define& preset : presets) {
      presetMacros.emplace_back(defineFromText("<preset>", preset))->span = {};
    }
    for (const Define& define : options_.defines) defineFromText("<command line>", define);
    open(file);

    result_.tokens.reserve(std::min((file.end - file.begin) / kBytesPerToken, limits::kTokens) + 1);
    while (true) {
      const Token& token = result_.tokens.emplace_back(expander_.next());
      if (token.kind == TokenKind::End) break;
      if (token.kind >= TokenKind::Hash) throw sources_.error(token.span, describeStray(token));
      if (result_.tokens.size() > limits::kTokens) {
        throw sources_.error(token.span,
                             fmt::format("the shader has more than {} tokens", limits::kTokens));
      }
      copyPlainTokens();
    }
    for (size_t i = 0; i < presets.size(); ++i) {
      if (presetMacros[i]->wasExpanded) result_.usedPresets.push_back(presets[i]);
    }
    return std::move(result_);
  }

 private:
  /// An `#if` whose `#endif` is still to come.
  struct Conditional {
    Span span;
    /// No later branch can be taken: one was, or the whole of it is left out.
    bool isSettled = false;
    bool isActive = false;
    bool hasElse = false;
  };

  struct File {
    Range range;
    Lexer lexer;
    uint32_t number = 0;
    std::vector<Conditional> conditionals;
    /// Set where this is no whole file, but one round of a loop.
    std::optional<UnrolledLoop> loop;
    bool followsBracket = false;

    bool isActive() const { return conditionals.empty() || conditionals.back().isActive; }
  };

  /// Most of a shader has no directive and no macro, and can go straight to the result.
  void copyPlainTokens() {
    File& file = files_.back();
    if (!expander_.isIdle() || !file.isActive() || file.loop) return;
    file.lexer.appendWhile(result_.tokens, [&](const Token& token) {
      if (result_.tokens.size() > limits::kTokens) return false;
      if (token.kind == TokenKind::Word) return macros_.find(token.text) == nullptr;
      return token.kind != TokenKind::End && token.kind < TokenKind::Hash;
    });
  }

  void predefine(Range file) {
    const Dialect dialect = options_.dialect;
    const bool isShadertoy = dialect == Dialect::Shadertoy ||
                             (dialect == Dialect::Auto && mentionsMainImage(sources_, file));
    version_.number =
        isShadertoy || dialect == Dialect::Es300 || dialect == Dialect::Three ? 300 : 100;
    if (dialect == Dialect::Desktop) version_ = kFirstDesktopVersion;
    defineVersionMacros(macros_, version_);
    if (isShadertoy) macros_.predefine("HW_PERFORMANCE", "1");
    macros_.define({.kind = Macro::Kind::Line, .name = "__LINE__"});
    macros_.define({.kind = Macro::Kind::File, .name = "__FILE__"});
  }

  Macro* defineFromText(std::string origin, const Define& define) {
    std::string text = define.name + ' ' + define.value;
    std::ranges::replace_if(text, [](char c) { return c == '\n' || c == '\r'; }, ' ');
    open(sources_.add({std::move(origin), std::move(text)}));
    readLine();
    const std::string_view name = macroName().text;
    macros_.define(parseMacro(sources_, line_));
    files_.pop_back();
    return macros_.find(name);
  }

  void open(Range range) { files_.push_back({range, Lexer(sources_, range, result_.madeText)}); }

  /// GLSL ES is held to its specification. Desktop drivers, and text that names no language, are
  /// not.
  bool isStrict() const {
    const bool isNamed = options_.dialect != Dialect::Auto && options_.dialect != Dialect::Three;
    return version_.es && (isNamed || result_.version);
  }

  bool isTimeForCommon() const {
    if (commonOpened_ == options_.common.size() || files_.size() > 1) return false;
    Lexer ahead = files_.back().lexer;
    if (ahead.next().kind != TokenKind::Hash) return true;
    const std::string_view name = ahead.nextOnLine().text;
    return name != "version" && name != "extension";
  }

  Token nextToken() override {
    while (true) {
      if (isTimeForCommon()) open(sources_.add(options_.common[commonOpened_++]));
      File& file = files_.back();
      const Token token = file.lexer.next();
      if (token.kind == TokenKind::Hash && token.startsLine) {
        directive();
        hasSeenDirective_ = true;
      } else if (token.kind == TokenKind::End) {
        if (!file.conditionals.empty()) {
          throw sources_.error(file.conditionals.back().span, "this has no matching #endif");
        }
        if (files_.size() == 1) return token;
        std::optional<UnrolledLoop> loop = file.loop;
        files_.pop_back();
        if (loop) openRound({loop->body, loop->line, loop->index + 1, loop->end});
      } else if (file.isActive()) {
        hasSeenCode_ = true;
        return file.loop ? withLoopIndex(file, token) : token;
      }
    }
  }

  void openRound(const UnrolledLoop& loop) {
    macros_.undefine(kLoopIndex);
    if (loop.index >= loop.end) return;
    expander_.spend(kTokensPerInclude + ((loop.body.end - loop.body.begin) / kBytesPerToken),
                    Span::of(loop.body));
    macros_.predefine(kLoopIndex, result_.madeText.emplace_back(std::to_string(loop.index)));
    open(loop.body);
    files_.back().loop = loop;
    files_.back().lexer.setLine(loop.line);
  }

  static Token withLoopIndex(File& file, Token token) {
    const bool isFirst = std::exchange(file.followsBracket, token.kind == TokenKind::LeftBracket);
    if (isFirst && token.text == "i" && Lexer(file.lexer).next().kind == TokenKind::RightBracket) {
      token.text = kLoopIndex;
    }
    return token;
  }

  uint32_t lineNumber() override { return files_.back().lexer.line(); }
  uint32_t fileNumber() override { return files_.back().number; }

  void readLine() {
    line_.clear();
    do {
      line_.push_back(files_.back().lexer.nextOnLine());
      expander_.spend(1, line_.back().span);
    } while (line_.back().kind != TokenKind::End);
  }

  void expectEnd(const Token& token) const {
    if (token.kind == TokenKind::End) return;
    throw sources_.error(token.span,
                         fmt::format("unexpected '{}' at the end of a directive", token.text));
  }

  /// Lenient drivers pass over words after a complete directive, as in `#endif FOG`.
  void expectEndIfStrict(const Token& token) const {
    if (isStrict()) expectEnd(token);
  }

  void directive() {
    const Token name = files_.back().lexer.nextOnLine();
    const bool isActive = files_.back().isActive();
    if (name.text == "include" && isActive) return include(name);

    readLine();
    if (name.text == "if" || name.text == "ifdef" || name.text == "ifndef") return beginIf(name);
    if (name.text == "elif" || name.text == "else") return nextBranch(name);
    if (name.text == "endif") return endIf(name);
    if (!isActive || name.kind == TokenKind::End) return;
    if (name.text == "define") return define();
    if (name.text == "undef") return undefine();
    if (name.text == "version") return version(name);
    if (name.text == "extension") return extension(name);
    if (name.text == "pragma") return pragma();
    if (name.text == "line") return setLine();
    if (name.text == "error") {
      const Range text = join(name.span, line_.back().span).expansion;
      throw sources_.error(name.span, fmt::format("#{}", sources_.text(text)));
    }
    throw sources_.error(name.span, fmt::format("there is no directive '#{}'", name.text));
  }

  void beginIf(const Token& name) {
    const bool isReached = files_.back().isActive();
    const bool holds = isReached && condition(name);
    files_.back().conditionals.push_back(
        {.span = name.span, .isSettled = holds || !isReached, .isActive = holds});
  }

  void nextBranch(const Token& name) {
    Conditional& conditional = innermostConditional(name);
    if (conditional.hasElse) {
      throw sources_.error(name.span, fmt::format("#{} cannot come after #else", name.text));
    }
    conditional.hasElse = name.text == "else";
    if (conditional.hasElse && isConditionalReached()) expectEndIfStrict(line_.front());
    conditional.isActive = !conditional.isSettled && (conditional.hasElse || condition(name));
    conditional.isSettled |= conditional.isActive;
  }

  void endIf(const Token& name) {
    innermostConditional(name);
    if (isConditionalReached()) expectEndIfStrict(line_.front());
    files_.back().conditionals.pop_back();
  }

  Conditional& innermostConditional(const Token& name) {
    if (files_.back().conditionals.empty()) {
      throw sources_.error(name.span, fmt::format("this #{} has no #if", name.text));
    }
    return files_.back().conditionals.back();
  }

  /// Whether the innermost conditional stands in text that is not left out.
  bool isConditionalReached() const {
    const std::vector<Conditional>& open = files_.back().conditionals;
    return open.size() == 1 || open[open.size() - 2].isActive;
  }

  bool condition(const Token& name) {
    if (name.text == "ifdef" || name.text == "ifndef") {
      const bool isDefined = macros_.find(macroName().text) != nullptr;
      expectEndIfStrict(line_[1]);
      return isDefined == (name.text == "ifdef");
    }
    const std::vector<Token> expanded = expander_.expandLine(line_);
    std::span<const Token> rest = expanded;
    const int32_t value = evaluateDirective(sources_, macros_, isStrict(), rest);
    expectEnd(rest.front());
    return value != 0;
  }

  const Token& macroName() const {
    const Token& name = line_.front();
    if (name.kind != TokenKind::Word)
      throw sources_.error(name.span, "expected the name of a macro");
    return name;
  }

  const Token& changeableMacroName() const {
    const Token& name = macroName();
    if (isReserved(name.text)) {
      throw sources_.error(name.span,
                           fmt::format("'{}' is reserved: a shader cannot change it", name.text));
    }
    return name;
  }

  void define() {
    const Token& name = changeableMacroName();
    Macro macro = parseMacro(sources_, line_);
    const Macro* earlier = macros_.find(name.text);
    if (earlier != nullptr && earlier->span && !isSameDefinition(*earlier, macro)) {
      throw sources_.error(
          name.span, fmt::format("macro '{}' is already defined differently", name.text),
          {{"defined here; #undef it first, or put #ifndef around the second definition",
            sources_.locate(earlier->span.spelling)}});
    }
    macros_.define(std::move(macro));
  }

  void undefine() {
    macros_.undefine(changeableMacroName().text);
    expectEndIfStrict(line_[1]);
  }

  void version(const Token& name) {
    if (result_.version) throw sources_.error(name.span, "a shader can have only one #version");
    const Version version = parseVersion(sources_, line_, options_.dialect);
    if (hasSeenCode_ || (isStrict() && hasSeenDirective_)) {
      throw sources_.error(name.span, "#version must come before everything else");
    }
    if (isStrict() && version.number >= 300 && sources_.locate(name.span.spelling)->line != 1) {
      throw sources_.error(name.span, "#version must be on the first line");
    }
    result_.version = version_ = version;
    defineVersionMacros(macros_, version_);
    const Macro* shadertoyMacro = macros_.find("HW_PERFORMANCE");
    if (options_.dialect == Dialect::Auto && shadertoyMacro != nullptr && !shadertoyMacro->span) {
      macros_.undefine(shadertoyMacro->name);
    }
  }

  void extension(const Token& name) {
    if (isStrict() && hasSeenCode_) {
      throw sources_.error(name.span, "#extension must come before all declarations");
    }
    applyExtension(sources_, line_, version_.number == 100 || !isStrict(), result_.extensions);
  }

  /// A pragma that is not known is ignored.
  void pragma() {
    const auto is = [&](std::initializer_list<std::string_view> words) {
      return std::ranges::equal(std::span(line_).first(line_.size() - 1), words, {}, &Token::text);
    };
    if (is({"once"})) onceOnly_.insert(sources_.fileOf(files_.back().range).name);
    if (is({"STDGL", "invariant", "(", "all", ")"})) result_.allInvariant = true;
    if (is({"unroll_loop_start"})) {
      result_.asksToUnroll = true;
      if (const auto loop = readUnrolledLoop(files_.back().lexer, macros_)) openRound(*loop);
    }
  }

  /// Sets `__LINE__` and `__FILE__`. Messages keep to the true place, which an editor can open.
  void setLine() {
    const std::vector<Token> expanded = expander_.expandLine(line_);
    std::span<const Token> rest = expanded;
    const auto number = [&] {
      const Span span = rest.front().span;
      const int32_t value = evaluateDirective(sources_, macros_, true, rest);
      if (value < 0) throw sources_.error(span, "#line cannot take a negative number");
      return static_cast<uint32_t>(value);
    };
    // The number is that of the next line.
    files_.back().lexer.setLine(number() - 1);
    if (rest.front().kind != TokenKind::End) files_.back().number = number();
    expectEnd(rest.front());
  }

  void include(const Token& name) {
    const std::optional<std::string_view> header = files_.back().lexer.headerName();
    if (!header) throw sources_.error(name.span, "expected \"FILE\" or <FILE> after #include");
    readLine();
    expectEndIfStrict(line_.front());

    const Include request{.name = header->substr(1, header->size() - 2),
                          .isQuoted = header->front() == '"',
                          .includer = sources_.fileOf(files_.back().range).name};
    std::optional<SourceFile> file;
    if (options_.resolveInclude) file = options_.resolveInclude(request);
    if (!file) {
      std::vector<Note> notes{{"name the folder that holds it with -I"}};
      if (!request.isQuoted && !result_.version && request.name.find('.') == request.name.npos) {
        notes.push_back(
            {"three.js keeps its chunks in node_modules/three/src/renderers/shaders/ShaderChunk"});
      }
      throw sources_.error(name.span, fmt::format("cannot find {}", *header), std::move(notes));
    }
    expander_.spend(kTokensPerInclude + (file->text.size() / kBytesPerToken), name.span);
    if (onceOnly_.contains(file->name)) return;
    if (files_.size() > limits::kIncludeDepth) {
      throw sources_.error(
          name.span, fmt::format("includes are nested more than {} deep", limits::kIncludeDepth),
          {{"if files include each other, start each with #pragma once"}});
    }

    open(sources_.add(std::move(*file)));
  }

  SourceMap& sources_;
  const ReadOptions& options_;
  Preprocessed result_;
  MacroTable macros_;
  MacroExpander expander_;

  /// The main file, then those that are being included.
  std::vector<File> files_;
  std::unordered_set<std::string_view> onceOnly_;
  /// What follows the name of the current directive, up to and with End.
  std::vector<Token> line_;
  /// The version that is declared, or else assumed.
  Version version_;
  size_t commonOpened_ = 0;
  bool hasSeenDirective_ = false;
  bool hasSeenCode_ = false;
};

}  // namespace

Preprocessed preprocess(SourceMap& sources, Range file, const ReadOptions& options,
                        std::span<const Define> presets) {
  return Preprocessor(sources, options).run(file, presets);
}

}  // namespace matiz::glsl
