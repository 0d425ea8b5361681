#include "frame/checker.hpp"
#include "frame/passes.hpp"

namespace matiz::frame {
namespace {

using ir::Dimension;

bool canView(const Texture& texture, const TextureView& view, Dimension as) {
  const auto isFlat = [](Dimension d) { return d != Dimension::D1 && d != Dimension::D3; };
  if (!isFlat(as) || !isFlat(texture.dimension)) {
    return as == texture.dimension && view.firstLayer == 0;
  }
  const uint32_t layers = view.layers.value_or(texture.layers() - view.firstLayer);
  const bool isSquare = texture.size.width == texture.size.height;
  switch (as) {
    case Dimension::D2: return layers == 1;
    case Dimension::Cube: return isSquare && layers == 6;
    case Dimension::CubeArray: return isSquare && layers % 6 == 0;
    default: return true;
  }
}

std::string_view nameOf(Dimension dimension) {
  constexpr std::string_view kNames[] = {"1D", "2D", "2D array", "3D", "cube", "cube array"};
  return kNames[static_cast<size_t>(dimension)];
}

void checkTexture(const Checker& check, const Slot& slot, const TextureView& view) {
  const Texture& texture = check.texture(view);
  const ir::TextureType& wanted = slot.type->texture;
  const ir::FormatInfo& format = ir::info(texture.format);
  check.require(canView(texture, view, wanted.dimension),
                "'{}' is a {} texture, but is given '{}', which is {} and {}x{}x{}", slot.name,
                nameOf(wanted.dimension), texture.name, nameOf(texture.dimension),
                texture.size.width, texture.size.height, texture.size.depth);
  check.require(wanted.multisampled == (texture.samples > 1),
                "'{}' is {}multisampled, but is given '{}', whose sample count is {}", slot.name,
                wanted.multisampled ? "" : "not ", texture.name, texture.samples);
  if (wanted.storageFormat) {
    check.require(wanted.storageFormat == texture.format,
                  "'{}' is a storage texture of {}, but is given '{}', which is {}", slot.name,
                  ir::info(*wanted.storageFormat).name, texture.name, format.name);
    check.require(view.levels.value_or(texture.levels - view.firstLevel) == 1,
                  "'{}' is a storage texture, so give it one mip level of '{}'", slot.name,
                  texture.name);
    return;
  }
  const bool matches =
      wanted.depth ? isDepth(texture.format) : wanted.sampled == scalarKindOf(format.encoding);
  check.require(matches, "'{}' reads {} texels, but is given '{}', which is {}", slot.name,
                wanted.depth ? "depth" : ir::Types().name(ir::scalarType(wanted.sampled)),
                texture.name, format.name);
}

void checkBuffer(const Checker& check, const Slot& slot, const BufferRange& range) {
  const Buffer& buffer = check.buffer(range);
  const uint64_t size = sizeOf(check.frame, range);
  check.require(size >= slot.leastBytes, "'{}' needs {} bytes, but is given {} of buffer '{}'",
                slot.name, slot.leastBytes, size, buffer.name);
}

template <class Resource>
const Resource& resourceOf(const Checker& check, const Slot& slot, const Binding& binding,
                           std::string_view kind) {
  const auto* resource = std::get_if<Resource>(&binding.resource);
  check.require(resource != nullptr, "'{}' (group {}, binding {}) must be given a {}", slot.name,
                slot.point.group, slot.point.binding, kind);
  return *resource;
}

}  // namespace

void checkBindings(const Checker& check, const std::vector<Slot>& slots,
                   const std::vector<Binding>& bindings) {
  for (const Slot& slot : slots) {
    const Binding* binding = findBinding(bindings, slot.point);
    check.require(binding != nullptr, "nothing is bound to '{}' (group {}, binding {})", slot.name,
                  slot.point.group, slot.point.binding);
    if (slot.type->kind == ir::TypeKind::Texture) {
      checkTexture(check, slot, resourceOf<TextureView>(check, slot, *binding, "texture"));
    } else if (slot.type->kind == ir::TypeKind::Sampler) {
      const auto id = resourceOf<SamplerId>(check, slot, *binding, "sampler");
      check.require(check.sampler(id).compare.has_value() == slot.type->comparison,
                    "'{}' needs a sampler that {} depths", slot.name,
                    slot.type->comparison ? "compares" : "does not compare");
    } else {
      checkBuffer(check, slot, resourceOf<BufferRange>(check, slot, *binding, "buffer"));
    }
  }
}

}  // namespace matiz::frame
