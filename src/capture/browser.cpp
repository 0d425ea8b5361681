#include "capture/browser.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <utility>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/words.hpp"

namespace matiz::capture {
namespace {

constexpr int kMomentMs = 200;
constexpr size_t kMostMessageBytes = size_t{256} << 20;
constexpr double kStartSeconds = 30;

/// Without the right flags a browser may have an adapter, and still lose the device at the first
/// frame that it presents.
constexpr const char* kGpuProbe = R"((async () => {
  const adapter = await navigator.gpu.requestAdapter();
  if (adapter.info.isFallbackAdapter || adapter.info.architecture === 'swiftshader') return false;
  const device = await adapter.requestDevice();
  const context = document.body.appendChild(document.createElement('canvas')).getContext('webgpu');
  context.configure({ device, format: navigator.gpu.getPreferredCanvasFormat() });
  const encoder = device.createCommandEncoder();
  const view = context.getCurrentTexture().createView();
  encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }] }).end();
  device.queue.submit([encoder.finish()]);
  await device.queue.onSubmittedWorkDone();
  return Promise.race([device.lost.then(() => false), new Promise((done) => setTimeout(done, 200, true))]);
})())";

std::string chooseProgram(const std::string& given) {
  if (!given.empty()) {
    if (std::optional<std::string> path = findProgram(given)) return *path;
    throw inputError("--browser: '{}' is not a program that can be run", given);
  }
  for (const char* name : {"chromium", "chromium-browser", "google-chrome", "google-chrome-stable",
                           "chrome", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
                           "/Applications/Chromium.app/Contents/MacOS/Chromium"}) {
    if (std::optional<std::string> path = findProgram(name)) return *path;
  }
  throw inputError(
      "no browser was found on PATH; install Chromium or Chrome, or name one with --browser");
}

std::vector<std::string> flagsFor(const BrowserOptions& options, bool usesGpu) {
  std::vector<std::string> flags{
      "--no-startup-window", "--no-first-run", "--no-default-browser-check",
      "--password-store=basic", "--use-mock-keychain", "--mute-audio",
      // It is to call nobody but the page's own servers.
      "--disable-background-networking", "--disable-component-update", "--disable-sync",
      "--disable-breakpad",
      // A window that is hidden is to run as fast as any other.
      "--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows",
      "--disable-renderer-backgrounding", "--enable-unsafe-webgpu"};
  if (!options.isHeaded) flags.emplace_back("--headless");
  if (runsAsRoot()) flags.emplace_back("--no-sandbox");
  if (!usesGpu) {
    flags.insert(flags.end(), {"--enable-features=Vulkan", "--use-vulkan=swiftshader",
                               "--use-angle=swiftshader", "--disable-gpu-watchdog"});
    return flags;
  }
  flags.emplace_back("--enable-gpu");
#ifdef __linux__
  flags.insert(flags.end(), {"--enable-features=Vulkan", "--use-angle=vulkan"});
  if (!options.isHeaded) flags.emplace_back("--disable-vulkan-surface");
#endif
  return flags;
}

std::string fileUrl(const std::string& path) {
  std::string url = "file://";
  for (const char c : std::filesystem::absolute(path).string()) {
    const auto byte = static_cast<unsigned char>(c);
    const bool isPlain = std::isalnum(byte) != 0 || c == '/' || c == '.' || c == '-' || c == '_';
    url += isPlain ? std::string(1, c) : fmt::format("%{:02X}", byte);
  }
  return url;
}

}  // namespace

Browser::Browser(BrowserOptions options) : options_(std::move(options)) {
  const std::string program = chooseProgram(options_.program);
  if (runsAsRoot()) {
    options_.onWarning(
        "as root, the browser runs without its sandbox; open only pages that you trust");
  }
  if (mayHaveGpu()) {
    launch(program, true);
    if (presentsOnGpu()) return;
  }
  options_.onWarning("the browser finds no GPU, so it draws with SwiftShader, on the CPU");
  launch(program, false);
}

void Browser::launch(const std::string& program, bool usesGpu) {
  process_.reset();
  target_.clear();
  unread_.clear();
  messages_.clear();
  process_ = std::make_unique<BrowserProcess>(program, flagsFor(options_, usesGpu));
  replacePage();
}

void Browser::replacePage() {
  page_.clear();
  const std::string old = std::exchange(
      target_, startUp("Target.createTarget", {{"url", "about:blank"}}).value("targetId", ""));
  if (!old.empty()) startUp("Target.closeTarget", {{"targetId", old}});
  page_ = startUp("Target.attachToTarget", {{"targetId", target_}, {"flatten", true}})
              .value("sessionId", "");
  if (!options_.isHeaded) {
    startUp("Emulation.setDeviceMetricsOverride", {{"width", options_.width},
                                                   {"height", options_.height},
                                                   {"deviceScaleFactor", 1},
                                                   {"mobile", false}});
  }
  events_.clear();
}

Json Browser::startUp(const std::string& method, Json parameters) {
  if (std::optional<Json> result = call(method, std::move(parameters), Deadline(kStartSeconds))) {
    return *result;
  }
  throw deviceError("the browser did not answer within {:g} s; is it Chromium or Chrome?",
                    kStartSeconds);
}

bool Browser::presentsOnGpu() {
  // A blank page is not a secure context, and so has no WebGPU.
  open(hostPage("<!doctype html><body>"));
  const bool presents = evaluate(kGpuProbe, Deadline(kStartSeconds)) == Json(true);
  events_.clear();
  return presents;
}

void Browser::post(const std::string& session, const std::string& method, Json parameters) {
  Json message{{"id", ++lastId_}, {"method", method}, {"params", std::move(parameters)}};
  if (!session.empty()) message["sessionId"] = session;
  process_->write(message.dump(-1, ' ', false, Json::error_handler_t::replace) + '\0');
}

std::optional<Json> Browser::call(const std::string& method, Json parameters,
                                  const Deadline& deadline) {
  post(page_, method, std::move(parameters));
  const int id = lastId_;
  while (!deadline.hasPassed()) {
    std::optional<Json> answer = receive();
    if (!answer || answer->value("id", 0) != id) continue;
    if (answer->contains("result")) return std::move((*answer)["result"]);
    return Json{{"errorText", (*answer)["error"].value("message", "")}};
  }
  return std::nullopt;
}

std::optional<Json> Browser::evaluate(const std::string& expression, const Deadline& deadline) {
  std::optional<Json> answer =
      call("Runtime.evaluate",
           {{"expression", expression}, {"awaitPromise", true}, {"returnByValue", true}}, deadline);
  if (!answer) return std::nullopt;
  return answer->contains("exceptionDetails") ? Json() : std::move((*answer)["result"]["value"]);
}

std::optional<Event> Browser::nextEvent() {
  if (events_.empty()) receive();
  if (events_.empty()) return std::nullopt;
  Event event = std::move(events_.front());
  events_.pop_front();
  return event;
}

/// Gives the next answer, if that is what comes next. An event is put by.
std::optional<Json> Browser::receive() {
  if (messages_.empty()) {
    options_.onProgress(activity_);
    const std::optional<std::string> bytes = process_->read(kMomentMs);
    if (!bytes || unread_.size() > kMostMessageBytes) {
      const std::string words = printable(process_->lastWords());
      throw deviceError("the browser ended{}{}", page_.empty() ? " as it started" : " by itself",
                        words.empty() ? "" : ": " + words);
    }
    const std::vector<std::string_view> parts = split(*bytes, '\0');
    for (size_t i = 0; i < parts.size(); ++i) {
      unread_ += parts[i];
      if (i + 1 < parts.size())
        messages_.push_back(Json::parse(std::exchange(unread_, {}), nullptr, false));
    }
    if (messages_.empty()) return std::nullopt;
  }
  Json message = std::move(messages_.front());
  messages_.pop_front();
  if (!message.is_object()) return std::nullopt;
  if (message.contains("id")) return message;

  Event event{message.value("method", ""), std::move(message["params"]),
              message.value("sessionId", "")};
  if (event.method == "Inspector.targetCrashed" && event.session == page_) {
    throw deviceError("the page crashed, perhaps for lack of memory");
  }
  if (event.method == "Target.detachedFromTarget" && event.parameters["sessionId"] == page_) {
    throw inputError("the page was closed");
  }
  if (event.method == "Page.javascriptDialogOpening" && !options_.isHeaded) {
    post(event.session, "Page.handleJavaScriptDialog", {{"accept", true}});
  }
  events_.push_back(std::move(event));
  return std::nullopt;
}

void Browser::open(const std::string& url) {
  setActivity("loading the page");
  const Deadline deadline(options_.timeoutSeconds);
  const std::optional<Json> result = call("Page.navigate", {{"url", url}}, deadline);
  if (!result) {
    throw inputError("cannot load {}: no answer came within {:g} s", url, options_.timeoutSeconds);
  }
  const std::string failure = result->value("errorText", "");
  // A page that is busy from its first moment does not answer this, and has loaded.
  const Json status =
      evaluate("performance.getEntriesByType('navigation')[0].responseStatus", Deadline(2))
          .value_or(0);
  if (status.is_number() && status >= 400) {
    throw inputError("cannot load {}: the server answered with status {}", url, status.dump());
  }
  if (failure.empty()) return;
  throw inputError("cannot load {}: {}{}", url, printable(failure),
                   failure.ends_with("REFUSED") ? "; is its server running?" : "");
}

std::string Browser::hostPage(std::string html) {
  const OutputFile file{fmt::format("{}/page{}.html", process_->folder(), lastId_),
                        std::move(html)};
  writeFiles({&file, 1});
  return fileUrl(file.path);
}

std::string toUrl(const std::string& typed) {
  const std::string lower = lowerCase(typed);
  for (const std::string_view scheme : {"http://", "https://", "file://"}) {
    if (lower.starts_with(scheme)) return typed;
  }
  std::error_code ignored;
  if (std::filesystem::is_regular_file(typed, ignored)) return fileUrl(typed);
  for (const std::string_view host : {"localhost", "127.0.0.1", "[::1]"}) {
    if (lower.starts_with(host)) return "http://" + typed;
  }
  throw inputError("'{}' is neither a file nor a URL that starts with http://, https:// or file://",
                   typed);
}

std::string printable(std::string_view text) {
  constexpr size_t kMostBytes = 300;
  std::string line(text.substr(0, std::min(text.find('\n'), kMostBytes)));
  std::ranges::replace_if(
      line, [](unsigned char byte) { return byte < 0x20 || byte == 0x7F; }, ' ');
  return line;
}

}  // namespace matiz::capture
