#pragma once

// The files of web/, which cmake/MatizEmbed.cmake compiles into the program.

#include <span>
#include <string>
#include <string_view>

namespace matiz {

struct EmbeddedFile {
  std::string_view name;  ///< relative to the embedded folder, such as "gpu/timer.js"
  std::string_view text;
};

/// The text of the file `name`, which must be among `files`.
std::string_view embeddedText(std::span<const EmbeddedFile> files, std::string_view name);

/// Joins the JavaScript module `entry` and those that it imports into one classic script: an
/// expression whose value holds what `entry` exports. Each module keeps its own scope.
///
/// The modules use these forms alone, at the start of a line, and import in no circle:
///   import { a, b } from './relative.js';
///   export [async] function|class|const NAME
std::string bundleModules(std::span<const EmbeddedFile> files, std::string_view entry);

}  // namespace matiz
