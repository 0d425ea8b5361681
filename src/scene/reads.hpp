#pragma once

// What the entry points of a module use.

#include <set>
#include <string>

#include "ir/layout.hpp"

namespace matiz::scene {

std::set<ir::GlobalId> globalsInUse(const ir::Module& module);

/// `lights[1].colour` becomes `lights[].colour`.
std::string withoutIndices(std::string_view path);

/// Parts of uniforms, member by member.
class Reads {
 public:
  static Reads ofStage(const ir::Module& module, ir::Stage stage);
  /// Those that the test of a loop is plainly worked out from.
  static Reads ofLoopTests(const ir::Module& module);

  bool includes(const ir::Field& field) const;

 private:
  void add(const ir::Module& module, ir::ValueId id);

  std::set<std::string> paths_;
};

}  // namespace matiz::scene
