#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/conformance.hpp"

namespace matiz::test::conformance {

/// A case as its file has it: sources with `${...}` placeholders, and values.
struct CaseTemplate {
  std::string name;
  uint32_t version = 100;
  Expectation expectation = Expectation::Pass;
  /// Either this, or the other two.
  std::string both;
  std::string vertex;
  std::string fragment;
  std::vector<Value> inputs;
  std::vector<Value> uniforms;
  std::vector<Value> outputs;
};

/// Fills in the placeholders, and writes the other stage for a source that is for `both`.
std::vector<Case> instantiate(const CaseTemplate& original);

}  // namespace matiz::test::conformance
