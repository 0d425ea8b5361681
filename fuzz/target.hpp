#pragma once

// Each fuzzer defines `consume`. An input Error is a right answer; any other failure is a finding.

#include <cstddef>
#include <cstdint>
#include <fstream>
#include <string>

#include "matiz/error.hpp"

namespace matiz::fuzz {

void consume(const std::string& bytes);

/// For the readers that take a path. The file goes in the working folder.
inline std::string asFile(const std::string& name, const std::string& bytes) {
  std::ofstream(name, std::ios::binary) << bytes;
  return name;
}

}  // namespace matiz::fuzz

// NOLINTNEXTLINE(misc-definitions-in-headers): each fuzzer is one source file.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    matiz::fuzz::consume({reinterpret_cast<const char*>(data), size});
  } catch (const matiz::Error& error) {
    if (error.kind() != matiz::Error::Kind::Input) throw;
  }
  return 0;
}
