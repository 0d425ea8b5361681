#include "report/page/page.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include "base/base64.hpp"
#include "base/embedded.hpp"
#include "base/error.hpp"
#include "report/page/library.hpp"
#include "report/page/method.hpp"
#include "report/page/program.hpp"

namespace matiz::report::page {

std::span<const EmbeddedFile> webFiles();

namespace {

/// V8 holds no string of 512 MiB, and a phone gives up long before.
constexpr size_t kMostProgramBytes = size_t{360} << 20;

/// In zlib's format, which a browser's DecompressionStream calls "deflate".
std::string deflated(std::string_view bytes) {
  // Higher levels take several times as long on a model's textures, and win little.
  constexpr int kLevel = 4;
  uLongf size = compressBound(bytes.size());
  std::string packed(size, '\0');
  if (compress2(reinterpret_cast<Bytef*>(packed.data()), &size,
                reinterpret_cast<const Bytef*>(bytes.data()), bytes.size(), kLevel) != Z_OK) {
    throw internalError("could not compress the page's data");
  }
  packed.resize(size);
  return packed;
}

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
                     fmt::arg("program", encodeBase64(program)),
                     fmt::arg("script", bundleModules(webFiles(), "main.js")));
}

std::string measuringPage(const scene::Scene& scene, const PlayerOptions& options) {
  return reportPage(scene, options, nullptr);
}

}  // namespace matiz::report::page
