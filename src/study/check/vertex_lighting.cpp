// Lighting that the vertex stage computes is interpolated, which loses what lies between vertices.

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "base/words.hpp"
#include "study/check/rules.hpp"

namespace matiz::study::check {
namespace {

using ir::Op;
using ir::ValueId;

/// On smaller triangles, there is hardly a pixel between the vertices.
constexpr double kFewestFragmentsALitTriangle = 16;

class LightingCheck {
 public:
  explicit LightingCheck(Stage& stage)
      : stage_(stage), module_(stage.module), flow_(stage.flow()) {}

  /// The most telling operation: a highlight's power if there is one.
  ValueId find() {
    std::set<ValueId> interpolated;
    std::set<ValueId> placing;
    for (const ir::GlobalId output : stage_.entry.outputs) {
      const ir::StageIo& io = module_[output].io;
      if (io.interpolation == ir::Interpolation::Flat) continue;
      for (const ValueId store : flow_.storesTo(module_[output].value)) {
        (io.builtin == ir::BuiltinValue::None ? interpolated : placing)
            .merge(flow_.ancestors(module_[store].operands[1]));
      }
    }
    ValueId found;
    for (const ValueId id : interpolated) {
      if (placing.contains(id) || stage_.ran(id).lanes == 0 || !bendsLight(id)) continue;
      if (isHighlight(id)) return id;
      if (!found) found = id;
    }
    return found;
  }

  bool isHighlight(ValueId id) const { return module_[id].op == Op::Pow; }

 private:
  bool bendsLight(ValueId id) {
    const Op op = module_[id].op;
    if (op != Op::Pow && op != Op::Max && op != Op::Clamp && op != Op::Saturate && op != Op::Step &&
        op != Op::Smoothstep) {
      return false;
    }
    const auto isBefore = [&](ValueId each) { return module_[each].op != Op::Dot; };
    return std::ranges::any_of(flow_.ancestors(id, isBefore), [&](ValueId each) {
      return module_[each].op == Op::Dot && isCosineToNormal(each);
    });
  }

  bool isCosineToNormal(ValueId dot) {
    const ir::Operands& operands = module_[dot].operands;
    if (module_.typeOf(operands[0]).width < 3 || stage_.frequencies().of(dot).isUniform() ||
        flow_.definition(operands[0]) == flow_.definition(operands[1])) {
      return false;
    }
    const auto isUnit = [&](ValueId vector) {
      const Op op = module_[flow_.definition(vector)].op;
      return op == Op::Normalize || op == Op::Reflect;
    };
    return std::ranges::any_of(operands, isUnit) ||
           std::ranges::any_of(flow_.ancestors(dot), [&](ValueId each) {
             return module_[each].op == Op::Global &&
                    module_[module_[each].global()].space == ir::AddressSpace::Input &&
                    Words(module_[each].name).hasAny("normal normals norm nrm nor n");
           });
  }

  Stage& stage_;
  const ir::Module& module_;
  const analysis::DataFlow& flow_;
};

}  // namespace

void checkVertexLighting(Inspection& inspection, Pass& pass) {
  for (Stage& stage : pass.stages) {
    const sim::WorkCounts& work = stage.work;
    const uint64_t drawn = work.triangles - work.culledTriangles;
    if (!stage.is(ir::Stage::Vertex) || !stage.hasSource || drawn == 0) continue;
    const double area = static_cast<double>(work.fragments) / drawn;
    if (area < kFewestFragmentsALitTriangle) continue;
    LightingCheck check(stage);
    const ValueId found = check.find();
    if (!found) continue;
    const bool isHighlight = check.isHighlight(found);
    inspection.add(
        kVertexLighting, pass,
        {isHighlight ? Severity::Warning : Severity::Note,
         {stage, found},
         fmt::format(
             "{} is not linear, but is computed for each vertex and interpolated over {:.0f} "
             "fragments a triangle. {}",
             stage.quote(found), area,
             isHighlight ? "A highlight that falls between vertices is lost."
                         : "The edge of the light follows the triangles."),
         "Pass the normal and the position as varyings, and light each fragment. That costs more, "
         "and looks right.",
         pass.fragments(work.fragments)});
  }
}

}  // namespace matiz::study::check
