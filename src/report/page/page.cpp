#include "report/page/page.hpp"

#include <fmt/core.h>

#include "base/embedded.hpp"
#include "base/error.hpp"
#include "report/page/encoding.hpp"
#include "report/page/library.hpp"
#include "report/page/method.hpp"
#include "report/page/program.hpp"

namespace matiz::report::page {

std::span<const EmbeddedFile> webFiles();

namespace {

/// V8 holds no string of 512 MiB, and a phone gives up long before.
constexpr size_t kMostProgramBytes = size_t{360} << 20;

/// JSON has `<` only inside strings, and with none of them no text can end the element.
std::string scriptText(const Json& json) {
  std::string text;
  for (const char c : toText(json)) {
    if (c == '<') {
      text += "\\u003c";
    } else {
      text += c;
    }
  }
  return text;
}

}  // namespace

std::string reportPage(const scene::Scene& scene, const PlayerOptions& options,
                       const Json& report) {
  const std::string program = deflated(packProgram(scene, options));
  if (program.size() > kMostProgramBytes) {
    throw inputError("the frame's data takes {} MiB compressed, and a page can hold {}",
                     program.size() >> 20, kMostProgramBytes >> 20);
  }
  return fmt::format(fmt::runtime(embeddedText(webFiles(), "page.html")),
                     fmt::arg("style", embeddedText(webFiles(), "page.css")),
                     fmt::arg("report", scriptText(report)),
                     fmt::arg("method", scriptText(describeMethod())),
                     fmt::arg("program", base64(program)),
                     fmt::arg("script", bundleModules(webFiles(), "main.js")));
}

std::string measuringPage(const scene::Scene& scene, const PlayerOptions& options) {
  return reportPage(scene, options, nullptr);
}

}  // namespace matiz::report::page
