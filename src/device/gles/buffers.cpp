#include "device/gles/buffers.hpp"

#include <algorithm>

#include "device/portable.hpp"

namespace matiz::device::gles {

void Buffers::apply(const frame::BufferWrite& write) {
  std::copy(write.bytes->begin(), write.bytes->end(), edit(write.buffer).data() + write.offset);
}

void Buffers::apply(const frame::BufferCopy& copy) {
  const uint64_t size = copy.from.size.value_or(now_[copy.from.buffer].size - copy.from.offset);
  read(copy.from, std::span(edit(copy.to)).subspan(copy.toOffset, size));
}

void Buffers::read(const frame::BufferRange& range, std::span<std::byte> into) const {
  const frame::Buffer& buffer = now_[range.buffer];
  std::fill(into.begin(), into.end(), std::byte{});
  if (!buffer.contents || range.offset >= buffer.size) return;
  std::copy_n(buffer.contents->data() + range.offset,
              std::min<uint64_t>(into.size(), buffer.size - range.offset), into.data());
}

GLuint Buffers::nameOf(frame::BufferId id) {
  if (!names_.contains(id)) {
    names_[id] = upload(now_[id]);
    drafts_.erase(id);
  }
  return names_[id];
}

GLuint Buffers::upload(const frame::Buffer& buffer) {
  const auto create = [&] {
    auto created = std::make_shared<Object>(glGenBuffers, glDeleteBuffers);
    glBindBuffer(GL_COPY_WRITE_BUFFER, created->name());
    glBufferData(GL_COPY_WRITE_BUFFER, buffer.size + kPadding, nullptr, GL_STATIC_DRAW);
    context_.check(fmt::format("create buffer '{}'", buffer.name));
    const frame::Bytes zeros(buffer.contents ? 0 : buffer.size);
    glBufferSubData(GL_COPY_WRITE_BUFFER, 0, buffer.size,
                    buffer.contents ? buffer.contents->data() : zeros.data());
    glBindBuffer(GL_COPY_WRITE_BUFFER, 0);
    return created;
  };
  return uploads_.get(keyOf(buffer), taken_, create)->name();
}

frame::Bytes& Buffers::edit(frame::BufferId id) {
  std::shared_ptr<frame::Bytes>& draft = drafts_[id];
  if (!draft) {
    draft = std::make_shared<frame::Bytes>(contentsOf(now_[id]));
    now_[id].contents = draft;
    names_.erase(id);
  }
  return *draft;
}

}  // namespace matiz::device::gles
