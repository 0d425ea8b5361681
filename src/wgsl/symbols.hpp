#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/hash_set.hpp"
#include "emit/namer.hpp"
#include "emit/symbols.hpp"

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

class Symbols final : public emit::Symbols {
 public:
  Symbols(const ir::Module& module, const emit::Inlining& inlining);

  const std::vector<Entry>& entries() const { return entries_; }
  bool usesHalf() const;
  /// Whether this input or output is reached as a member of `in` or `out`. One that other
  /// functions touch is a private variable instead.
  bool isEntryLocal(ir::GlobalId global) const { return isEntryLocal_[global.index]; }

  /// Names for the locals of `function`, which hide nothing that it refers to.
  emit::Namer localNamer(ir::FunctionId function) const;

 private:
  std::string spell(ir::TypeId id) const override;
  std::vector<std::string> nameMembers(const ir::Type& structure) const override;
  std::string_view builtinOf(ir::ValueId id) const override;

  void addEntry(const ir::EntryPoint& point);
  void nameAll();
  void nameEntry(Entry& entry, emit::Namer& namer);

  std::vector<Entry> entries_;
  std::vector<bool> isEntryLocal_;
  HashSet<std::string_view> builtins_;
  HashSet<std::string> structNames_;
};

}  // namespace matiz::wgsl
