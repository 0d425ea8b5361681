#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "frame/pipeline.hpp"
#include "variant/rewrite/proposal.hpp"
#include "variant/rewrite/style.hpp"
#include "variant/rewrite/tokens.hpp"

namespace matiz::variant::rewrite {

/// Bytes [begin, end) of one file.
struct Extent {
  size_t begin = 0;
  size_t end = 0;

  bool holds(Extent inner) const { return begin <= inner.begin && inner.end <= end; }
  bool operator==(const Extent&) const = default;
};

/// A statement, and the block, branch, loop or function that it is directly in.
struct Nesting {
  const Statement* outer = nullptr;
  const Statement* statement = nullptr;
};

using Names = std::set<std::string, std::less<>>;

/// The file of one stage, and the way from its instructions to edits of it.
class StageText {
 public:
  /// `file` is what Draft::fileOf gives. Both must outlive this.
  StageText(const frame::Shader& shader, const SourceFile& file);

  const ir::Module& module() const { return module_; }
  const SourceFile& file() const { return file_; }
  const Tokens& tokens() const { return tokens_; }
  const Style& style() const { return style_; }
  const frame::Shader& shader() const { return shader_; }
  bool isWgsl() const { return module_.coordinates == ir::Coordinates::WebGpu; }

  /// What the user sees of `span`: for a macro, its use. Nothing if that is in another file.
  std::optional<Extent> extentOf(const Span& span) const;
  std::string_view textOf(Extent extent) const;
  /// Whether `span` is written where it is seen, and not in the definition of a macro.
  static bool isSpelledOut(const Span& span) { return span.spelling == span.expansion; }

  /// Empty if the text of `id` is that expression and no more, and changes no variable, so that
  /// another of its type can stand there. Otherwise a reason that the user can read.
  std::string whyNotReplace(ir::ValueId id) const;

  TextEdit replace(Extent extent, std::string text) const;
  TextEdit insert(size_t offset, std::string text) const {
    return replace({offset, offset}, std::move(text));
  }
  /// Takes the statement's lines with it, where it has them to itself.
  TextEdit remove(const Statement& statement) const;
  /// Puts `lines` before a statement, indented as it is, and braces around both if it needs them.
  void insertBefore(const Statement& statement, std::string_view lines,
                    std::vector<TextEdit>& edits) const;

  Extent extentOf(const Statement& statement) const;
  const std::vector<Statement>& declarations() const { return declarations_; }
  /// The one that holds a byte, or else the first after it. There must be one.
  const Statement& declarationFrom(size_t offset) const;
  /// The innermost statement with the text of `id`. None where a patch cannot safely go: outside
  /// this file's functions, or in one that is shared.
  std::optional<Nesting> statementOf(ir::ValueId id) const;
  /// The instructions of a function whose text lies in `extent`, in the order in which they run.
  std::vector<ir::ValueId> instructionsIn(ir::FunctionId function, Extent extent) const;
  std::optional<Location> locate(ir::ValueId id) const;
  /// The tokens of `extent` on one line, cut short where they are many.
  std::string excerptOf(Extent extent) const;
  /// The function whose text holds `id`.
  ir::FunctionId functionOf(ir::ValueId id) const { return owners_.at(id); }
  /// Whether another entry point of the file runs it, which no proof of this one covers.
  bool isShared(ir::FunctionId function) const { return shared_.contains(function); }
  /// The definition of a function, with its result, attributes and statements.
  std::optional<Statement> definitionOf(ir::FunctionId function) const;

  /// Every word of the file and of those that it includes, so that new names can avoid them.
  Names words() const;
  /// Those of its directives. A macro may name anything that they do, anywhere.
  Names wordsInDirectives() const;

 private:
  const frame::Shader& shader_;
  const ir::Module& module_;
  const SourceFile& file_;
  const SourceFile& read_;  ///< The module's copy, which in WGSL has the common files at its end.
  Tokens tokens_;
  Style style_;
  std::vector<Statement> declarations_;
  std::unordered_map<ir::ValueId, ir::FunctionId> owners_;
  std::set<ir::FunctionId> shared_;
  std::unordered_map<ir::FunctionId, std::vector<std::pair<ir::ValueId, Extent>>> extents_;
};

/// Adds the words of `text`, in code, directives and comments alike.
void addWords(std::string_view text, Names& words);

/// `wanted`, or that with a number, whichever is not yet in `taken`. Adds it there.
std::string freshName(const std::string& wanted, Names& taken);

}  // namespace matiz::variant::rewrite
