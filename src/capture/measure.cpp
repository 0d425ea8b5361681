#include "capture/measure.hpp"

#include "base/error.hpp"
#include "capture/browser.hpp"

namespace matiz::capture {
namespace {

/// Seldom enough not to disturb what the page times.
constexpr const char* kAskAfterAWhile =
    R"(new Promise((done) => setTimeout(done, 400)).then(() => ({
  result: window.matizResult && JSON.stringify(window.matizResult),
  error: window.matizError,
  progress: window.matizProgress ?? 'unpacking the frame',
})))";

}  // namespace

std::string measureInBrowser(std::string html, const BrowserOptions& options) {
  Browser browser(options);
  browser.open(browser.hostPage(std::move(html)) + "#run");
  std::string activity;
  for (Deadline deadline(options.timeoutSeconds); !deadline.hasPassed();) {
    const Json state = browser.evaluate(kAskAfterAWhile, deadline).value_or(Json());
    if (!state.is_object()) continue;
    if (state.contains("result")) return state["result"];
    if (state.contains("error")) {
      throw deviceError("the browser could not measure it: {}",
                        printable(state.value("error", "")));
    }
    if (state["progress"] == activity) continue;
    activity = state["progress"];
    browser.setActivity(printable(activity));
    deadline = Deadline(options.timeoutSeconds);
  }
  throw deviceError(
      "the browser made no progress for {:g} s (last step: {}); try a longer --timeout",
      options.timeoutSeconds, printable(activity));
}

}  // namespace matiz::capture
