#pragma once

#include <vector>

#include <gmock/gmock.h>

#include "ir/builder.hpp"
#include "ir/dump.hpp"

namespace matiz::ir {

constexpr TypeId kHalf = scalarType(ScalarKind::Half);
constexpr TypeId kAbstractInt = scalarType(ScalarKind::AbstractInt);
constexpr TypeId kAbstractFloat = scalarType(ScalarKind::AbstractFloat);
constexpr TypeId kIvec2 = vectorType(ScalarKind::Int, 2);
constexpr TypeId kBvec2 = vectorType(ScalarKind::Bool, 2);

/// A module with an empty fragment stage, and a builder at the end of its function.
class ModuleTest : public testing::Test {
 protected:
  ModuleTest() { module.entryPoints.push_back({.name = "main", .function = main}); }

  EntryPoint& entry() { return module.entryPoints[0]; }
  Builder bodyOf(FunctionId function) { return {module, module[function].body}; }

  /// A value that is not constant.
  ValueId unknown(TypeId type) { return b.load(b.variable("", type)); }

  ValueId constant(TypeId type, const std::vector<double>& values) {
    Constant made{type, {}};
    for (const double value : values) {
      made.scalars.push_back(isFloat(module[type].scalar)
                                 ? Scalar::ofFloat(value)
                                 : Scalar::ofInt(static_cast<int64_t>(value)));
    }
    return module.constant(made);
  }

  Module module;
  FunctionId main = module.addFunction("main");
  Builder b = bodyOf(main);
};

}  // namespace matiz::ir
