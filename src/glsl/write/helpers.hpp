#pragma once

#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "ir/builder.hpp"

namespace matiz::glsl::writing {

/// Small functions that stand in for operations which GLSL ES lacks, or leaves undefined for some
/// operands. Most are written in GLSL itself, and have an empty body in the module.
class Helpers {
 public:
  explicit Helpers(ir::Module& module) : module_(module) {}

  /// A call that does the work of `operation`.
  ir::ValueId call(const ir::Builder& builder, const ir::Instruction& operation);

  bool isText(ir::FunctionId function) const { return texts_.contains(function); }
  /// Its definition from the parameters on.
  const std::string& textOf(ir::FunctionId function) const { return texts_.at(function); }
  /// Whether a macro called `word` would change some helper's text.
  bool mentions(std::string_view word) const;

 private:
  struct Row;

  static const Row& rowFor(ir::Op op, ir::ScalarKind kind);
  ir::FunctionId define(const Row& row, const ir::Instruction& operation);
  void applyToComponents(const Row& row, ir::FunctionId function);

  ir::Module& module_;
  std::map<std::tuple<ir::Op, ir::TypeId, ir::TypeId>, ir::FunctionId> functions_;
  std::map<ir::FunctionId, std::string> texts_;
};

}  // namespace matiz::glsl::writing
