#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/hash_set.hpp"
#include "emit/inlining.hpp"
#include "ir/member_finder.hpp"

namespace matiz::emit {

/// What one text declares outside functions, and the name of everything in it.
class Symbols {
 public:
  virtual ~Symbols() = default;

  /// Callees first.
  const std::vector<ir::FunctionId>& functions() const { return functions_; }
  /// Each after those that it holds.
  const std::vector<ir::TypeId>& types() const { return types_; }

  const std::string& operator[](ir::ValueId id) const { return names_[valueNames_[id.index]]; }
  const std::string& operator[](ir::FunctionId id) const { return functionNames_[id.index]; }
  const std::string& operator[](ir::TypeId id) const;
  const std::vector<std::string>& memberNames(ir::TypeId structure) const;
  /// A path such as `.lights[1].colour` within `type`, with each member under its written name.
  std::string writtenPath(ir::TypeId type, std::string_view path) const;
  /// What is written after an index into `array`.
  virtual std::string_view afterIndex(const ir::Type& /*array*/) const { return {}; }

  void setName(ir::ValueId id, std::string name) {
    valueNames_[id.index] = names_.add(std::move(name));
  }

 protected:
  /// What the text of one function, or of the root block, refers to.
  struct References {
    HashSet<std::string_view> builtins;
    HashSet<ir::ValueId> rootValues;
    HashSet<ir::FunctionId> callees;
  };

  Symbols(const ir::Module& module, const Inlining& inlining);

  /// Of a type that has not been given a name.
  virtual std::string spell(ir::TypeId id) const = 0;
  virtual std::vector<std::string> nameMembers(const ir::Type& structure) const = 0;
  /// The built-in function that `id` is written with, if any.
  virtual std::string_view builtinOf(ir::ValueId id) const = 0;

  // These also add the types that they meet.
  void collect(ir::ValueId id, References& references);
  void addFunctions(const std::vector<ir::FunctionId>& calleesFirst);
  void addType(ir::TypeId id) {
    if (id && isTypeAdded_[id.index] == 0) addNewType(id);
  }

  /// The names that the locals of `function` must not hide.
  HashSet<std::string_view> namesUsedBy(ir::FunctionId function) const;

  const ir::Module& module_;
  const Inlining& inlining_;
  std::vector<References> references_;  ///< By function.
  std::vector<std::string> functionNames_;
  mutable std::vector<std::string> typeNames_;
  mutable std::unordered_map<ir::TypeId, std::vector<std::string>> memberNames_;

 private:
  void addNewType(ir::TypeId id);

  mutable ir::MemberFinder members_;

  std::vector<ir::FunctionId> functions_;
  std::vector<ir::TypeId> types_;
  std::vector<bool> isFunctionAdded_;
  // Bytes, since each operand asks.
  std::vector<uint8_t> isTypeAdded_;
  std::vector<uint8_t> isRootValue_;
  Arena<std::string> names_;
  std::vector<Id<std::string>> valueNames_;  ///< Most values share the empty name.
};

}  // namespace matiz::emit
