#pragma once

// Chromium or Chrome, through its DevTools protocol. Nothing here knows of the recorder.

#include <chrono>
#include <deque>
#include <memory>
#include <optional>
#include <string>

#include <nlohmann/json.hpp>

#include "capture/options.hpp"
#include "capture/process.hpp"

namespace matiz::capture {

using Json = nlohmann::json;

class Deadline {
 public:
  explicit Deadline(double seconds) : seconds_(seconds) {}

  bool hasPassed() const {
    return std::chrono::duration<double>(Clock::now() - start_).count() > seconds_;
  }

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point start_ = Clock::now();
  double seconds_;
};

struct Event {
  std::string method;
  Json parameters;
  std::string session;  ///< The page, frame or worker that it comes from.
};

/// A browser with one blank page, in which WebGPU works: on the GPU, or else on SwiftShader.
class Browser {
 public:
  explicit Browser(BrowserOptions options);

  /// The session of the page.
  const std::string& page() const { return page_; }

  /// Closes the page, and opens a blank one.
  void replacePage();

  /// Sends a command, and does not wait for its answer.
  void post(const std::string& session, const std::string& method,
            Json parameters = Json::object());
  /// Sends a command to the page, and gives its result; none if that takes too long.
  std::optional<Json> call(const std::string& method, Json parameters, const Deadline& deadline);
  /// The value of JavaScript in the page, once any promise has settled; null if it throws.
  std::optional<Json> evaluate(const std::string& expression, const Deadline& deadline);
  /// Waits for a moment at most.
  std::optional<Event> nextEvent();

  /// Returns once the document has begun to arrive. One that does not is an input Error.
  void open(const std::string& url);
  /// Writes a page among the browser's own files, and gives its URL.
  std::string hostPage(std::string html);

  /// Says what is being waited for from now on.
  void setActivity(std::string activity) { activity_ = std::move(activity); }

 private:
  void launch(const std::string& program, bool usesGpu);
  bool presentsOnGpu();
  Json startUp(const std::string& method, Json parameters);
  std::optional<Json> receive();

  BrowserOptions options_;
  std::unique_ptr<BrowserProcess> process_;
  std::string target_;
  std::string page_;
  std::string activity_ = "starting the browser";
  std::string unread_;
  std::deque<Json> messages_;
  std::deque<Event> events_;
  int lastId_ = 0;
};

/// What was typed as a URL: "localhost:5173" and the path of a file are understood too.
std::string toUrl(const std::string& typed);

/// Text from a page or a browser, as one short line that is safe to print.
std::string printable(std::string_view text);

}  // namespace matiz::capture
