#pragma once

// Files by name. Every failure is an input Error that names the file.

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "base/source.hpp"

namespace matiz {

/// The path that stands for standard input.
constexpr std::string_view kStandardInput = "-";

/// The bytes of a file as they are. More than `limit` of them is an error.
std::string readBytes(const std::string& path, size_t limit);

/// A text file or standard input, converted to UTF-8 from however it was saved.
SourceFile readText(const std::string& path);

struct OutputFile {
  std::string path;
  std::string bytes;
};

/// Writes each file under another name, and renames them once all are whole, so that a failure
/// keeps the earlier files. Makes missing folders. A device or a pipe is written in place.
void writeFiles(std::span<const OutputFile> files);

}  // namespace matiz
