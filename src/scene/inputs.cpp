#include "scene/inputs.hpp"

#include <algorithm>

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
    : uniforms_(module),
      overrides_(module),
      targetSize_(targetSize),
      time_(options.time.value_or(kAssumedTime)) {
  setUniforms(options, besideFile);
  BoundTextures textures = bindTextures(frame, module, options.textures, targetSize, existing);
  bindings_.assign(existing.begin(), existing.end());
  bindings_.insert(bindings_.end(), textures.bindings.begin(), textures.bindings.end());
  channels_ = channelsOf(*module, bindings_);
  guessedTextures_ = std::move(textures.guessed);
  BoundBuffers storage = bindBuffers(frame, *module, options.buffers, targetSize, existing);
  bindings_.insert(bindings_.end(), storage.bindings.begin(), storage.bindings.end());
  guessedBuffers_ = std::move(storage.guessed);
  elements_ = storage.elements;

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
  for (const GuessedBuffer& buffer : guessedBuffers_) assumed_.push_back(buffer.assumption());
  std::ranges::move(overrides_.assumptions(), std::back_inserter(assumed_));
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
    if (overrides_.declares(setting.name) || uniforms_.declares(setting.name)) return false;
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
      if (overrides_.declares(setting.name)) {
        overrides_.set(setting);
      } else {
        uniforms_.setFromFile(setting, options.time.has_value());
      }
    }
  } catch (const Error& error) {
    throw inputError("{}: {}", file, error.message());
  }
  for (const UniformSetting& setting : options.uniforms) {
    if (overrides_.declares(setting.name)) {
      overrides_.set(setting);
    } else {
      uniforms_.set(setting);
    }
  }
}

Surroundings Inputs::surroundingsIn(const frame::Frame& frame) const {
  Surroundings surroundings{.targetSize = targetSize_, .time = time_, .elements = elements_};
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

std::function<void(frame::Frame&)> Inputs::remaker(ValueGuess guess) const {
  return [inputs = *this, guess](frame::Frame& frame) {
    for (const GuessedTexture& texture : inputs.guessedTextures_)
      frame.textures[texture.id] = texture.make();
    for (const GuessedBuffer& buffer : inputs.guessedBuffers_)
      frame.buffers[buffer.id] = buffer.make();
    inputs.fillBuffers(frame, guess);
    inputs.overrides_.applyTo(frame, guess);
  };
}

Reguess Inputs::withOtherContents() const {
  Reguess guess{OtherGuess::Kind::Contents, guessedBuffers_.empty()
                                                ? "smooth textures in place of noise"
                                                : "smooth contents in place of noise"};
  Inputs other = *this;
  std::erase_if(other.guessedTextures_,
                [](const GuessedTexture& texture) { return texture.isBlank; });
  for (GuessedTexture& texture : other.guessedTextures_) {
    guess.inputs.push_back(texture.assumption());
    texture.pattern.kind = Pattern::Kind::Smooth;
  }
  for (GuessedBuffer& buffer : other.guessedBuffers_) {
    guess.inputs.push_back(buffer.assumption());
    buffer.contents = Pattern::Kind::Smooth;
  }
  guess.apply = other.remaker(ValueGuess::First);
  return guess;
}

Reguess Inputs::withOtherSizes() const {
  Reguess guess{OtherGuess::Kind::Sizes, "larger textures"};
  Inputs other = *this;
  std::erase_if(other.guessedTextures_,
                [](const GuessedTexture& texture) { return !texture.largerSize; });
  std::erase_if(other.guessedBuffers_,
                [](const GuessedBuffer& buffer) { return !buffer.otherElements(); });
  for (GuessedTexture& texture : other.guessedTextures_) {
    guess.inputs.push_back(texture.assumption());
    texture.pattern.size = *texture.largerSize;
  }
  for (GuessedBuffer& buffer : other.guessedBuffers_) {
    guess.description = "other sizes for the guessed inputs";
    guess.inputs.push_back(buffer.assumption());
    buffer.elements = *buffer.otherElements();
  }
  if (!other.guessedBuffers_.empty()) {
    other.elements_ =
        std::ranges::min(other.guessedBuffers_, {}, &GuessedBuffer::elements).elements;
  }
  guess.apply = other.remaker(ValueGuess::First);
  return guess;
}

Reguess Inputs::withOtherValues(const frame::Frame& frame) const {
  Reguess guess{OtherGuess::Kind::Values, "other values for the guessed uniforms",
                uniforms_.openAssumptions(surroundingsIn(frame))};
  std::ranges::move(overrides_.assumptions(), std::back_inserter(guess.inputs));
  Inputs other = *this;
  other.guessedTextures_.clear();
  other.guessedBuffers_.clear();
  guess.apply = other.remaker(ValueGuess::Second);
  return guess;
}

std::vector<Reguess> Inputs::reguesses(const frame::Frame& frame) const {
  std::vector<Reguess> all{withOtherContents(), withOtherSizes(), withOtherValues(frame)};
  std::erase_if(all, [](const Reguess& guess) { return guess.inputs.empty(); });
  return all;
}

std::vector<OtherGuess> Inputs::otherGuesses(const frame::Frame& frame) const {
  std::vector<OtherGuess> guesses;
  for (const Reguess& guess : reguesses(frame)) {
    guesses.push_back({guess.kind, guess.description, guess.inputs, [frame, apply = guess.apply] {
                         frame::Frame other = frame;
                         apply(other);
                         return other;
                       }});
  }
  return guesses;
}

}  // namespace matiz::scene
