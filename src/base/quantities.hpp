#pragma once

// Numbers for people to read.

#include <cstdint>
#include <string>
#include <string_view>

namespace matiz {

/// Exact: "2,073,600".
std::string grouped(uint64_t count);
/// "1 quad", "1,024 quads".
std::string counted(uint64_t count, std::string_view noun);
/// Three digits: "2.07 M".
std::string rounded(double count);
/// Three digits: "8.29 MB".
std::string byteSize(double bytes);
/// "0%" only of nothing, and "100%" only of everything.
std::string percent(double part, double whole);

}  // namespace matiz
