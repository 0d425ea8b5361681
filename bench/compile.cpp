// Times source to source on a folder of mainImage shaders, beside glslang with SPIRV-Cross.
//
//     bench_compile FOLDER [ROUNDS]
//
// All run in turn on one thread, and each figure is the median round in that thread's CPU time.

#include <algorithm>
#include <array>
#include <ctime>
#include <filesystem>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <spirv_cross_c.h>

#include "base/file.hpp"
#include "glsl/reader.hpp"
#include "glsl/writer.hpp"
#include "wgsl/writer.hpp"

namespace matiz {
namespace {

constexpr double kTargetRatio = 10;

// glslang makes SPIR-V of nothing older than ES 3.10, and does not know Shadertoy's inputs.
constexpr std::string_view kPrelude = R"(#version 310 es
precision highp float;
precision highp int;
uniform vec3 iResolution, iChannelResolution[4];
uniform float iTime, iTimeDelta, iFrameRate, iSampleRate, iChannelTime[4];
uniform int iFrame;
uniform vec4 iMouse, iDate;
uniform sampler2D iChannel0, iChannel1, iChannel2, iChannel3;
out vec4 outColor;
#define iGlobalTime iTime
#define texture2D texture
)";
constexpr std::string_view kMain = "\nvoid main() { mainImage(outColor, gl_FragCoord.xy); }\n";

std::vector<uint32_t> toSpirv(const SourceFile& file) {
  const std::string source = fmt::format("{}{}{}", kPrelude, file.text, kMain);
  const char* text = source.c_str();
  glslang::TShader shader(EShLangFragment);
  shader.setStrings(&text, 1);
  shader.setEnvInput(glslang::EShSourceGlsl, EShLangFragment, glslang::EShClientOpenGL, 100);
  shader.setEnvClient(glslang::EShClientOpenGL, glslang::EShTargetOpenGL_450);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_0);
  shader.setAutoMapLocations(true);
  shader.setAutoMapBindings(true);
  if (!shader.parse(GetDefaultResources(), 310, false, EShMsgSpvRules)) {
    throw std::runtime_error(file.name + ": " + shader.getInfoLog());
  }
  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(EShMsgSpvRules))
    throw std::runtime_error(file.name + ": " + program.getInfoLog());
  std::vector<uint32_t> words;
  glslang::GlslangToSpv(*program.getIntermediate(EShLangFragment), words);
  return words;
}

std::string byPeers(const SourceFile& file) {
  const std::vector<uint32_t> words = toSpirv(file);
  spvc_context context = nullptr;
  spvc_context_create(&context);
  const std::unique_ptr<spvc_context_s, void (*)(spvc_context)> owner(context,
                                                                      spvc_context_destroy);
  const auto check = [&](spvc_result result) {
    if (result == SPVC_SUCCESS) return;
    throw std::runtime_error(file.name + ": " + spvc_context_get_last_error_string(context));
  };
  spvc_parsed_ir parsed = nullptr;
  spvc_compiler compiler = nullptr;
  spvc_compiler_options options = nullptr;
  const char* text = nullptr;
  check(spvc_context_parse_spirv(context, words.data(), words.size(), &parsed));
  check(spvc_context_create_compiler(context, SPVC_BACKEND_GLSL, parsed,
                                     SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &compiler));
  check(spvc_compiler_create_compiler_options(compiler, &options));
  check(spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_GLSL_VERSION, 300));
  check(spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_GLSL_ES, SPVC_TRUE));
  check(spvc_compiler_install_compiler_options(compiler, options));
  check(spvc_compiler_compile(compiler, &text));
  return text;
}

/// Reading ends with the validator.
ir::Module read(const SourceFile& file) {
  const glsl::StageSource stage{file};
  return glsl::read({&stage, 1}).module;
}

struct Contender {
  std::string_view name;
  std::string (*compile)(const SourceFile&);
  std::vector<double> milliseconds;

  double median() {
    std::ranges::sort(milliseconds);
    return milliseconds[milliseconds.size() / 2];
  }
};

double threadMilliseconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (static_cast<double>(now.tv_sec) * 1e3) + (static_cast<double>(now.tv_nsec) / 1e6);
}

/// Gives whether the target holds.
bool run(const std::string& folder, int rounds) {
  std::vector<SourceFile> files;
  size_t bytes = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() != ".glsl") continue;
    bytes += files.emplace_back(readText(entry.path())).text.size();
  }
  if (files.empty() || rounds < 1) throw std::runtime_error("there is nothing to time");

  std::array<Contender, 3> contenders{{
      {"glslang + SPIRV-Cross, to GLSL", byPeers},
      {"Matiz, to GLSL", [](const SourceFile& file) { return glsl::write(read(file)).fragment; }},
      {"Matiz, to WGSL", [](const SourceFile& file) { return wgsl::write(read(file)).text; }},
  }};
  // Round 0 fills the tables that each builds once, and is not counted.
  for (int round = 0; round <= rounds; ++round) {
    for (Contender& contender : contenders) {
      const double start = threadMilliseconds();
      for (const SourceFile& file : files) {
        if (contender.compile(file).empty()) throw std::runtime_error(file.name + ": no output");
      }
      if (round != 0) contender.milliseconds.push_back(threadMilliseconds() - start);
    }
  }

  fmt::print("{} shaders, {} bytes, median of {} rounds\n", files.size(), bytes, rounds);
  const double peers = contenders[0].median();
  for (Contender& contender : contenders) {
    const double time = contender.median();
    fmt::print("{:<32}{:8.1f} ms{:7.1f} MB/s{:7.1f}x\n", contender.name, time,
               static_cast<double>(bytes) / time / 1e3, peers / time);
  }
  return std::max(contenders[1].median(), contenders[2].median()) * kTargetRatio <= peers;
}

}  // namespace
}  // namespace matiz

int main(int argc, char** argv) {
  try {
    if (argc < 2 || argc > 3) throw std::runtime_error("usage: bench_compile FOLDER [ROUNDS]");
    glslang::InitializeProcess();
    return matiz::run(argv[1], argc == 3 ? std::stoi(argv[2]) : 11) ? 0 : 1;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
  }
}
