#pragma once

#include <map>

#include "matiz/reflection.hpp"
#include "wgsl/symbols.hpp"

namespace matiz::wgsl {

using DeclaredResources = std::map<ir::ValueId, Reflection::Resource>;

/// Each buffer as the user declared it, before passes change its type or its name. They leave
/// textures, samplers and loose uniforms as they are.
DeclaredResources declaredResources(const ir::Module& module);

/// Joins what was declared with the names that were written.
Reflection reflect(const ir::Module& module, const Symbols& symbols,
                   const DeclaredResources& declared);

}  // namespace matiz::wgsl
