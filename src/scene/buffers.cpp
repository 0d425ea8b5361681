#include "scene/buffers.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/round_up.hpp"
#include "base/suggest.hpp"
#include "frame/slots.hpp"
#include "scene/budget.hpp"
#include "scene/pattern.hpp"
#include "scene/reads.hpp"
#include "scene/scalars.hpp"

namespace matiz::scene {
namespace {

/// What every WebGPU device lets one binding hold.
constexpr uint64_t kMostGuessedBytes = uint64_t{128} << 20;
/// Integers may be indices, counts or modes, and small ones are safe as any.
constexpr std::array<double, 2> kIntegerRange{0, 7};
constexpr std::array<double, 2> kFloatRange{0, 1};
/// Elements in which smooth contents rise and fall once.
constexpr uint32_t kSmoothPeriod = 4096;

uint64_t bytesFor(const BufferShape& shape, uint32_t elements) {
  return roundUp(shape.head + (uint64_t{shape.stride} * elements), 4);
}

/// Unless a range is given, matrices are the identity and atomics 0.
class BufferFiller {
 public:
  BufferFiller(const BufferShape& shape, Pattern::Kind kind,
               std::optional<std::array<double, 2>> range)
      : shape_(shape), kind_(kind), range_(range), random_(seedOf(shape.name)) {}

  frame::Buffer make(uint32_t elements) {
    frame::Bytes bytes(bytesFor(shape_, elements));
    for (const auto& [field, type] : shape_.parts) {
      if (type.kind == ir::TypeKind::Atomic && !range_) continue;
      checkRange(type);
      for (uint32_t i = 0; i < (field.offset < shape_.head ? 1 : elements); ++i) {
        std::byte* start = &bytes[field.offset + (size_t{i} * shape_.stride)];
        for (uint32_t k = 0; k < std::max(field.arrayLength, 1U); ++k) {
          write(field, type, i + k, start + (size_t{k} * field.arrayStride));
        }
      }
    }
    return {shape_.name, bytes.size(), frame::share(std::move(bytes))};
  }

 private:
  void checkRange(const ir::Type& type) const {
    for (const double end : range_.value_or(kFloatRange)) {
      if (!holds(type.scalar, end))
        throw inputError("the numbers of '{}' cannot be {}", shape_.name, end);
    }
  }

  void write(const ir::Field& field, const ir::Type& type, uint32_t position, std::byte* start) {
    const bool isMatrix = type.kind == ir::TypeKind::Matrix;
    for (uint32_t column = 0; column < (isMatrix ? type.count : 1); ++column) {
      std::byte* to = start + (size_t{column} * field.matrixStride);
      for (uint32_t row = 0; row < std::max(type.width, 1U); ++row) {
        const double identity = row == column ? 1 : 0;
        to = writeScalar(type.scalar, isMatrix && !range_ ? identity : next(type.scalar, position),
                         to);
      }
    }
  }

  double next(ir::ScalarKind kind, uint32_t position) {
    const double along = (position % kSmoothPeriod + 0.5) / kSmoothPeriod;
    const double fraction =
        kind_ == Pattern::Kind::Noise ? random_.fraction() : std::abs((2 * along) - 1);
    const bool isFloat = ir::isFloat(kind);
    const auto [least, greatest] = range_.value_or(isFloat ? kFloatRange : kIntegerRange);
    return least + (isFloat ? fraction * (greatest - least)
                            : std::floor(fraction * (greatest - least + 1)));
  }

  const BufferShape& shape_;
  Pattern::Kind kind_;
  std::optional<std::array<double, 2>> range_;
  Random random_;
};

uint32_t mostGuessedElements(const BufferShape& shape) {
  return std::max(shape.elementsIn(std::max<uint64_t>(kMostGuessedBytes, shape.head)), 1U);
}

/// A GLSL block with no instance name goes by the block's.
std::string bufferName(const ir::Module& module, ir::GlobalId id) {
  return module.nameOf(id).empty() ? module[module[id].type].name : module.nameOf(id);
}

void checkBufferNames(const ir::Module& module, std::span<const BufferSetting> settings) {
  std::vector<std::string> names;
  for (const ir::GlobalId id : module.globals.ids()) {
    if (module[id].space == ir::AddressSpace::Storage) names.push_back(bufferName(module, id));
  }
  for (const BufferSetting& setting : settings) {
    if (std::ranges::count(names, setting.name) != 0) continue;
    throw inputError(
        "the shader declares no storage buffer '{}'{}", setting.name,
        didYouMean(setting.name, std::vector<std::string_view>(names.begin(), names.end())));
  }
}

}  // namespace

BufferShape BufferShape::of(const ir::Module& module, ir::GlobalId global) {
  const ir::Types& types = module.types;
  const ir::Packing packing = module[global].packing;
  const ir::TypeId whole = module[global].type;
  BufferShape shape{.name = bufferName(module, global)};
  const std::vector<ir::Member>& members = types[whole].members;
  const ir::TypeId last = members.empty() ? whole : members.back().type;
  const bool isOpen = types[last].kind == ir::TypeKind::Array && types[last].count == 0;
  if (isOpen || types[whole].kind == ir::TypeKind::Array) {
    shape.stride = ir::strideOf(types, last, packing);
    if (last != whole) shape.head = ir::memberOffsets(types, whole, packing).back();
    if (!isOpen) shape.fixedElements = types[whole].count;
  } else {
    shape.stride = ir::layoutOf(types, whole, packing).size;
    shape.fixedElements = 1;
  }
  // Of an array, only the first element is looked at.
  const auto fieldsOf =
      types[whole].kind == ir::TypeKind::Array ? ir::listedFieldsOf : ir::fieldsOf;
  for (ir::Field& field : fieldsOf(module, global)) {
    if (field.offset >= shape.head + shape.stride) break;
    // Such a field is the array of elements itself.
    if (field.arrayStride == shape.stride && field.offset == shape.head) field.arrayLength = 0;
    shape.parts.push_back({field, types[field.type]});
  }
  return shape;
}

std::optional<uint32_t> GuessedBuffer::otherElements() const {
  if (shape.fixedElements) return {};
  const auto longer =
      static_cast<uint32_t>(std::min<uint64_t>(uint64_t{elements} * 4, mostGuessedElements(shape)));
  return longer > elements ? longer : (elements + 3) / 4;
}

frame::Buffer GuessedBuffer::make() const {
  return BufferFiller(shape, contents, {}).make(elements);
}

Assumption GuessedBuffer::assumption() const {
  return {shape.name,
          fmt::format("{} element{} of small random numbers", elements, elements == 1 ? "" : "s"),
          fmt::format("--buffer {}=FILE", shape.name)};
}

frame::Buffer givenBuffer(const BufferShape& shape, const BufferSetting& setting) {
  const uint32_t least = shape.fixedElements.value_or(1);
  if (setting.kind == BufferSetting::Kind::File) {
    const std::string text = readBytes(setting.file, limits::kResourceBytes);
    if (text.size() < shape.head + (uint64_t{shape.stride} * least)) {
      throw inputError("'{}' has {} bytes, and '{}' needs at least {}", setting.file, text.size(),
                       shape.name, bytesFor(shape, least));
    }
    const std::span<const std::byte> given = std::as_bytes(std::span(text));
    frame::Bytes bytes(roundUp(given.size(), 4));
    std::ranges::copy(given, bytes.begin());
    return {shape.name, bytes.size(), frame::share(std::move(bytes))};
  }
  if (setting.elements < least) {
    throw inputError("'{}' has {} elements, not {}", shape.name, least, setting.elements);
  }
  if (setting.kind == BufferSetting::Kind::Zeros)
    return {shape.name, bytesFor(shape, setting.elements)};
  return BufferFiller(shape, Pattern::Kind::Noise, setting.range).make(setting.elements);
}

uint64_t givenBytes(const BufferShape& shape, const BufferSetting& setting) {
  if (setting.kind != BufferSetting::Kind::File) return bytesFor(shape, setting.elements);
  std::error_code error;
  const uintmax_t bytes = std::filesystem::file_size(setting.file, error);
  return error ? 0 : bytes;
}

BoundBuffers bindBuffers(frame::Frame& frame, const ir::Module& module,
                         std::span<const BufferSetting> settings, frame::Extent targetSize,
                         std::span<const frame::Binding> existing) {
  checkBufferNames(module, settings);
  std::set<ir::BindingPoint> taken;
  for (const frame::Binding& binding : existing) taken.insert(binding.point);
  Budget budget = Budget::of(frame);
  std::vector<std::pair<ir::GlobalId, const BufferSetting*>> given;
  std::vector<ir::GlobalId> open;
  for (const ir::GlobalId id : globalsInUse(module)) {
    if (module[id].space != ir::AddressSpace::Storage) continue;
    const auto setting =
        std::find_if(settings.rbegin(), settings.rend(),
                     [&](const BufferSetting& s) { return s.name == bufferName(module, id); });
    if (setting == settings.rend()) {
      open.push_back(id);
    } else if (taken.insert(module[id].binding).second) {
      budget.add(setting->name, givenBytes(BufferShape::of(module, id), *setting));
      given.emplace_back(id, &*setting);
    }
  }

  BoundBuffers bound;
  for (const auto& [id, setting] : given) {
    const BufferShape shape = BufferShape::of(module, id);
    const frame::BufferId buffer = frame.buffers.add(givenBuffer(shape, *setting));
    if (bound.elements == 0 && !shape.fixedElements)
      bound.elements = shape.elementsIn(frame.buffers[buffer].size);
    bound.bindings.push_back({module[id].binding, frame::BufferRange{buffer}});
  }

  if (bound.elements == 0) bound.elements = targetSize.width * targetSize.height;
  for (const ir::GlobalId id : open) {
    if (!taken.insert(module[id].binding).second) continue;
    GuessedBuffer guess{.shape = BufferShape::of(module, id), .id = frame.buffers.emplace()};
    guess.elements = guess.shape.fixedElements.value_or(
        std::min(bound.elements, mostGuessedElements(guess.shape)));
    budget.add(guess.shape.name, bytesFor(guess.shape, guess.elements));
    bound.bindings.push_back({module[id].binding, frame::BufferRange{guess.id}});
    bound.guessed.push_back(std::move(guess));
  }
  for (const GuessedBuffer& guess : bound.guessed) frame.buffers[guess.id] = guess.make();
  return bound;
}

}  // namespace matiz::scene
