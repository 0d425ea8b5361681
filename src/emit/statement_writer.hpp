#pragma once

#include <span>
#include <string>
#include <string_view>

#include "emit/expression_writer.hpp"
#include "emit/namer.hpp"

namespace matiz::emit {

/// Appends to a text those statements of one function that both languages shape alike.
class StatementWriter {
 public:
  virtual ~StatementWriter() = default;

 protected:
  using Statements = std::span<const ir::ValueId>;

  /// `namer` names the locals.
  StatementWriter(const ir::Module& module, const Inlining& inlining, Symbols& symbols,
                  ExpressionWriter& expressions, Namer namer, std::string& text)
      : module_(module),
        inlining_(inlining),
        symbols_(symbols),
        text_(text),
        namer_(std::move(namer)),
        expressions_(expressions) {}

  /// One that fits a line, less its semicolon. This class has stores, jumps and yields.
  virtual void simpleStatement(ir::ValueId id);
  /// Declares `id` as a variable that branches will assign.
  virtual void declareUnset(ir::ValueId id, ir::TypeId type) = 0;
  /// Of an `if`.
  virtual void condition(ir::ValueId id) = 0;
  virtual void switchStatement(ir::ValueId id) = 0;
  virtual void loop(ir::ValueId id) = 0;
  /// A block of `owner`, or with none the body, which shares a scope with the parameters.
  virtual void open(ir::ValueId owner);

  void close();
  void statements(Statements list);
  void block(ir::ValueId owner, Statements list);
  /// Writes a loop's test or step but for its Yield, and gives what that yields.
  ir::ValueId leadUpToYield(ir::BlockId id);

  bool alwaysReturns(ir::BlockId block) const;
  bool isOne(ir::ValueId id) const;
  const std::string& declare(ir::ValueId id);
  void indent() { text_.append(size_t{2} * indentation_, ' '); }
  void line(std::string_view content);

  const ir::Module& module_;
  const Inlining& inlining_;
  Symbols& symbols_;
  std::string& text_;
  Namer namer_;
  uint32_t indentation_ = 0;
  /// Counts the blocks that are open, and each `if` that they belong to.
  uint32_t nesting_ = 0;

 private:
  bool isBranchWithResult(ir::ValueId id) const;
  bool takesResult(ir::ValueId branch, ir::ValueId user) const;
  std::string destination(ir::ValueId user, ir::TypeId type);
  void statement(ir::ValueId id);
  void target(const ir::Instruction& store);
  void store(const ir::Instruction& instruction);
  bool updatesInPlace(ir::ValueId value, size_t start);
  void branch(ir::ValueId id, std::string yieldTo);

  ExpressionWriter& expressions_;
  /// What the value of a Yield is written after, such as `x = `.
  std::string yieldTo_;
};

}  // namespace matiz::emit
