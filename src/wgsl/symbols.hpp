#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "emit/inlining.hpp"
#include "emit/namer.hpp"

namespace matiz::wgsl {

/// A stage's inputs or its outputs, as one struct.
struct StageStruct {
  struct Member {
    std::string name;
    ir::GlobalId global;
  };

  std::string name;
  std::vector<Member> members;
};

struct Entry {
  const ir::EntryPoint* point = nullptr;
  StageStruct inputs;  ///< Only those that it reads.
  StageStruct outputs;
  std::vector<bool> usesGlobal;
};

/// Whether a host binds something to it.
inline bool isResource(const ir::Global& global) {
  return global.space == ir::AddressSpace::Uniform || global.space == ir::AddressSpace::Storage ||
         global.space == ir::AddressSpace::Handle;
}

/// What the text declares outside functions, and the name of everything.
class Symbols {
 public:
  Symbols(const ir::Module& module, const emit::Inlining& inlining);

  const std::vector<ir::FunctionId>& functions() const { return functions_; }
  /// Each after those that it holds.
  const std::vector<ir::TypeId>& structs() const { return structs_; }
  const std::vector<Entry>& entries() const { return entries_; }
  bool usesHalf() const { return usesHalf_; }
  /// Whether this input or output is reached as a member of `in` or `out`. One that other
  /// functions touch is a private variable instead.
  bool isEntryLocal(ir::GlobalId global) const { return isEntryLocal_[global.index]; }

  const std::string& operator[](ir::ValueId id) const { return valueNames_[id.index]; }
  const std::string& operator[](ir::FunctionId id) const { return functionNames_[id.index]; }
  const std::string& operator[](ir::TypeId id) const;
  const std::vector<std::string>& memberNames(ir::TypeId structure) const;

  void setName(ir::ValueId id, std::string name) { valueNames_[id.index] = std::move(name); }
  /// Names for the locals of `function`, which hide nothing that it refers to.
  emit::Namer localNamer(ir::FunctionId function) const;

 private:
  /// What the text of one function, or of the root block, refers to.
  struct References {
    std::unordered_set<std::string_view> builtins;
    std::unordered_set<ir::ValueId> rootValues;
    std::unordered_set<ir::FunctionId> callees;
  };

  References collect(ir::BlockId block);
  void addType(ir::TypeId id);
  void addEntry(const ir::EntryPoint& point);
  void nameAll();
  void nameEntry(Entry& entry, emit::Namer& namer);

  const ir::Module& module_;
  const emit::Inlining& inlining_;
  std::vector<ir::FunctionId> functions_;
  std::vector<ir::TypeId> structs_;
  std::vector<Entry> entries_;
  bool usesHalf_ = false;
  std::vector<bool> isEntryLocal_;
  std::vector<bool> isRootValue_;
  std::vector<bool> isTypeAdded_;
  std::vector<References> references_;
  std::unordered_set<std::string_view> builtins_;

  std::vector<std::string> valueNames_;
  std::vector<std::string> functionNames_;
  std::unordered_set<std::string> structNames_;
  mutable std::vector<std::string> typeNames_;
  mutable std::unordered_map<ir::TypeId, std::vector<std::string>> memberNames_;
};

}  // namespace matiz::wgsl
