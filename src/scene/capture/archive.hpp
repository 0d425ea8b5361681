#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "frame/resources.hpp"

struct zip;

namespace matiz::scene::capture {

/// The members of a ZIP archive that nobody vouches for. They are only ever read into memory, and
/// no further than the size that the caller expects.
class Archive {
 public:
  /// Refuses an archive that holds too much, or a member whose name would lead outside it.
  explicit Archive(std::string bytes);
  Archive(const Archive&) = delete;
  Archive& operator=(const Archive&) = delete;
  ~Archive();

  std::string text(std::string_view name, size_t mostBytes) const;
  /// The member must have exactly that size. All who ask for it share one copy.
  frame::SharedBytes bytes(std::string_view name, uint64_t size) const;

 private:
  struct Member {
    uint64_t index = 0;
    uint64_t size = 0;
    mutable std::weak_ptr<const frame::Bytes> inflated;
  };

  const Member& find(std::string_view name) const;
  void inflate(std::string_view name, void* to) const;

  std::string bytes_;
  std::unique_ptr<zip, void (*)(zip*)> zip_;
  std::map<std::string, Member, std::less<>> members_;
};

}  // namespace matiz::scene::capture
