#include "scene/capture/archive.hpp"

#include <algorithm>

#include <zip.h>

#include "base/error.hpp"
#include "base/words.hpp"
#include "scene/limits.hpp"

namespace matiz::scene::capture {
namespace {

/// No deflated stream expands by more, so a greater size is refused before memory is set aside.
constexpr uint64_t kGreatestExpansion = 1032;

zip* openZip(const std::string& bytes) {
  zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
  zip* opened = bytes.empty() ? nullptr : zip_open_from_source(source, ZIP_RDONLY, nullptr);
  if (opened != nullptr) return opened;
  zip_source_free(source);
  if (bytes.starts_with("PK"))
    throw inputError("it is cut short or damaged; capture the frame again");
  throw inputError("it is not a capture; 'matiz capture' makes one");
}

bool staysInside(std::string_view name) {
  return !name.starts_with('/') && name.find_first_of("\\:") == name.npos &&
         std::ranges::count(split(name, '/'), "..") == 0;
}

}  // namespace

Archive::Archive(std::string bytes) : bytes_(std::move(bytes)), zip_(openZip(bytes_), zip_discard) {
  const auto count = static_cast<uint64_t>(zip_get_num_entries(zip_.get(), 0));
  limits::checkCount(count, limits::kCaptureMembers, "members");
  uint64_t inflatedBytes = 0;
  for (uint64_t index = 0; index < count; ++index) {
    zip_stat_t stat;
    if (zip_stat_index(zip_.get(), index, 0, &stat) != 0) throw inputError("it is damaged");
    if (!staysInside(stat.name)) {
      throw inputError("it has a member whose path, {:?}, leads outside it", stat.name);
    }
    if (stat.comp_size > bytes_.size() || stat.size / kGreatestExpansion > stat.comp_size) {
      throw inputError("its member {:?} cannot have the {} bytes that it claims", stat.name,
                       stat.size);
    }
    if (!members_.emplace(stat.name, Member{index, stat.size}).second) {
      throw inputError("it has two members called {:?}", stat.name);
    }
    inflatedBytes += stat.size;
  }
  limits::checkBytes(inflatedBytes, limits::kCaptureBytes, "inflated, it");
}

Archive::~Archive() = default;

std::string Archive::text(std::string_view name, size_t mostBytes) const {
  const uint64_t size = find(name).size;
  if (size > mostBytes) {
    throw inputError("its member {:?} has {} bytes, and {} is the most", name, size, mostBytes);
  }
  std::string text(size, '\0');
  inflate(name, text.data());
  return text;
}

frame::SharedBytes Archive::bytes(std::string_view name, uint64_t size) const {
  const Member& member = find(name);
  if (member.size != size) {
    throw inputError("its member {:?} has {} bytes, where {} are needed", name, member.size, size);
  }
  if (frame::SharedBytes earlier = member.inflated.lock()) return earlier;
  frame::Bytes bytes(size);
  inflate(name, bytes.data());
  frame::SharedBytes shared = frame::share(std::move(bytes));
  member.inflated = shared;
  return shared;
}

const Archive::Member& Archive::find(std::string_view name) const {
  const auto found = members_.find(name);
  if (found == members_.end()) throw inputError("it has no member called {:?}", name);
  return found->second;
}

void Archive::inflate(std::string_view name, void* to) const {
  const auto& [index, size, inflated] = find(name);
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
      zip_fopen_index(zip_.get(), index, 0), zip_fclose);
  // The checksum is compared once a read meets the end.
  char beyond = 0;
  if (!file || zip_fread(file.get(), to, size) != static_cast<int64_t>(size) ||
      zip_fread(file.get(), &beyond, 1) != 0) {
    throw inputError("its member {:?} is damaged", name);
  }
}

}  // namespace matiz::scene::capture
