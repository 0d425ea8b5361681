#pragma once

#include <span>
#include <string>
#include <string_view>

namespace matiz {

/// The end of a message about an unknown name: "; did you mean 'x'?" with the nearest of `known`,
/// or nothing where none is near.
std::string didYouMean(std::string_view name, std::span<const std::string_view> known);

}  // namespace matiz
