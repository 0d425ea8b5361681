#pragma once

#include <algorithm>
#include <memory_resource>
#include <string>
#include <vector>

#include "wgsl/read/syntax.hpp"

namespace matiz::wgsl::reading {

/// Recursive descent over one file. It also ties each identifier to the local that it names, so
/// nothing after it keeps scopes.
class Parser {
 public:
  Parser(const SourceMap& sources, Range file, std::pmr::memory_resource& memory);

  SyntaxTree parse();

 private:
  /// Counts one level of nesting for as long as it lives.
  class Nested {
   public:
    explicit Nested(Parser& parser);
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;
    ~Nested() { --parser_.nesting_; }

   private:
    Parser& parser_;
  };

  /// Gathers a List on a stack that the lists around it share.
  template <class Node>
  class Gatherer {
   public:
    explicit Gatherer(Parser& parser) : parser_(parser), first_(parser.gathered_.size()) {}

    void add(const Node* node) { parser_.gathered_.push_back(node); }
    List<Node> finish() {
      const size_t size = parser_.gathered_.size() - first_;
      if (size == 0) return {};
      const Node** nodes = parser_.memory_.allocate_object<const Node*>(size);
      for (size_t i = 0; i < size; ++i) {
        nodes[i] = static_cast<const Node*>(parser_.gathered_[first_ + i]);
      }
      parser_.gathered_.resize(first_);
      return {nodes, size};
    }

   private:
    Parser& parser_;
    size_t first_;
  };

  /// A local in scope, and the one of its name that it hides.
  struct Hiding {
    Name* name;
    const Declaration* hidden;
  };

  const Token& peek(size_t ahead = 0) const {
    return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
  }
  bool at(TokenKind kind) const { return tokens_[next_].kind == kind; }
  const Token& take() { return tokens_[at(TokenKind::End) ? next_ : next_++]; }
  bool accept(TokenKind kind);
  const Token& expect(TokenKind kind, std::string_view what);
  /// From the start of `first` to the end of the last token taken.
  Range since(Range first) const { return {first.begin, tokens_[next_ - 1].range.end}; }
  Error error(Range range, std::string message) const;
  Error expected(std::string_view what) const;

  template <class Node>
  Node* make(const Node& node) {
    return memory_.new_object<Node>(node);
  }

  // parser.cpp
  void directive();
  void extension(const Token& name);
  void diagnosticControl();
  List<Attribute> attributes();
  List<Expression> bareWords();
  Declaration* global();
  Declaration* named(Declaration::Kind kind, List<Attribute> attributes = {});
  Declaration* valueDeclaration(List<Attribute> attributes);
  Declaration* assertion();
  List<Declaration> typedNames(Declaration::Kind kind, TokenKind closer, std::string_view what);
  Declaration* function(List<Attribute> leading);
  Error redeclared(const Declaration& later, const Declaration& earlier) const;
  void declareLocal(const Declaration* declaration);
  void openScope() { ++scope_; }
  void closeScope();

  // parse_expressions.cpp
  Expression* expression() { return binary(0); }
  Expression* binary(int loosest);
  Expression* unary();
  Expression* primary();
  Expression* identifier(std::string_view what);
  List<Expression> expressionsUpTo(TokenKind closer, std::string_view what);
  Expression* node(Expression expression);

  // parse_statements.cpp
  void statementAttributes();
  void openBlock();
  List<Statement> statements();
  List<Statement> block();
  Statement* statement();
  Statement* simpleStatement();
  Statement* assignment();
  Statement* jump(Statement::Kind kind);
  Statement* ifStatement();
  Statement* switchStatement();
  Statement* caseClause();
  Statement* forStatement();
  Statement* whileStatement();
  List<Statement> loopBody();
  Statement* loopStatement();
  Statement* continuing();

  const SourceMap& sources_;
  std::pmr::polymorphic_allocator<> memory_;
  std::vector<Token> tokens_;
  size_t next_ = 0;
  uint32_t nesting_ = 0;
  uint32_t scope_ = 0;
  Range firstContinue_;  ///< Of the innermost loop.
  /// For each `continuing` that is open: from its loop's first `continue` up to itself.
  std::vector<Range> skippable_;
  std::vector<Hiding> locals_;
  std::vector<const void*> gathered_;
  std::vector<const Expression*> mentions_;
  SyntaxTree tree_;
};

}  // namespace matiz::wgsl::reading
