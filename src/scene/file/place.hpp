#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "base/error.hpp"
#include "base/source.hpp"

namespace matiz::scene::file {

/// Where something is written in a scene file. What an option set has no file.
struct Place {
  std::shared_ptr<const SourceFile> file;
  uint32_t line = 1;
  uint32_t column = 1;

  std::optional<Location> location() const;

  template <class... Args>
  Error error(fmt::format_string<Args...> format, Args&&... args) const {
    return {Error::Kind::Input, fmt::format(format, std::forward<Args>(args)...), location()};
  }

  /// Runs `action`, and gives this place to an input Error that has none.
  template <class Action>
  decltype(auto) blame(Action action) const {
    try {
      return action();
    } catch (const Error& error) {
      if (error.kind() != Error::Kind::Input || error.location()) throw;
      throw Error(error.kind(), error.message(), location(), error.notes());
    }
  }
};

struct Name {
  std::string text;
  Place place;
};

}  // namespace matiz::scene::file
