#pragma once

// Each stage as one Block, and what a stage allows.

#include <vector>

#include "graph/node_data.hpp"

namespace matiz::graph {

Node fragmentBlock(const tsl::RenderProgram& program);
/// It also gives each of `crossings` its value, in an Output whose location is its place there.
Node vertexBlock(const tsl::RenderProgram& program, std::span<const NodeData* const> crossings);
Node computeBlock(const tsl::ComputeProgram& program);

/// Three constants or overrides, all ints or all uints.
std::vector<Node> workgroupSizeOf(const tsl::ComputeProgram& program);
/// What `instanceIndex` means in a compute stage.
Node invocationIndex(std::span<const Node> workgroupSize);

/// Whether the fragment stage gets this from the vertex stage.
bool crossesStages(const NodeData& node);
/// Refuses a node that `stage` cannot have. `use` is where it is used.
void checkStage(const NodeData& node, Stage stage, const Where& use);

}  // namespace matiz::graph
