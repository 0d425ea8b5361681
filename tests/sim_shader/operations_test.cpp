// Each row of the table of operations, against the constant evaluator, which works in doubles.

#include <bit>
#include <cmath>
#include <random>

#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <hwy/targets.h>

#include "ir/builder.hpp"
#include "ir/evaluate.hpp"
#include "ir/evaluator.hpp"
#include "sim/shader/executor.hpp"
#include "support/op_samples.hpp"

namespace matiz::test {
namespace {

using ir::Op;
using ir::ScalarKind;
using sim::Word;

constexpr uint32_t kLanes = 256;

ir::Scalar sampleScalar(ScalarKind kind, std::mt19937& random) {
  constexpr double kFloats[] = {0, 1, -1, 0.5, -0.5, 2, 2.5, -3.5, 0.001, 40, -7};
  constexpr int64_t kIntegers[] = {0, 1, -1, 2, 7, 31, 32, 33, -768, INT32_MIN, INT32_MAX};
  const bool isSpecial = random() % 3 == 0;
  if (kind == ScalarKind::Bool) return ir::Scalar::ofInt(random() % 2);
  if (isInteger(kind)) {
    const uint64_t any = random() >> (random() % 32);
    return ir::Scalar::ofInt(wrapTo(kind, isSpecial ? kIntegers[random() % 11] : any));
  }
  const double any = (static_cast<double>(random() % 8001) - 4000) / 1024;
  return ir::Scalar::ofFloat(roundTo(kind, isSpecial ? kFloats[random() % 11] : any));
}

Word toWord(ir::Scalar scalar, ScalarKind kind) {
  if (isFloat(kind)) return std::bit_cast<Word>(static_cast<float>(scalar.asFloat()));
  return static_cast<Word>(kind == ScalarKind::Bool ? -scalar.asInt() : scalar.asInt());
}

/// A stage that applies one operation to its inputs, with one port for each scalar.
class OneOperation {
 public:
  OneOperation(Op op, const std::vector<ir::TypeId>& types, ir::TypeId result = {}) {
    ir::Module& module = *module_;
    const ir::FunctionId main = module.addFunction("main");
    ir::EntryPoint entry{.stage = Stage::Vertex, .function = main};
    const ir::Builder b(module, module[main].body);
    ir::Operands operands;
    std::mt19937 random(static_cast<uint32_t>(op));  // NOLINT(bugprone-random-generator-seed)
    for (const ir::TypeId type : types) {
      const ScalarKind kind = module[type].scalar;
      ir::Operands scalars;
      for (std::vector<ir::Constant>& lane : lanes_) lane.push_back({type, {}});
      while (scalars.size() < module.types.scalarCount(type)) {
        entry.inputs.push_back(
            module.addGlobal("in", {.type = scalarType(kind), .space = ir::AddressSpace::Input}));
        scalars.push_back(b.load(entry.inputs.back()));
        for (auto& lane : lanes_) lane.back().scalars.push_back(sampleScalar(kind, random));
      }
      operands.push_back(scalars.size() == 1 ? scalars[0] : b.construct(type, scalars));
    }
    operation_ =
        result ? b.append({.op = op, .type = result, .operands = operands}) : b.op(op, operands);
    const ir::Type& shape = module.typeOf(operation_);
    const bool isMatrix = shape.kind == ir::TypeKind::Matrix;
    for (uint32_t i = 0; i < (isMatrix ? shape.count : 1); ++i) {
      const ir::ValueId part = isMatrix ? b.index(operation_, b.number(ir::kInt, i)) : operation_;
      entry.outputs.push_back(
          module.addGlobal("out", {.type = module[part].type, .space = ir::AddressSpace::Output}));
      b.store(entry.outputs.back(), part);
    }
    module.entryPoints.push_back(entry);
  }

  /// By lane, then by scalar. All NaNs are made alike.
  std::vector<std::vector<Word>> run() const {
    const sim::Program program = sim::compile({module_}, true);
    sim::Executor executor(program, {}, UINT64_MAX);
    executor.bind(sim::Memory({}), {}, 1, nullptr);
    for (uint32_t lane = 0; lane < kLanes; ++lane) {
      size_t port = 0;
      for (const ir::Constant& operand : lanes_[lane]) {
        for (const ir::Scalar scalar : operand.scalars) {
          Word* input = executor.input(port++, 0);
          if (input != nullptr) input[lane] = toWord(scalar, (*module_)[operand.type].scalar);
        }
      }
    }
    const sim::LaneMask all = sim::LaneMask::first(kLanes);
    sim::Batch batch{all, all, 0, [](uint32_t) { return sim::Place{}; }};
    executor.run(batch);
    std::vector<std::vector<Word>> results(kLanes);
    for (size_t port = 0; port < program.outputs.size(); ++port) {
      for (uint32_t i = 0; i < program.outputs[port].width * kLanes; ++i) {
        const Word word = executor.output(port, i / kLanes)[i % kLanes];
        const bool isNan = isFloat(kind()) && std::isnan(std::bit_cast<float>(word));
        results[i % kLanes].push_back(isNan ? 0x7FC00000 : word);
      }
    }
    return results;
  }

  void expectEvaluatorsValues() const {
    const std::vector<std::vector<Word>> results = run();
    size_t compared = 0;
    for (uint32_t lane = 0; lane < kLanes; ++lane) {
      std::vector<const ir::Constant*> operands;
      for (const ir::Constant& operand : lanes_[lane]) operands.push_back(&operand);
      const ir::Evaluation right = *evaluate(module_->types, (*module_)[operation_], operands);
      if (right.isFault && isFloat((*module_)[operands[0]->type].scalar)) continue;
      ++compared;
      double size = 1;
      for (const ir::Scalar scalar : right.value.scalars)
        size = std::max(size, std::abs(scalar.asFloat()));
      for (size_t i = 0; i < results[lane].size(); ++i) {
        if (isFloat(kind()) && std::isfinite(right.value.scalars[i].asFloat())) {
          ASSERT_NEAR(std::bit_cast<float>(results[lane][i]), right.value.scalars[i].asFloat(),
                      size * tolerance())
              << "lane " << lane;
        } else {
          ASSERT_EQ(results[lane][i], toWord(right.value.scalars[i], kind())) << "lane " << lane;
        }
      }
    }
    EXPECT_GT(compared, 2U);
  }

 private:
  ScalarKind kind() const { return module_->typeOf(operation_).scalar; }
  /// Sums of products cancel, and the evaluator rounds each product.
  double tolerance() const {
    const Op op = (*module_)[operation_].op;
    return (op >= Op::Length && op <= Op::Inverse) || op == Op::MatrixProduct ? 3e-4 : 1e-5;
  }

  std::shared_ptr<ir::Module> module_ = std::make_shared<ir::Module>();
  ir::ValueId operation_;
  std::vector<std::vector<ir::Constant>> lanes_{kLanes};
};

template <class Visit>
void forEachOperation(const Visit& visit) {
  using enum ScalarKind;
  const auto one = [&](Op op, const std::vector<ir::TypeId>& types, ir::TypeId result = {}) {
    SCOPED_TRACE(fmt::format("{} of {}", info(op).name, ir::Types().name(types[0])));
    visit(OneOperation(op, types, result));
  };
  for (const ir::OpInfo& row : ir::allOps()) {
    if (row.signature.empty() || has(row.op, ir::kUsesQuad)) continue;
    for (const std::vector<ir::TypeId>& types : overloadsOf(row)) {
      // The evaluator rounds to a half at each step, and a GPU need not.
      if (ir::Types()[types[0]].scalar != Half || row.op <= Op::Divide) one(row.op, types);
    }
  }
  const ir::TypeId wide = ir::matrixType(4, 2);
  one(Op::Transpose, {wide});
  one(Op::MatrixProduct, {wide, ir::matrixType(3, 4)});
  one(Op::MatrixProduct, {wide, ir::kVec4});
  one(Op::MatrixProduct, {ir::kVec2, wide});
  one(Op::MatrixProduct, {ir::kFloat, wide});
  one(Op::Bitcast, {vectorType(Half, 4)}, vectorType(Uint, 2));
  for (const ScalarKind from : {Bool, Int, Uint, Float, Half}) {
    for (const ScalarKind to : {Bool, Int, Uint, Float, Half}) {
      if (from != to) one(Op::Convert, {vectorType(from, 2)}, vectorType(to, 2));
    }
  }
}

TEST(Operations, GiveWhatTheEvaluatorDoes) {
  forEachOperation([](const OneOperation& operation) { operation.expectEvaluatorsValues(); });
}

TEST(Operations, GiveTheSameBitsOnEachInstructionSet) {
  const std::vector<int64_t> targets = hwy::SupportedAndGeneratedTargets();
  if (targets.size() < 2) GTEST_SKIP() << "this processor runs only one";
  forEachOperation([&](const OneOperation& operation) {
    const std::vector<std::vector<Word>> best = operation.run();
    for (const int64_t target : targets) {
      hwy::SetSupportedTargetsForTest(target);
      EXPECT_TRUE(operation.run() == best) << hwy::TargetName(target);
    }
    hwy::SetSupportedTargetsForTest(0);
  });
}

}  // namespace
}  // namespace matiz::test
