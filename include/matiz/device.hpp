#pragma once

// Draws a graph, and says why it is slow.
//
//   matiz::Device device;
//   const matiz::Diagnosis diagnosis = device.diagnose({.colors = {myColor}});
//   std::cout << diagnosis.verdict << ": " << diagnosis.reason;

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "matiz/build.hpp"

namespace matiz::device {
class Device;
}

namespace matiz {

/// What a program is drawn with. What is left open is guessed, as on the command line.
struct DrawOptions {
  uint32_t width = 1280;
  uint32_t height = 720;
  /// In place of their defaults: matrices by column, members by dotted path.
  std::map<std::string, std::vector<double>> uniforms{};
  /// Each as for `--texture`: "bricks.png,mipmap" or "noise:512x512:rgba16float".
  std::map<std::string, std::string> textures{};
};

struct Picture {
  uint32_t width = 0;
  uint32_t height = 0;
  std::vector<uint8_t> rgba;  ///< Row after row from the top.
};

/// Its words are those of `matiz diagnose --json`.
struct Diagnosis {
  double timeMs = 0;
  double lowMs = 0;  ///< With `highMs`, a 95% interval.
  double highMs = 0;
  std::string verdict;  ///< "compute", "memory", "both", "neither" or "inconclusive".
  std::string cause;    ///< Such as "arithmetic" or "locality". It may be empty.
  std::string reason;
  /// For each experiment that ran, its time over the normal time.
  std::map<std::string, double> ratios;
  std::vector<std::string> advice;  ///< Best first.
  /// The lines of C++ that look dearest: a guess from the graph, not a measurement.
  std::vector<Location> suspects;
  std::map<std::string, std::string> assumed;  ///< Each input that was guessed, and how.
};

/// An open GPU or software driver. Use it from one thread at a time.
class Device {
 public:
  /// `backend` is "auto", "webgpu", "gles" or "sim"; "auto" prefers a real GPU, then WebGPU.
  /// `name` is any part of the device's name. Where none fits, the Error says what to try.
  explicit Device(std::string_view backend = "auto", std::string_view name = {});
  Device(Device&& other) noexcept;
  Device& operator=(Device&& other) noexcept;
  ~Device();

  /// The one that is active: "webgpu", "gles" or "sim".
  std::string backend() const;
  std::string name() const;
  /// If so, its times say nothing about a GPU.
  bool isSoftware() const;

  /// The program's first colour.
  Picture render(const tsl::RenderProgram& program, const DrawOptions& options = {});
  Diagnosis diagnose(const tsl::RenderProgram& program, const DrawOptions& options = {});

 private:
  std::unique_ptr<device::Device> device_;
};

}  // namespace matiz
