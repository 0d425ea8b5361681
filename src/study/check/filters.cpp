// Linear filtering of a format that does not promise it.

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "device/portable.hpp"
#include "frame/usage.hpp"
#include "study/check/reads.hpp"
#include "study/check/rules.hpp"

namespace matiz::study::check {

void checkFilters(Inspection& inspection, Pass& pass) {
  std::set<frame::TextureId> reported;
  for (const Read& read : readsIn(pass)) {
    if (!read.texture || !read.sampler || !device::filters(inspection.frame.samplers[read.sampler]))
      continue;
    const frame::Texture& texture = inspection.frame.textures[read.texture];
    const ir::FormatInfo& format = ir::info(texture.format);
    const bool isFloat32 =
        format.encoding == ir::Encoding::Float && format.bytes == 4 * format.channels;
    const bool isNever = format.encoding == ir::Encoding::Uint ||
                         format.encoding == ir::Encoding::Sint ||
                         format.encoding == ir::Encoding::Depth;
    if ((!isFloat32 && !isNever) || !reported.insert(read.texture).second) continue;
    // There, the site chooses the format of a buffer.
    const bool isOnShadertoy =
        std::ranges::any_of(inspection.scene.origins, &scene::Origin::isMainImage) &&
        frame::writtenResources(inspection.frame).textures.size() > 1;
    double moved = 0;
    for (const sim::ResourceTraffic& traffic : pass.count.counts.traffic) {
      if (traffic.texture == read.texture && traffic.role == sim::ResourceTraffic::Role::Read)
        moved += traffic.moved;
    }
    inspection.add(
        kUnfilterableFormat, pass,
        {.severity = isNever         ? Severity::Error
                     : isOnShadertoy ? Severity::Note
                                     : Severity::Warning,
         .site = {*read.stage, read.id},
         .message = fmt::format(
             "'{}' is {}, and its sampler is linear. {}", texture.name, format.name,
             isNever ? "No device filters that: WebGPU refuses the draw, and WebGL reads black."
                     : "That needs WebGPU's 'float32-filterable' or WebGL's "
                       "OES_texture_float_linear, which many phones lack."),
         .fix = isNever ? "Give it a nearest sampler."
                        : "Give it a nearest sampler, or a format of 16-bit floats, which is also "
                          "half the bytes.",
         .cost = pass.bytes(moved),
         .subject = texture.name});
  }
}

}  // namespace matiz::study::check
