#pragma once

#include <map>
#include <string>

#include <nlohmann/json.hpp>

namespace matiz::test {

/// A capture taken apart, so that a test can change it.
struct EditableCapture {
  explicit EditableCapture(const std::string& path);

  std::string bytes() const;

  nlohmann::json manifest;
  std::map<std::string, std::string> members;  ///< All but the manifest.
};

}  // namespace matiz::test
