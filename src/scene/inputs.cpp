#include "scene/inputs.hpp"

#include "base/error.hpp"
#include "frame/slots.hpp"
#include "scene/uniform_file.hpp"

namespace matiz::scene {
namespace {

/// Many shaders fade in, or start from a pose that is cheap to draw.
constexpr double kAssumedTime = 10;

/// A file that nobody named may be missing, or be some other program's.
std::vector<UniformSetting> readIfUniformFile(const std::string& path) {
  try {
    return readUniformFile(path);
  } catch (const Error&) {
    return {};
  }
}

std::array<frame::TextureId, 4> channelsOf(const ir::Module& module,
                                           std::span<const frame::Binding> bindings) {
  std::array<frame::TextureId, 4> channels;
  for (const ir::GlobalId id : module.globals.ids()) {
    const frame::Binding* binding = frame::findBinding(bindings, module[id].binding);
    if (binding == nullptr || module[module[id].type].kind != ir::TypeKind::Texture) continue;
    const auto* view = std::get_if<frame::TextureView>(&binding->resource);
    for (size_t i = 0; view != nullptr && i < channels.size(); ++i) {
      if (module.nameOf(id) == fmt::format("iChannel{}", i)) channels[i] = view->texture;
    }
  }
  return channels;
}

}  // namespace

Inputs::Inputs(frame::Frame& frame, const std::shared_ptr<const ir::Module>& module,
               const Options& options, frame::Extent targetSize, const std::string& besideFile,
               std::span<const frame::Binding> existing)
    : uniforms_(module), targetSize_(targetSize), time_(options.time.value_or(kAssumedTime)) {
  setUniforms(options, besideFile);
  BoundTextures textures = bindTextures(frame, *module, options.textures, targetSize, existing);
  bindings_.assign(existing.begin(), existing.end());
  bindings_.insert(bindings_.end(), textures.bindings.begin(), textures.bindings.end());
  channels_ = channelsOf(*module, bindings_);
  guessedTextures_ = std::move(textures.guessed);

  for (const ir::Global& global : module->globals) {
    if (global.space != ir::AddressSpace::Uniform || buffers_.contains(global.binding)) continue;
    const std::string name = global.looseOffset ? "uniforms" : (*module)[global.value].name;
    const frame::BufferId id = frame.buffers.add({name, ir::bufferSize(*module, global.binding)});
    buffers_[global.binding] = id;
    bindings_.push_back({global.binding, frame::BufferRange{id}});
  }
  fillBuffers(frame, ValueGuess::First);

  if (!options.time && uniforms_.needsTime()) {
    assumed_.push_back({"time", fmt::format("{} s", time_), "--time T"});
  }
  for (const GuessedTexture& texture : guessedTextures_) assumed_.push_back(texture.assumption());
  for (Assumption& assumption : uniforms_.assumptions(surroundingsIn(frame))) {
    assumed_.push_back(std::move(assumption));
  }
}

void Inputs::setUniforms(const Options& options, const std::string& besideFile) {
  const bool isNamed = !options.uniformsFile.empty();
  const std::string& file = isNamed ? options.uniformsFile : besideFile;
  std::vector<UniformSetting> settings = isNamed ? readUniformFile(file) : readIfUniformFile(file);
  std::string skipped;
  std::erase_if(settings, [&](const UniformSetting& setting) {
    if (uniforms_.declares(setting.name)) return false;
    skipped += (skipped.empty() ? "" : ", ") + setting.name;
    return true;
  });
  if (isNamed && !skipped.empty()) {
    assumed_.push_back(
        {skipped, "skipped, since the shader declares no such uniform", "--uniforms FILE"});
  } else if (!isNamed && !settings.empty()) {
    assumed_.push_back({"uniform values", "from " + file, "--uniforms FILE"});
  }
  try {
    for (const UniformSetting& setting : settings) {
      uniforms_.setFromFile(setting, options.time.has_value());
    }
  } catch (const Error& error) {
    throw inputError("{}: {}", file, error.message());
  }
  for (const UniformSetting& setting : options.uniforms) uniforms_.set(setting);
}

Surroundings Inputs::surroundingsIn(const frame::Frame& frame) const {
  Surroundings surroundings{targetSize_, time_};
  for (size_t i = 0; i < surroundings.channelSizes.size(); ++i) {
    surroundings.channelSizes[i] = channels_[i] ? frame.textures[channels_[i]].size : kChannelSize;
  }
  return surroundings;
}

void Inputs::fillBuffers(frame::Frame& frame, ValueGuess guess) const {
  for (auto& [binding, bytes] : uniforms_.buffers(surroundingsIn(frame), guess)) {
    frame.buffers[buffers_.at(binding)].contents = frame::share(std::move(bytes));
  }
}

void Inputs::setTime(frame::Frame& frame, double time) {
  time_ = time;
  fillBuffers(frame, ValueGuess::First);
}

std::vector<OtherGuess> Inputs::otherGuesses(const frame::Frame& frame) const {
  const auto frameWith = [&](const std::vector<GuessedTexture>& textures, ValueGuess values) {
    return [inputs = *this, frame, textures, values] {
      frame::Frame other = frame;
      for (const GuessedTexture& texture : textures) other.textures[texture.id] = texture.make();
      inputs.fillBuffers(other, values);
      return other;
    };
  };

  OtherGuess contents{OtherGuess::Kind::Contents, "smooth textures in place of noise"};
  OtherGuess sizes{OtherGuess::Kind::Sizes, "larger textures"};
  std::vector<GuessedTexture> smooth;
  std::vector<GuessedTexture> larger;
  for (const GuessedTexture& texture : guessedTextures_) {
    contents.inputs.push_back(texture.assumption());
    smooth.emplace_back(texture).pattern.kind = Pattern::Kind::Smooth;
    if (!texture.largerSize) continue;
    sizes.inputs.push_back(texture.assumption());
    larger.emplace_back(texture).pattern.size = *texture.largerSize;
  }
  contents.makeFrame = frameWith(smooth, ValueGuess::First);
  sizes.makeFrame = frameWith(larger, ValueGuess::First);

  std::vector<OtherGuess> guesses{contents, sizes};
  guesses.push_back({OtherGuess::Kind::Values, "other values for the guessed uniforms",
                     uniforms_.openAssumptions(), frameWith({}, ValueGuess::Second)});
  std::erase_if(guesses, [](const OtherGuess& guess) { return guess.inputs.empty(); });
  return guesses;
}

}  // namespace matiz::scene
