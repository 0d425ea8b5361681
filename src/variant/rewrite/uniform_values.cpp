#include "variant/rewrite/uniform_values.hpp"

#include <algorithm>
#include <cstring>

#include "base/error.hpp"
#include "base/half.hpp"
#include "base/suggest.hpp"
#include "frame/usage.hpp"
#include "variant/shader_uses.hpp"

namespace matiz::variant::rewrite {
namespace {

/// The buffers as the host's writes so far have left them. Null where the device has written.
class HostBuffers {
 public:
  explicit HostBuffers(const frame::Frame& frame) : frame_(frame) {}

  std::optional<frame::Bytes>& operator[](frame::BufferId id) {
    const frame::Buffer& buffer = frame_.buffers[id];
    const auto [known, isNew] = bytes_.try_emplace(id);
    if (isNew) known->second = buffer.contents ? *buffer.contents : frame::Bytes(buffer.size);
    return known->second;
  }

  void run(const frame::Step& step) {
    if (const auto* write = std::get_if<frame::BufferWrite>(&step)) {
      std::optional<frame::Bytes>& bytes = (*this)[write->buffer];
      if (bytes) std::ranges::copy(*write->bytes, std::span(*bytes).subspan(write->offset).begin());
      return;
    }
    for (const auto& use : frame::usageOf(frame_, step).buffers) {
      if (use.writes) bytes_[use.id].reset();
    }
  }

 private:
  const frame::Frame& frame_;
  std::map<frame::BufferId, std::optional<frame::Bytes>> bytes_;
};

template <class Scalar>
Scalar scalarAt(const std::byte* bytes) {
  Scalar value{};
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

std::vector<double> scalarsOf(const UniformField& uniform, const frame::Bytes& buffer) {
  using enum ir::ScalarKind;
  std::vector<double> scalars;
  for (const uint64_t offset : uniform.scalarOffsets()) {
    const std::byte* at = &buffer[offset];
    switch (uniform.type->scalar) {
      case Float: scalars.push_back(scalarAt<float>(at)); break;
      case Half: scalars.push_back(fromHalf(scalarAt<uint16_t>(at))); break;
      case Int: scalars.push_back(scalarAt<int32_t>(at)); break;
      default: scalars.push_back(scalarAt<uint32_t>(at));
    }
  }
  return scalars;
}

}  // namespace

bool isAmong(const std::string& path, std::span<const std::string> names) {
  return std::ranges::any_of(names, [&](const std::string& name) {
    return path == name || path.starts_with(name + '.') || path.ends_with('.' + name);
  });
}

std::map<std::string, std::set<std::vector<double>>> uniformValues(
    const frame::Frame& frame, std::span<const std::string> names) {
  std::map<std::string, std::set<std::vector<double>>> values;
  if (names.empty()) return values;
  std::set<std::string> paths;
  HostBuffers buffers(frame);
  for (const frame::Step& step : frame.steps) {
    for (const ShaderUse& use : shaderUses(frame, step)) {
      for (const UniformField& uniform : uniformFields(use)) {
        const std::string& path = uniform.field.path;
        paths.insert(path);
        if (!isAmong(path, names)) continue;
        const std::optional<frame::Bytes>& bytes = buffers[uniform.range.buffer];
        values[path].insert(bytes ? scalarsOf(uniform, *bytes) : std::vector<double>());
      }
    }
    buffers.run(step);
  }
  for (const std::string& name : names) {
    const auto isMeant = [&](const std::string& path) { return isAmong(path, {&name, 1}); };
    if (std::ranges::any_of(paths, isMeant)) continue;
    const std::vector<std::string_view> known(paths.begin(), paths.end());
    throw inputError("--fixed: no shader reads a uniform '{}'{}", name, didYouMean(name, known));
  }
  return values;
}

}  // namespace matiz::variant::rewrite
