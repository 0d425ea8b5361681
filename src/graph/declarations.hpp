#pragma once

// What the generated functions refer to: types, constants, spans and globals.

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "graph/analysis.hpp"
#include "ir/module.hpp"

namespace matiz::graph {

class Declarations {
 public:
  Declarations(ir::Module& module, const Graph& graph, const Analysis& analysis,
               const tsl::BuildOptions& options);

  ir::TypeId type(Type type);
  ir::ValueId constant(const NodeData& literal);
  /// Its line in a stand-in for the C++ file, which is not read.
  Span span(const Where& where);

  /// The global or override of a Resource or a Varying, as `stage` sees it.
  ir::ValueId resource(const Value& value, Stage stage);
  ir::ValueId sampler(const NodeData& texture, bool compares);

  /// With the inputs and outputs that the stage has used.
  void addEntryPoint(Stage stage, ir::FunctionId function);
  /// Gives out bindings, offsets and locations, once all resources are known.
  tsl::UniformDefaults finish();

 private:
  /// What the host knows by name.
  struct Named {
    const NodeData* node;
    ir::ValueId value;
  };

  ir::ValueId named(const NodeData& node);
  ir::ValueId declare(const NodeData& node);
  ir::ValueId declareOverride(const NodeData& node);
  ir::ValueId addGlobal(std::string name, const ir::Global& global, const Where& where);
  ir::ValueId stageValue(Stage stage, const std::string& name, const ir::Global& global,
                         const Where& where);
  ir::ValueId varying(uint32_t index, Stage stage);
  bool isWritten(std::string_view name) const;

  ir::Module& module_;
  const Graph& graph_;
  const Analysis& analysis_;
  const tsl::BuildOptions& options_;
  std::unordered_map<ir::TypeId, ir::TypeId> types_;
  std::unordered_map<const char*, Range> files_;
  const char* lastFile_ = nullptr;
  Range lastRange_;
  std::map<std::string, Named, std::less<>> named_;
  std::map<std::string, ir::ValueId> samplers_;
  std::unordered_map<const NodeData*, ir::ValueId> workgroupArrays_;
  std::map<Stage, std::vector<ir::GlobalId>> stageValues_;
};

}  // namespace matiz::graph
