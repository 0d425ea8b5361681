#pragma once

// What a shader's name and text say of its language and stage.

#include <optional>
#include <string>

#include "base/source.hpp"
#include "ir/module.hpp"

namespace matiz::compiler {

struct FileName {
  std::string stem;
  std::optional<ir::Stage> stage;
  std::string base;            ///< Of a stage: its path less the extension.
  std::string otherExtension;  ///< The other stage's, in lower case.
};

FileName parseFileName(const std::string& path);

/// In lower case, with its dot.
std::string extensionOf(const std::string& path);

bool isWgsl(const SourceFile& file);

/// An input Error unless both are WGSL or both GLSL.
void requireOneLanguage(const SourceFile& a, const SourceFile& b);

}  // namespace matiz::compiler
