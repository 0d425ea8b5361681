#include "cli/arguments.hpp"

#include <memory>
#include <string_view>

#include <CLI/CLI.hpp>

#include "base/error.hpp"
#include "base/suggest.hpp"
#include "cli/command.hpp"

namespace matiz::cli {
namespace {

constexpr const char* kExamples = R"(Examples:
  matiz diagnose clouds.glsl
  matiz diagnose blur.frag --size 2560x1440 --texture tDiffuse=scene.png --set radius=8
  matiz profile shaders/ --json
  matiz render water.vert water.frag --time 3 -o water.png
  matiz compile water.frag --to wgsl -o out

'matiz COMMAND --help' lists a command's options.
Exit codes: 0 done, 1 over a budget, 2 bad input or usage, 3 no device, a failed one, or no memory.)";

void declare(CLI::App& app, const OptionList::Option& option) {
  if (option.form.empty()) {
    app.add_flag_callback(
           option.name, [take = option.take] { take(""); }, option.help)
        ->group(option.group);
    return;
  }
  const auto takeEach = [option](const CLI::results_t& values) {
    try {
      for (Text value : values) option.take(value);
    } catch (const Error& error) {
      throw inputError("{}: {}", option.name, error.message());
    }
    return true;
  };
  CLI::Option& declared = *app.add_option(option.name, CLI::callback_t(takeEach), option.help);
  declared.option_text(option.form)->take_all()->required(option.isRequired)->group(option.group);
  if (declared.get_positional()) declared.expected(1, -1)->allow_extra_args();
}

void addCommands(CLI::App& app, Request& request) {
  for (const std::shared_ptr<Command>& command : allCommands()) {
    const Command::Info info = command->info();
    CLI::App& subcommand =
        *app.add_subcommand(std::string(info.name), std::string(info.help))->group("Commands");
    subcommand.footer(fmt::format("Example:\n  matiz {} {}", info.name, info.example));
    subcommand.callback([&request, command] { request.command = command; });
    const OptionList options = optionsOf(*command, request);
    for (const OptionList::Option& option : options.all()) declare(subcommand, option);
  }
}

Error usageError(CLI::App& app, const CLI::ParseError& error, Text firstArgument) {
  const std::vector<CLI::App*> given = app.get_subcommands();
  if (!given.empty()) {
    return inputError("{}; see 'matiz {} --help'", error.what(), given.front()->get_name());
  }
  std::vector<std::string_view> names;
  for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
  return {Error::Kind::Input,
          fmt::format("'{}' is not a command{}", firstArgument, didYouMean(firstArgument, names)),
          {},
          {{"'matiz --help' lists the commands; to begin with, try 'matiz diagnose FILE'"}}};
}

}  // namespace

std::optional<Request> parseArguments(int argc, const char* const* argv) {
  if (argc < 2) throw inputError("no command; try 'matiz diagnose FILE', or 'matiz --help'");
  Request request;
  CLI::App app("Matiz says why a GPU pass is slow.", "matiz");
  app.set_version_flag("--version", "matiz " MATIZ_VERSION);
  app.require_subcommand(1);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  addCommands(app, request);
  app.footer(kExamples);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& helpOrVersion) {
    app.exit(helpOrVersion);
    return {};
  } catch (const CLI::ParseError& error) {
    throw usageError(app, error, argv[1]);
  }
  return request;
}

}  // namespace matiz::cli
