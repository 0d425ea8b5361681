#include "cli/completion.hpp"

#include <optional>

#include <fmt/format.h>

#include "base/words.hpp"
#include "cli/command.hpp"

namespace matiz::cli {
namespace {

/// What a shell can offer for a value.
struct Offer {
  std::string words;  ///< Separated by spaces.
  bool files = false;
  bool folders = false;
};

struct CompletedOption {
  std::vector<std::string> names;
  std::string help;
  std::optional<Offer> value;  ///< A flag has none.
};

struct CompletedCommand {
  std::string name;
  std::string help;
  std::vector<CompletedOption> options;
  Offer arguments;
};

/// Reads a form such as `FILE|sphere|plane`. One of several parts, as `NAME=V`, offers nothing.
Offer offerOf(std::string_view form) {
  Offer offer;
  if (form.find_first_of("=[") != form.npos) return offer;
  for (const std::string_view choice : split(form, '|')) {
    if (choice == "DIR") {
      offer.folders = true;
    } else if (choice.starts_with("FILE") || choice == "..." || choice.ends_with(".json")) {
      offer.files = true;
    } else if (choice == lowerCase(choice) && choice != "-") {
      offer.words += fmt::format("{}{}", offer.words.empty() ? "" : " ", choice);
    }
  }
  return offer;
}

std::vector<CompletedCommand> completedCommands() {
  std::vector<CompletedCommand> commands;
  Request unused;
  for (const std::shared_ptr<Command>& command : allCommands()) {
    CompletedCommand completed{std::string(command->info().name),
                               std::string(command->info().help),
                               {{{"-h", "--help"}, "Show the options and an example"}}};
    const OptionList options = optionsOf(*command, unused);
    for (const OptionList::Option& option : options.all()) {
      if (!option.name.starts_with('-')) {
        completed.arguments = offerOf(option.form);
        continue;
      }
      const std::vector<std::string_view> names = split(option.name, ',');
      completed.options.push_back({{names.begin(), names.end()}, option.help});
      if (!option.form.empty()) completed.options.back().value = offerOf(option.form);
    }
    commands.push_back(std::move(completed));
  }
  return commands;
}

std::string withBackslashes(std::string_view text, std::string_view special) {
  std::string result;
  for (const char c : text) {
    if (special.find(c) != special.npos) result += '\\';
    result += c;
  }
  return result;
}

std::string bashOffer(const Offer& offer) {
  const char* paths = offer.folders ? " paths=-d" : "";
  return fmt::format("words='{}'{}", offer.words, offer.files ? " paths=-f" : paths);
}

std::string zshQuoted(std::string_view text) {
  return fmt::format("'{}'", fmt::join(split(text, '\''), R"('\'')"));
}

std::string zshAction(const Offer& offer) {
  if (offer.files && !offer.words.empty()) {
    return fmt::format("{{compadd {}; _files}}", offer.words);
  }
  if (offer.files) return "_files";
  if (offer.folders) return "_files -/";
  return offer.words.empty() ? " " : fmt::format("({})", offer.words);
}

std::string fishQuoted(std::string_view text) {
  return fmt::format("'{}'", withBackslashes(text, R"(\')"));
}

std::string fishOffer(const Offer& offer) {
  const std::string words = offer.folders ? "(__fish_complete_directories)" : offer.words;
  return (offer.files ? " -F" : " -f") + (words.empty() ? "" : " -a " + fishQuoted(words));
}

}  // namespace

std::string bashCompletion() {
  std::string names;
  std::string cases;
  for (const CompletedCommand& command : completedCommands()) {
    names += command.name + ' ';
    std::vector<std::string> all;
    for (const CompletedOption& option : command.options) {
      all.insert(all.end(), option.names.begin(), option.names.end());
      if (!option.value) continue;
      cases += fmt::format("    {}:{}:*) {} ;;\n", command.name,
                           fmt::join(option.names, ":* | " + command.name + ":"),
                           bashOffer(*option.value));
    }
    cases += fmt::format("    {}:*:-*) words='{}' ;;\n", command.name, fmt::join(all, " "));
    cases += fmt::format("    {}:*) {} ;;\n", command.name, bashOffer(command.arguments));
  }
  return fmt::format(R"sh(_matiz() {{
  local current=$2 previous=$3 command=${{COMP_WORDS[1]}} words= paths=
  ((COMP_CWORD > 1)) || command=
  # The shell splits --option=value into three words.
  [[ $previous != = ]] || previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  case $command:$previous:$current in
    :*) words='{}--help --version' ;;
{}  esac
  mapfile -t COMPREPLY < <(
    compgen -W "$words" -- "$current"
    [[ -z $paths ]] || compgen "$paths" -- "$current"
  )
  [[ -z $paths ]] || compopt -o filenames 2>/dev/null || true
}}
complete -F _matiz matiz
)sh",
                     names, cases);
}

std::string zshCompletion() {
  std::string names;
  std::string cases;
  for (const CompletedCommand& command : completedCommands()) {
    names += fmt::format("      {}\n", zshQuoted(command.name + ':' + command.help));
    cases += fmt::format("    {}) _arguments \\\n", command.name);
    for (const CompletedOption& option : command.options) {
      const std::string help = withBackslashes(option.help, R"(\[]:)");
      const std::string value = option.value ? ":value:" + zshAction(*option.value) : "";
      for (const std::string& name : option.names) {
        cases +=
            fmt::format("      {} \\\n", zshQuoted(fmt::format("*{}[{}]{}", name, help, value)));
      }
    }
    cases += fmt::format("      {} ;;\n", zshQuoted("*:argument:" + zshAction(command.arguments)));
  }
  return fmt::format(R"sh(#compdef matiz

_matiz() {{
  if ((CURRENT == 2)); then
    local -a choices=(
{}      '--help:List the commands'
      '--version:Show the version'
    )
    _describe command choices
    return
  fi
  shift words
  ((CURRENT--))
  case $words[1] in
{}  esac
}}

# The file is either loaded from fpath as the function itself, or sourced.
if [[ $funcstack[1] == _matiz ]]; then _matiz "$@"; else compdef _matiz matiz; fi
)sh",
                     names, cases);
}

std::string fishCompletion() {
  std::string script =
      "function __matiz_command_is\n"
      "  set -l words (commandline -opc)\n"
      "  test \"$words[2]\" = $argv[1]\n"
      "end\n\n"
      "complete -c matiz -n __fish_use_subcommand -l help -d 'List the commands'\n"
      "complete -c matiz -n __fish_use_subcommand -l version -d 'Show the version'\n";
  for (const CompletedCommand& command : completedCommands()) {
    script += fmt::format("\ncomplete -c matiz -n __fish_use_subcommand -f -a {} -d {}\n",
                          command.name, fishQuoted(command.help));
    const std::string start =
        fmt::format("complete -c matiz -n '__matiz_command_is {}'", command.name);
    script += start + fishOffer(command.arguments) + '\n';
    for (const CompletedOption& option : command.options) {
      script += start;
      for (const std::string& name : option.names) {
        script += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
      }
      if (option.value) script += " -r" + fishOffer(*option.value);
      script += fmt::format(" -d {}\n", fishQuoted(option.help));
    }
  }
  return script;
}

}  // namespace matiz::cli
