#include "cli/arguments.hpp"

#include <functional>
#include <string_view>
#include <utility>

#include <CLI/CLI.hpp>

#include "base/error.hpp"
#include "base/suggest.hpp"
#include "scene/parse.hpp"

namespace matiz::cli {
namespace {

constexpr const char* kExamples = R"(Examples:
  matiz diagnose clouds.glsl
  matiz diagnose blur.frag --size 2560x1440 --texture tDiffuse=scene.png --set radius=8
  matiz profile shaders/ --json
  matiz render water.vert water.frag --time 3 -o water.png
  matiz compile water.frag --to wgsl -o out

'matiz COMMAND --help' lists a command's options.
Exit codes: 0 done, 1 over a budget, 2 bad input or usage, 3 no device or the device failed.)";

using Text = const std::string&;

/// An option that takes one value each time that it is given.
CLI::Option* addOption(CLI::App& app, Text name, Text form, Text help,
                       const std::function<void(Text)>& take) {
  const auto takeEach = [name, take](const CLI::results_t& values) {
    try {
      for (Text value : values) take(value);
    } catch (const Error& error) {
      throw inputError("{}: {}", name, error.message());
    }
    return true;
  };
  return app.add_option(name, CLI::callback_t(takeEach), help)->option_text(form)->take_all();
}

template <class Value>
CLI::Option* addChoice(CLI::App& app, Text name, Text help, Value& target,
                       const std::vector<std::pair<std::string, Value>>& choices) {
  std::string form;
  for (const auto& choice : choices) form += (form.empty() ? "" : "|") + choice.first;
  return addOption(app, name, form, help, [&target, choices, form](Text text) {
    const auto isChosen = [&](const auto& choice) { return choice.first == text; };
    const auto chosen = std::find_if(choices.begin(), choices.end(), isChosen);
    if (chosen == choices.end()) throw inputError("this build takes {}, not '{}'", form, text);
    target = chosen->second;
  });
}

template <class Number>
Number positive(Number value) {
  if (value <= 0) throw inputError("it must be more than 0");
  return value;
}

void addSourceOptions(CLI::App& app, Request& request) {
  using glsl::Dialect;
  scene::SourceOptions& source = request.scene.source;
  app.add_option("INPUT", request.inputs,
                 "A shader, a vertex and a fragment shader, a model, a scene.toml, a folder, or -")
      ->option_text("...")
      ->required();
  app.option_defaults()->group("Sources");
  addOption(app, "-D", "NAME[=V]", "Define a macro",
            [&](Text text) { source.defines.push_back(scene::parseDefine(text)); });
  addOption(app, "-I", "DIR", "Where #include <x> finds x or x.glsl",
            [&](Text text) { source.includeFolders.push_back(text); });
  addOption(app, "--entry", "NAME", "A WGSL entry point; give it once for each stage",
            [&](Text text) { source.entryPoints.push_back(text); });
  addChoice(app, "--dialect", "A named dialect is strict", source.dialect,
            {{"auto", Dialect::Auto},
             {"es100", Dialect::Es100},
             {"es300", Dialect::Es300},
             {"three", Dialect::Three},
             {"shadertoy", Dialect::Shadertoy},
             {"desktop", Dialect::Desktop}});
}

void addSceneOptions(CLI::App& app, scene::Options& options) {
  using frame::Cull;
  app.option_defaults()->group("Scene");
  addOption(app, "--size", "WxH", "The target's size (1920x1080)",
            [&](Text text) { options.size = scene::parseSize(text); });
  addOption(app, "--format", "F", "The target's format, by its WebGPU name (rgba8unorm)",
            [&](Text text) { options.format = scene::parseFormat(text); });
  addOption(app, "--time", "T", "The time in seconds, for iTime and its like",
            [&](Text text) { options.time = scene::parseNumber(text); });
  addOption(app, "--set", "NAME=V[,V...]", "A uniform's or override's value; matrices go by column",
            [&](Text text) { options.uniforms.push_back(scene::parseUniformSetting(text)); });
  addOption(app, "--uniforms", "FILE.json", "Uniform values by name",
            [&](Text text) { options.uniformsFile = text; });
  addOption(app, "--texture", "NAME=SRC[,nearest|linear|mipmap][,clamp|repeat]",
            "SRC is an image, noise:WxH:FORMAT or smooth:WxH:FORMAT",
            [&](Text text) { options.textures.push_back(scene::parseTextureSetting(text)); });
  addOption(app, "--mesh", "FILE|sphere|plane", "A glTF, GLB, OBJ, PLY or STL model to draw",
            [&](Text text) { options.mesh = text; });
  addOption(app, "--view", "NAME", "One of a scene's views",
            [&](Text text) { options.view = text; });
  addOption(app, "--buffer", "NAME=FILE|zeros:N|random:N[:MIN:MAX]",
            "A storage buffer of N elements",
            [&](Text text) { options.buffers.push_back(scene::parseBufferSetting(text)); });
  addOption(app, "--dispatch", "X,Y,Z", "How many workgroups a compute shader runs",
            [&](Text text) { options.workgroups = scene::parseWorkgroups(text); });
  addOption(app, "--instances", "N", "How many instances the vertex shader draws",
            [&](Text text) { options.instanceCount = positive(scene::parseUnsigned(text)); });
  addOption(app, "--draw", "N", "How many vertices the vertex shader draws",
            [&](Text text) { options.vertexCount = positive(scene::parseUnsigned(text)); });
  addChoice(app, "--cull", "Which faces to drop", options.cull,
            {{"none", Cull::None}, {"back", Cull::Back}, {"front", Cull::Front}});
  addChoice(app, "--depth", "The depth test", options.depthTest, {{"none", false}, {"less", true}});
  addChoice(app, "--samples", "Samples a pixel", options.samples, {{"1", 1}, {"4", 4}});
  addOption(app, "--sample-mask", "M", "The samples that may be written, such as 0b0101",
            [&](Text text) { options.sampleMask = scene::parseUnsigned(text); });
}

void addDeviceOptions(CLI::App& app, Request& request) {
  app.option_defaults()->group("Device");
  addChoice(app, "--backend", "auto prefers a real GPU, then webgpu", request.backend,
            {{"auto", "auto"}, {"webgpu", "webgpu"}, {"gles", "gles"}, {"sim", "sim"}});
  addOption(app, "--device", "NAME", "Part of a name that 'matiz devices' lists",
            [&](Text text) { request.deviceName = text; });
  addOption(app, "--timeout", "SECONDS", "Give up after this long without progress (120)",
            [&](Text text) { request.timeoutSeconds = positive(scene::parseNumber(text)); });
}

void addRunOptions(CLI::App& app, Request& request) {
  addSourceOptions(app, request);
  addSceneOptions(app, request.scene);
  addDeviceOptions(app, request);
  addOption(app, "--loop-limit", "N", "Loop rounds in one invocation that count as endless",
            [&](Text text) { request.loopLimit = positive(scene::parseUnsigned(text)); });
}

void addCommands(CLI::App& app, Request& request) {
  const auto add = [&](Command command, Text name, Text help, Text example) -> CLI::App& {
    CLI::App& subcommand = *app.add_subcommand(name, help)->group("Commands");
    subcommand.footer(fmt::format("Example:\n  matiz {} {}", name, example));
    subcommand.callback([&request, command] { request.command = command; });
    subcommand.add_flag("--json", request.json, "One JSON object on standard output");
    return subcommand;
  };
  const auto setOutput = [&request](Text text) {
    if (text.empty()) throw inputError("the path is empty");
    request.output = text;
  };

  CLI::App& diagnose =
      add(Command::Diagnose, "diagnose", "Say why a shader is slow, and what to try",
          "blur.frag --size 2560x1440 --texture tDiffuse=scene.png");
  addOption(diagnose, "--emit", "DIR", "Write WGSL in which overrides select the variants",
            setOutput);
  addRunOptions(diagnose, request);

  addRunOptions(add(Command::Profile, "profile", "Time each pass", "clouds.glsl --json"), request);

  CLI::App& msaa =
      add(Command::Msaa, "msaa", "Say what 4 samples cost", "model.glb --memory-budget 256MB");
  addOption(msaa, "--memory-budget", "BYTES", "What the attachments may take, such as 256MB",
            [&](Text text) { request.memoryBudget = scene::parseByteCount(text); });
  addRunOptions(msaa, request);

  CLI::App& render = add(Command::Render, "render", "Draw the image", "clouds.glsl -o clouds.png");
  addOption(render, "-o,--output", "FILE", "A .png or .exr file; for a folder of shaders, a folder",
            setOutput)
      ->required();
  addRunOptions(render, request);

  CLI::App& compile = add(Command::Compile, "compile", "Translate shaders, and list their bindings",
                          "water.vert water.frag --to wgsl -o out");
  addOption(compile, "--to", "wgsl|glsl", "The language to write", [&](Text text) {
    if (text != "wgsl" && text != "glsl") throw inputError("choose wgsl or glsl, not '{}'", text);
    request.language = text == "glsl" ? Language::Glsl : Language::Wgsl;
  })->required();
  addOption(compile, "-o,--output", "DIR", "Where the sources and NAME.layout.json go", setOutput)
      ->required();
  addSourceOptions(compile, request);

  CLI::App& devices =
      add(Command::Devices, "devices", "List the devices, best first", "--calibrate");
  devices.add_flag("--calibrate", request.calibrate, "Measure FLOP/s and bytes/s of the first");
  addDeviceOptions(devices, request);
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
