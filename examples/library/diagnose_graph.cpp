// Asks why a graph is slow.
//
//   diagnose_graph [auto|webgpu|gles]

#include <iostream>

#include <matiz/accessors.hpp>
#include <matiz/device.hpp>

namespace {

using namespace matiz::tsl;

/// Many sines, and not one read.
Node ripples() {
  const Node p = (screenUV * 6).toVar();
  Loop(48, [&](const Node& i) { p += sin((p.yx() * 1.3) + time_ + i) * 0.2; });
  return vec4((sin(p) * 0.5) + 0.5, 0.6, 1);
}

void print(const matiz::Diagnosis& diagnosis) {
  std::cout << diagnosis.timeMs << " ms, " << diagnosis.verdict << ": " << diagnosis.reason << '\n';
  for (const auto& [experiment, ratio] : diagnosis.ratios) {
    std::cout << "  " << experiment << ' ' << ratio << '\n';
  }
  for (const matiz::Location& line : diagnosis.suspects) {
    std::cout << "Look at " << line.file << ':' << line.line << '\n';
  }
  for (const std::string& advice : diagnosis.advice) std::cout << "- " << advice << '\n';
}

}  // namespace

int main(int argc, char** argv) try {
  matiz::Device device(argc > 1 ? argv[1] : "auto");
  std::cout << device.name() << ", through " << device.backend() << '\n';
  const uint32_t side = device.isSoftware() ? 192 : 2048;
  print(device.diagnose({.colors = {Fn(&ripples)()}}, {.width = side, .height = side}));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
