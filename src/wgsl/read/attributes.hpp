#pragma once

#include <optional>

#include "wgsl/read/context.hpp"

namespace matiz::wgsl::reading {

/// What attributes stand on.
enum AttributeSite : uint8_t {
  kOnMember = 1 << 0,
  kOnResource = 1 << 1,
  kOnOverride = 1 << 2,
  kOnFunction = 1 << 3,
  kOnStageValue = 1 << 4,  ///< An entry point's parameter or result.
  kOnOther = 1 << 5,
};

struct Attributes {
  std::optional<uint32_t> align;
  std::optional<uint32_t> size;
  std::optional<uint32_t> group;
  std::optional<uint32_t> binding;
  std::optional<uint32_t> id;
  std::optional<uint32_t> location;
  /// `position` is Position here, whichever way it goes.
  ir::StageIo io;
  bool interpolates = false;
  bool mustBeUsed = false;
  std::optional<ir::Stage> stage;
  const Attribute* workgroupSize = nullptr;
};

/// The name in a `@builtin` that WGSL has and Matiz lacks, or nothing.
std::string_view lackedBuiltin(List<Attribute> list);

Attributes readAttributes(Context& context, List<Attribute> list, AttributeSite site);

}  // namespace matiz::wgsl::reading
