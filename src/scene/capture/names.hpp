#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

namespace matiz::scene::capture {

/// Applications give many things one label. The second to ask for a name gets a number after it.
class UniqueNames {
 public:
  explicit UniqueNames(std::string_view separator) : separator_(separator) {}

  std::string take(const std::string& wanted) {
    std::string name = wanted;
    while (!taken_.insert(name).second)
      name = wanted + separator_ + std::to_string(++repeats_[wanted] + 1);
    return name;
  }

 private:
  std::string separator_;
  std::set<std::string> taken_;
  std::map<std::string, size_t> repeats_;
};

}  // namespace matiz::scene::capture
