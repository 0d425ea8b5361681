#pragma once

#include <unordered_set>

#include "base/hash_set.hpp"
#include "emit/namer.hpp"
#include "emit/symbols.hpp"
#include "glsl/write/helpers.hpp"
#include "glsl/write/qualifiers.hpp"
#include "glsl/write/spelling.hpp"

namespace matiz::glsl::writing {

/// A module that is ready to print, and what is known about it.
struct Plan {
  const ir::Module& module;
  const Helpers& helpers;
  const emit::Inlining& inlining;
  const Qualifiers& qualifiers;
  bool isSeparate = false;
};

/// The names in one stage's text. What both stages may share has the same name in each.
class Symbols final : public emit::Symbols {
 public:
  /// GLSL ES 3.00 has no arrays of arrays, so each inner one is this member of a struct.
  static constexpr std::string_view kRowMember = "at";

  Symbols(const Plan& plan, const ir::EntryPoint& entry);

  const ir::EntryPoint& entry() const { return entry_; }
  /// The statements of the root block that this stage needs, in order.
  const std::vector<ir::ValueId>& rootStatements() const { return rootStatements_; }
  bool uses(ir::ValueId rootValue) const { return used_.contains(rootValue); }
  /// An override, or what is computed from one and is no constant expression in GLSL.
  bool isMacro(ir::ValueId rootValue) const;
  /// False for the type of a block, unless the stage also has such a value.
  bool isDeclared(ir::TypeId structure) const;

  const std::string& blockName(ir::ValueId global) const { return blockNames_.at(global); }
  /// Of the struct that stands for an element of `array`; empty unless that is an array too.
  std::string_view rowName(const ir::Type& array) const;
  std::string_view afterIndex(const ir::Type& array) const override;

  /// Names for the locals of `function`, which hide nothing that it refers to.
  emit::Namer localNamer(ir::FunctionId function) const;

 private:
  std::string spell(ir::TypeId id) const override;
  std::vector<std::string> nameMembers(const ir::Type& structure) const override;
  std::string_view builtinOf(ir::ValueId id) const override;

  void collectRoot();
  void nameMacros(const std::vector<ir::ValueId>& root);
  void nameResource(const ir::Global& global);
  void nameBlock(const ir::Global& global, const std::string& suffix);
  void nameStageIo();
  void nameVarying(const ir::Global& varying, std::map<uint32_t, std::string>& byLocation);
  void nameType(ir::TypeId id);
  void nameFunctions();

  const Plan& plan_;
  const ir::EntryPoint& entry_;
  emit::Namer namer_;
  std::vector<ir::ValueId> rootStatements_;
  HashSet<ir::ValueId> used_;
  HashSet<std::string> macroNames_;
  HashSet<std::string> structNames_;
  std::unordered_map<ir::ValueId, std::string> blockNames_;
  /// For the blocks with no instance name, whose members are globals.
  HashMap<std::string, ir::ValueId> blockOfMember_;
  std::unordered_map<ir::TypeId, std::string> rowNames_;
  std::unordered_set<ir::TypeId> blockOnlyTypes_;
};

}  // namespace matiz::glsl::writing
