#include "capture/record.hpp"

#include <algorithm>
#include <limits>
#include <set>

#include "base/base64.hpp"
#include "base/error.hpp"
#include "base/limits.hpp"
#include "capture/browser.hpp"
#include "capture/recorder.hpp"

namespace matiz::capture {
namespace {

/// A page that has loaded and asked for no adapter after so long is not going to.
constexpr double kWebGpuSeconds = 15;
constexpr double kForever = std::numeric_limits<double>::infinity();
constexpr size_t kMostComplaints = 3;

/// What the recorders of a page, its frames and its workers have told.
struct News {
  std::set<std::string, std::less<>> events;
  uint32_t frames = 0;
  bool isIdle = false;
  std::string lossOfDevice;
  std::vector<Note> complaints;

  bool has(std::string_view event) const { return events.contains(event); }
};

/// Says how far the page got.
Error whyNoFrame(const News& news, const std::string& url, const Moment& moment, double seconds) {
  const auto error = [&](Error::Kind kind, std::string message, std::string advice) {
    std::vector<Note> notes = news.complaints;
    notes.push_back({std::move(advice)});
    return Error(kind, std::move(message), {}, std::move(notes));
  };
  using enum Error::Kind;
  if (!news.lossOfDevice.empty()) {
    return error(Device, "the page lost its WebGPU device: " + news.lossOfDevice,
                 "try a smaller --size");
  }
  if (news.frames > 0) {
    return error(Input,
                 fmt::format("the frame did not come: the page drew {} in {:g} s{}", news.frames,
                             seconds, news.isIdle ? ", and has stopped" : ""),
                 moment.frame > news.frames
                     ? fmt::format("try --frame {}, or a longer --timeout", news.frames)
                     : "choose one of those with --frame, or try a longer --timeout");
  }
  if (news.has("insecure")) {
    return error(Input, fmt::format("{} cannot use WebGPU, since it is not a secure context", url),
                 "serve it from localhost, or over https");
  }
  if (news.has("noAdapter") && !news.has("device")) {
    return error(Device, "the browser gave the page no WebGPU adapter",
                 "try a newer one, with --browser");
  }
  if (news.has("webgl") && !news.has("device")) {
    return error(
        Input, fmt::format("{} uses WebGL, and Matiz records only WebGPU", url),
        "switch the page to its engine's WebGPU renderer (in three.js, WebGPURenderer from "
        "'three/webgpu'), or give its shaders to 'matiz diagnose'");
  }
  if (!news.has("adapter")) {
    return error(Input, fmt::format("{} never used WebGPU", url),
                 "if it waits for a click, use --headed; if it starts late, give --after");
  }
  return error(Input,
               fmt::format("no frame came within {:g} s: the page {}", seconds,
                           news.has("submitted") ? "gave WebGPU work, but never drew to a canvas"
                                                 : "set up WebGPU, but never drew"),
               "if it waits for a click, use --headed; if it is slow, try a longer --timeout");
}

/// One page load, until its recorder has handed over a file.
class Visit {
 public:
  Visit(Browser& browser, const std::string& url, const Moment& moment,
        const BrowserOptions& options)
      : browser_(browser), url_(url), moment_(moment), options_(options) {
    Json settings{{"moment", {{"waits", options.isHeaded}}},
                  {"hidesFeatures", options.hidesFeatures}};
    if (moment.frame) settings["moment"]["frame"] = *moment.frame;
    if (moment.afterSeconds) settings["moment"]["after"] = *moment.afterSeconds;
    script_ = fmt::format("globalThis.matizSettings = {};\n{}", settings.dump(), recorderScript());
  }

  /// Gives nothing if the page stops drawing before a frame that the user did not insist on.
  std::optional<std::string> run() {
    prepare(browser_.page(), true);
    // The page's process answers in order, so after this it has the recorder.
    browser_.evaluate("0", Deadline(options_.timeoutSeconds));
    browser_.open(url_);
    const double seconds = options_.timeoutSeconds + moment_.afterSeconds.value_or(0);
    deadline_ = Deadline(waitsForKey() ? kForever : seconds);
    while (!news_.has("done")) {
      browser_.setActivity(activity());
      if (const std::optional<Event> event = browser_.nextEvent()) handle(*event);
      if (sender_.empty() && news_.isIdle && !moment_.frame && !moment_.afterSeconds &&
          !waitsForKey())
        return {};
      if (deadline_.hasPassed() && !sender_.empty()) {
        throw deviceError("the browser did not hand the frame over; try a longer --timeout");
      }
      if (deadline_.hasPassed() || (!news_.has("adapter") && webGpuDeadline_.hasPassed())) {
        throw whyNoFrame(news_, url_, moment_, seconds);
      }
    }
    return std::move(file_);
  }

  uint32_t framesDrawn() const { return news_.frames; }

 private:
  bool waitsForKey() const { return options_.isHeaded && !moment_.frame && !moment_.afterSeconds; }

  std::string activity() const {
    if (!sender_.empty()) return fmt::format("fetching the frame ({} MB)", file_.size() >> 20);
    if (news_.frames == 0) return "waiting for the first frame";
    return fmt::format("frame {}{}", news_.frames, waitsForKey() ? "; press F9 in the page" : "");
  }

  /// Puts the recorder into a page, a frame of another site or a worker, before any of its code.
  void prepare(const std::string& session, bool hasDocument) {
    sessions_.push_back(session);
    browser_.post(session, "Runtime.enable");
    browser_.post(session, "Runtime.addBinding", {{"name", "matizSend"}});
    if (hasDocument) {
      browser_.post(session, "Page.enable");
      browser_.post(session, "Log.enable");
      browser_.post(session, "Page.addScriptToEvaluateOnNewDocument", {{"source", script_}});
    } else {
      // A worker has no WebGPU and no timers until its first script is about to run.
      browser_.post(session, "Debugger.enable");
      browser_.post(session, "Debugger.setInstrumentationBreakpoint",
                    {{"instrumentation", "beforeScriptExecution"}});
    }
    browser_.post(session, "Target.setAutoAttach",
                  {{"autoAttach", true}, {"waitForDebuggerOnStart", true}, {"flatten", true}});
  }

  void handle(const Event& event) {
    const Json& given = event.parameters;
    if (event.method == "Runtime.bindingCalled") {
      const Json message = Json::parse(given.value("payload", ""), nullptr, false);
      try {
        hear(message, event.session + given.at("executionContextId").dump());
      } catch (const Json::exception&) {
        throw inputError("the page has tampered with the recorder");
      }
    } else if (event.method == "Target.attachedToTarget") {
      const std::string type = given.at("targetInfo").value("type", "");
      if (type == "iframe" || type == "worker") prepare(given.at("sessionId"), type == "iframe");
      browser_.post(given.at("sessionId"), "Runtime.runIfWaitingForDebugger");
    } else if (event.method == "Debugger.paused") {
      browser_.post(event.session, "Runtime.evaluate", {{"expression", script_}});
      browser_.post(event.session, "Debugger.disable");
    } else if (event.method == "Page.loadEventFired" && !waitsForKey()) {
      webGpuDeadline_ = Deadline(kWebGpuSeconds + moment_.afterSeconds.value_or(0));
    } else if (event.method == "Runtime.exceptionThrown") {
      const Json& details = given.at("exceptionDetails");
      complain(details.value("/exception/description"_json_pointer, details.value("text", "")));
    } else if (event.method == "Log.entryAdded" &&
               given.at("entry").value("level", "") == "error") {
      const std::string source = given.at("entry").value("url", "");
      if (source.ends_with("favicon.ico")) return;
      complain(fmt::format("{} {}", given.at("entry").value("text", ""), source));
    }
  }

  void complain(std::string_view text) {
    if (news_.complaints.size() == kMostComplaints) return;
    news_.complaints.push_back({"the page reported: " + printable(text)});
  }

  /// A message of web/capture/host.js. The first recorder to have a frame is the one to send it.
  void hear(const Json& message, const std::string& recorder) {
    const std::string event = message.at("event");
    if (event == "failed") {
      throw inputError("cannot record the frame: {}", printable(message.value("message", "")));
    }
    if (event == "recorded" && sender_.empty()) sender_ = recorder;
    if ((event == "chunk" || event == "done") && recorder != sender_) return;
    news_.events.insert(event);
    if (recorder == sender_) deadline_ = Deadline(options_.timeoutSeconds);

    if (event == "lost") {
      news_.lossOfDevice = printable(message.value("message", "no reason was given"));
    } else if (event == "frames" && message.at("count") >= news_.frames) {
      news_.frames = message.at("count");
      news_.isIdle = message.at("isIdle");
    } else if (event == "key") {
      for (const std::string& session : sessions_) {
        browser_.post(session, "Runtime.evaluate", {{"expression", "matizCapture()"}});
      }
    } else if (event == "chunk") {
      file_ += decodeBase64(message.at("base64").get<std::string>()).value_or("");
      if (file_.size() > limits::kResourceBytes) {
        throw inputError("the frame takes more than {} MiB", limits::kResourceBytes >> 20);
      }
    }
  }

  Browser& browser_;
  const std::string& url_;
  Moment moment_;
  const BrowserOptions& options_;
  std::string script_;
  std::vector<std::string> sessions_;
  News news_;
  std::string sender_;
  std::string file_;
  Deadline deadline_{kForever};
  Deadline webGpuDeadline_{kForever};
};

}  // namespace

std::string record(const std::string& typedUrl, const Moment& moment,
                   const BrowserOptions& options) {
  const std::string url = toUrl(typedUrl);
  Browser browser(options);
  Visit first(browser, url, moment, options);
  if (std::optional<std::string> file = first.run()) return std::move(*file);

  // Only now is it known which frame is the last. It is gone, so the page must draw it again.
  browser.replacePage();
  return Visit(browser, url, {.frame = first.framesDrawn()}, options).run().value();
}

}  // namespace matiz::capture
