// Times graph to text beside three.js, and builds long chains. All of it runs on one core, in CPU
// time. Exits with 1 if a target is missed.
//
//   bench_graph [three] [chains]

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <stdexcept>

#include <fmt/core.h>
#include <sched.h>
#include <sys/resource.h>

#include "matiz/build.hpp"
#include "matiz/resources.hpp"

namespace {

using namespace matiz::tsl;

constexpr double kLeastRatio = 30;
constexpr double kMostMegabytes = 500;
/// Of the time that a node takes in the longer chain over that in the shorter.
constexpr double kMostGrowth = 1.5;

constexpr double kWarmUpMs = 200;
constexpr double kMeasuredMs = 1000;

double cpuMs() {
  return 1000.0 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

double peakMegabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
}

/// Node inherits it.
void stayOnOneCore() {
  cpu_set_t cores{};
  CPU_SET(sched_getcpu(), &cores);
  if (sched_setaffinity(0, sizeof cores, &cores) != 0)
    throw std::runtime_error("cannot pin a core");
}

const char* nameOf(Language language) {
  return language == Language::Wgsl ? "wgsl" : "glsl";
}

RenderProgram onAMesh(const Node& color) {
  const Node position = vec4(attribute("position", vec3), 1);
  return {uniform("projection", mat4) * (uniform("modelView", mat4) * position), {vec4(color)}};
}

/// As in three.mjs. Each term is ten nodes, and the sum is a balanced tree, since three.js
/// overflows its stack on a deep one.
RenderProgram sumOfWaves(int nodes) {
  const Node x = attribute("uv", vec2).x();
  const Node y = attribute("uv", vec2).y();
  std::vector<Node> terms;
  for (int i = 0; i < nodes / 10; ++i) {
    const Node wave = x.mul(i + 0.5).add(y).sin();
    terms.push_back(wave.mul(wave).sub(0.25).abs().mul(y));
  }
  while (terms.size() > 1) {
    std::vector<Node> sums;
    for (size_t i = 0; i < terms.size(); i += 2) {
      sums.push_back(i + 1 < terms.size() ? terms[i + 1].add(terms[i]) : terms[i]);
    }
    terms = std::move(sums);
  }
  return onAMesh(terms[0]);
}

/// Every node takes the one before it, and a third are sines. The rest each take a constant of
/// their own, which is the most that memory has to hold.
RenderProgram chain(int nodes) {
  Node value = attribute("uv", vec2).x();
  for (int i = 0; i < nodes / 3; ++i) value = value.mul(i + 0.25).add(i + 0.5).sin();
  return onAMesh(value);
}

/// Also checks that the text has all of the graph's sines.
double timeBuild(const RenderProgram& program, Language language, int sines) {
  const double start = cpuMs();
  const Shader shader = build(program, {.language = language});
  const double ms = cpuMs() - start;
  const std::string& text = language == Language::Wgsl ? shader.wgsl : shader.fragment;
  for (size_t at = 0; (at = text.find("sin(", at + 1)) != std::string::npos;) --sines;
  if (sines != 0) throw std::runtime_error("the shader does not have one sine for each term");
  return ms;
}

/// The median over new graphs, whose making is left out, as it is for three.js.
double ourMs(int nodes, Language language, double budgetMs) {
  std::vector<double> times;
  for (const double end = cpuMs() + budgetMs; times.empty() || cpuMs() < end;) {
    times.push_back(timeBuild(sumOfWaves(nodes), language, nodes / 10));
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

double theirMs(int nodes, Language language) {
  FILE* node =
      popen(fmt::format("node '{}' {} {}", MATIZ_THREE, nodes, nameOf(language)).c_str(), "r");
  if (node == nullptr) throw std::runtime_error("cannot start node");
  std::string line(64, '\0');
  const bool answered = std::fgets(line.data(), static_cast<int>(line.size()), node) != nullptr;
  if (pclose(node) != 0 || !answered) throw std::runtime_error("three.mjs failed; run npm ci");
  return std::stod(line);
}

bool compareWithThree() {
  fmt::print("Graph to text; the target is {} times three.js r184\n", kLeastRatio);
  fmt::print("{:>9} {:>5} {:>12} {:>10} {:>7}\n", "nodes", "to", "three.js ms", "Matiz ms",
             "ratio");
  bool met = true;
  for (const int nodes : {1'000, 10'000}) {
    for (const Language language : {Language::Wgsl, Language::Glsl}) {
      const double theirs = theirMs(nodes, language);
      ourMs(nodes, language, kWarmUpMs);
      const double ours = ourMs(nodes, language, kMeasuredMs);
      fmt::print("{:>9} {:>5} {:>12.2f} {:>10.3f} {:>7.1f}\n", nodes, nameOf(language), theirs,
                 ours, theirs / ours);
      met = met && theirs / ours >= kLeastRatio;
    }
  }
  return met;
}

bool buildChains() {
  fmt::print("Chains; the target is linear time and under {} MB\n", kMostMegabytes);
  fmt::print("{:>9} {:>5} {:>9} {:>9} {:>10} {:>8}\n", "nodes", "to", "make ms", "build ms",
             "ns a node", "peak MB");
  std::map<Language, double> shorterNs;
  bool met = true;
  // The shorter first, since the process's peak only rises.
  for (const int nodes : {100'000, 1'000'000}) {
    const double start = cpuMs();
    const RenderProgram program = chain(nodes);
    const double makeMs = cpuMs() - start;
    for (const Language language : {Language::Wgsl, Language::Glsl}) {
      const double buildMs = timeBuild(program, language, nodes / 3);
      const double ns = (makeMs + buildMs) * 1e6 / nodes;
      fmt::print("{:>9} {:>5} {:>9.0f} {:>9.0f} {:>10.0f} {:>8.0f}\n", nodes, nameOf(language),
                 makeMs, buildMs, ns, peakMegabytes());
      met = met && ns <= kMostGrowth * shorterNs.emplace(language, ns).first->second;
    }
  }
  return met && peakMegabytes() < kMostMegabytes;
}

}  // namespace

int main(int argc, char** argv) try {
  std::vector<std::string> parts(argv + 1, argv + argc);
  if (parts.empty()) parts = {"three", "chains"};
  stayOnOneCore();
  bool met = true;
  for (const std::string& part : parts) {
    if (part != "three" && part != "chains")
      throw std::runtime_error("usage: bench_graph [three] [chains]");
    met = (part == "three" ? compareWithThree() : buildChains()) && met;
  }
  std::puts(met ? "All targets are met." : "A target is missed.");
  return met ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
