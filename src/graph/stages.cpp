#include "graph/stages.hpp"

#include <algorithm>

#include "graph/texture_slots.hpp"
#include "graph/values.hpp"

namespace matiz::graph {
namespace {

/// Where the value of an output was made. Constants have no place.
Where placeOf(const Node& node) {
  return node.empty() ? Where() : dataOf(node).where;
}

void writeOutput(std::string_view name, const ir::StageIo& io, Node value, const Where& where) {
  auto detail = std::make_unique<ResourceDetail>(name, Source::Output);
  detail->io = io;
  const Node output = makeResource(std::move(detail), value.type(), kAddress | kMutable, where);
  store(output, std::move(value), where);
}

Node asColor(const Node& color) {
  const Where where = placeOf(color);
  const Operand value(settle(read(color, where), where), where);
  const ir::Type& shape = shapeOf(value);
  if (!shape.isScalarOrVector()) {
    throw errorAt(where, "a colour is a scalar or a vector, not a {}", value.type().name());
  }
  const Type type =
      vectorOf(shape.scalar == ScalarKind::Bool ? ScalarKind::Float : shape.scalar, 4);
  if (shape.width == 2) return type(value, 0, 1);
  return shape.width == 3 ? type(value, 1) : type(value);
}

Node coveringTriangle() {
  const Node index = builtin(tsl::Builtin::VertexIndex);
  return tsl::vec4(tsl::vec2((index & 1) * 4, (index & 2) * 2) - 1, 0, 1);
}

std::optional<Stage> onlyStageOf(const ResourceDetail& resource) {
  using enum ir::BuiltinValue;
  if (resource.source == Source::Workgroup) return Stage::Compute;
  if (resource.source != Source::Builtin) return std::nullopt;
  switch (resource.io.builtin) {
    case VertexIndex:
    case InstanceIndex: return std::nullopt;
    case FragCoord:
    case FrontFacing:
    case SampleIndex: return Stage::Fragment;
    default: return Stage::Compute;
  }
}

void checkOperation(const NodeData& node, Stage stage) {
  const auto requireStage = [&](Stage only, std::string_view what) {
    if (stage == only) return;
    throw errorAt(node.where, "{} is for the {} stage, but the {} stage uses it", what,
                  ir::stageName(only), ir::stageName(stage));
  };
  const ir::Traits traits = ir::info(node.op).traits;
  if ((traits & ir::kFragmentOnly) != 0) {
    requireStage(Stage::Fragment, node.op == Op::Discard ? "Discard()" : "a derivative");
  }
  if ((traits & ir::kComputeOnly) != 0) requireStage(Stage::Compute, "a barrier");
  if (node.op == Op::TextureSample && hasSlot(node, kBiasSlot)) {
    requireStage(Stage::Fragment, "bias()");
  }
  if ((traits & (ir::kWrites | ir::kAtomic)) == 0 || node.op == Op::Call || node.count == 0) return;
  const NodeData& root = rootOf(dataOf(node.operands()[0]));
  if (root.kind != Kind::Resource) return;
  const Source source = root.resource().source;
  if (source == Source::Varying) requireStage(Stage::Vertex, "an assignment to a varying");
  if (stage == Stage::Vertex && (source == Source::Storage || source == Source::Texture)) {
    throw errorAt(node.where, "the vertex stage cannot write '{}' or use its atomics", root.name());
  }
}

}  // namespace

Node fragmentBlock(const tsl::RenderProgram& program) {
  OpenBlock block(OpenBlock::Role::Function, {});
  for (uint32_t i = 0; i < program.colors.size(); ++i) {
    const Node& color = program.colors[i];
    if (color.empty()) throw inputError("colour {} of the program is an empty Node", i);
    const std::string name = program.colors.size() == 1 ? "color" : fmt::format("color{}", i);
    writeOutput(name, {.location = i}, asColor(color), placeOf(color));
  }
  if (!program.depth.empty()) {
    const Where where = placeOf(program.depth);
    writeOutput("depth", {.builtin = ir::BuiltinValue::FragDepth},
                coerce(read(program.depth, where), tsl::float_, "the depth", where), where);
  }
  return block.finish();
}

Node vertexBlock(const tsl::RenderProgram& program, std::span<const NodeData* const> crossings) {
  OpenBlock block(OpenBlock::Role::Function, {});
  const Where where = placeOf(program.position);
  Node position = program.position.empty() ? coveringTriangle() : read(program.position, where);
  writeOutput("clipPosition", {.builtin = ir::BuiltinValue::Position},
              coerce(std::move(position), tsl::vec4, "the position", where), where);
  for (uint32_t i = 0; i < crossings.size(); ++i) {
    const NodeData& crossing = *crossings[i];
    if (crossing.has(kMutable)) continue;
    writeOutput(crossing.name(), {.location = i}, share(crossing), crossing.where);
  }
  return block.finish();
}

Node computeBlock(const tsl::ComputeProgram& program) {
  if (program.body.empty()) throw inputError("the compute program has no body");
  OpenBlock block(OpenBlock::Role::Function, {});
  if (!program.count.empty()) {
    const Where where = placeOf(program.body);
    const Node count = coerce(read(program.count, where), tsl::uint_, "the count", where);
    const Operand index(builtin(tsl::Builtin::InstanceIndex), where);
    tsl::If({index >= count, where}, [&] { tsl::Return(where); });
  }
  checkScope(program.body, placeOf(program.body));
  const NodeData& body = dataOf(program.body);
  if (body.kind != Kind::Inlined && !body.is(Op::Call)) {
    throw errorAt(body.where, "the body of a compute program is a call of an Fn with statements");
  }
  block.statements.push_back(program.body);
  return block.finish();
}

std::vector<Node> workgroupSizeOf(const tsl::ComputeProgram& program) {
  const Where where = placeOf(program.body);
  if (program.workgroupSize.empty() || program.workgroupSize.size() > 3) {
    throw errorAt(where, "a workgroup has one to three sides");
  }
  std::vector<Node> sides = readEach(program.workgroupSize, where);
  sides.resize(3, 1);
  const bool isUnsigned = std::ranges::count(sides, tsl::uint_, &Node::type) != 0;
  for (Node& side : sides) {
    side = coerce(side, isUnsigned ? tsl::uint_ : tsl::int_, "the workgroup's size", where);
    const NodeData& data = dataOf(side);
    const bool isOverride =
        data.kind == Kind::Resource && data.resource().source == Source::Override;
    if (!isOverride && (!data.isLiteral() || data.scalars()[0] < 1)) {
      throw errorAt(where, "a workgroup's sides are positive constants, or overrides of one type");
    }
  }
  return sides;
}

Node invocationIndex(std::span<const Node> workgroupSize) {
  const Node id = builtin(tsl::Builtin::GlobalId);
  const Node groups = builtin(tsl::Builtin::NumWorkgroups);
  return id.x() + (id.y() + id.z() * groups.y() * workgroupSize[1]) * groups.x() * workgroupSize[0];
}

bool crossesStages(const NodeData& node) {
  if (node.kind != Kind::Varying && node.kind != Kind::Resource) return false;
  const ResourceDetail& resource = node.resource();
  return resource.source == Source::Varying || resource.source == Source::Attribute ||
         (resource.source == Source::Builtin && !onlyStageOf(resource));
}

void checkStage(const NodeData& node, Stage stage, const Where& use) {
  if (node.kind == Kind::Operation) return checkOperation(node, stage);
  if (node.kind != Kind::Varying && node.kind != Kind::Resource) return;
  if (stage == Stage::Compute && crossesStages(node)) {
    throw errorAt(use, "the compute stage has no vertices, so it cannot use '{}'",
                  node.name().empty() ? "a varying" : node.name());
  }
  if (const std::optional<Stage> only = onlyStageOf(node.resource()); only && only != stage) {
    throw errorAt(use, "{} is for the {} stage, but the {} stage uses it",
                  node.resource().source == Source::Workgroup ? "a workgroup array" : node.name(),
                  ir::stageName(*only), ir::stageName(stage));
  }
}

}  // namespace matiz::graph
