#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "cli/request.hpp"

namespace matiz::cli {

using Text = const std::string&;

/// The options of one command, as data for the parser, for `--help` and for shell completion.
class OptionList {
 public:
  struct Option {
    std::string name;  ///< "-o,--output", or in capitals for arguments that have no name.
    std::string form;  ///< Of its value. A flag has none.
    std::string help;
    std::string group;
    std::function<void(Text)> take;  ///< Called each time that it is given.
    bool isRequired = false;
  };

  /// The heading of those that follow.
  void beginGroup(std::string group) { group_ = std::move(group); }

  Option& add(Text name, Text form, Text help, std::function<void(Text)> take);
  void addFlag(Text name, Text help, bool& target);
  Option& addPath(Text name, Text form, Text help, std::string& target);

  template <class Value>
  Option& addChoice(Text name, Text help, Value& target,
                    const std::vector<std::pair<std::string, Value>>& choices) {
    std::string form;
    for (const auto& choice : choices) form += (form.empty() ? "" : "|") + choice.first;
    return add(name, form, help, [&target, choices, form](Text text) {
      for (const auto& [spelling, value] : choices) {
        if (spelling != text) continue;
        target = value;
        return;
      }
      throw inputError("choose {}, not '{}'", form, text);
    });
  }

  const std::vector<Option>& all() const { return options_; }

 private:
  std::vector<Option> options_;
  std::string group_ = "Options";
};

template <class Number>
Number positive(Number value) {
  if (value <= 0) throw inputError("it must be more than 0");
  return value;
}

// The groups that commands share.
void addSourceOptions(OptionList& list, Request& request);
void addSceneOptions(OptionList& list, scene::Options& options);
void addTimeoutOption(OptionList& list, Request& request);
void addDeviceOptions(OptionList& list, Request& request, bool takesBrowser = false);
/// All of those.
void addRunOptions(OptionList& list, Request& request, bool takesBrowser = false);

void addProfileOption(OptionList& list, Request& request);
/// That one, and the others that Session::simulatorOptions follows.
void addSimulatorOptions(OptionList& list, Request& request);

}  // namespace matiz::cli
