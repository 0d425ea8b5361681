#include "base/file.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <random>
#include <system_error>
#include <vector>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/limits.hpp"

namespace matiz {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

Error failure(std::string_view action, std::string_view path,
              std::error_code cause = {errno, std::generic_category()}) {
  return inputError("cannot {} '{}': {}", action, path, cause.message());
}

/// `expected` is 0 where the size is not known beforehand.
std::string readAll(std::FILE* file, std::string_view name, size_t limit, uintmax_t expected = 0) {
  const auto check = [&](uintmax_t size) {
    if (size > limit) throw inputError("'{}' is larger than {} MiB", name, limit >> 20);
  };
  check(expected);
  std::string bytes;
  bytes.reserve(expected);
  std::array<char, 1 << 16> chunk{};
  while (std::feof(file) == 0) {
    bytes.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), file));
    if (std::ferror(file) != 0) throw failure("read", name);
    check(bytes.size());
  }
  return bytes;
}

void writeAll(const OutputFile& output, const fs::path& where, const char* mode) {
  File file(std::fopen(where.string().c_str(), mode));
  if (!file) throw failure("write", output.path);
  const size_t written = std::fwrite(output.bytes.data(), 1, output.bytes.size(), file.get());
  if (written != output.bytes.size() || std::fclose(file.release()) != 0) {
    throw failure("write", output.path);
  }
}

/// A file written beside its destination. It is removed unless it is committed.
class StagedFile {
 public:
  explicit StagedFile(const OutputFile& output) : output_(output) {
    std::error_code error;
    // Replacing a link would leave the file that it names stale.
    destination_ = fs::weakly_canonical(fs::absolute(output.path, error), error);
    if (!error) fs::create_directories(destination_.parent_path(), error);
    if (error) throw failure("write", output.path, error);
    temporary_ = destination_.parent_path() / fmt::format(".matiz-{:08x}", std::random_device()());
  }
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile() {
    std::error_code ignored;
    fs::remove(temporary_, ignored);
  }

  void write() const {
    writeAll(output_, temporary_, "wbx");
    std::error_code ignored;
    const fs::file_status earlier = fs::status(destination_, ignored);
    if (fs::exists(earlier)) fs::permissions(temporary_, earlier.permissions(), ignored);
  }

  void commit() const {
    std::error_code error;
    fs::rename(temporary_, destination_, error);
    if (error) throw failure("write", output_.path, error);
  }

 private:
  const OutputFile& output_;
  fs::path destination_;
  fs::path temporary_;
};

}  // namespace

std::string readBytes(const std::string& path, size_t limit) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) throw inputError("'{}' is a folder, not a file", path);
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file) throw failure("read", path);
  std::error_code unknown;
  const uintmax_t size = fs::file_size(path, unknown);
  return readAll(file.get(), path, limit, unknown ? 0 : size);
}

SourceFile readText(const std::string& path) {
  const bool isPiped = path == kStandardInput;
  std::string name = isPiped ? "<stdin>" : path;
  // A command may load its input several times, and a pipe gives it once.
  const auto piped = [&] {
    static const std::string kBytes = readAll(stdin, name, limits::kSourceBytes);
    return kBytes;
  };
  std::optional<std::string> text =
      decodeText(isPiped ? piped() : readBytes(path, limits::kSourceBytes));
  if (!text) throw inputError("'{}' is a binary file, not text", name);
  return {std::move(name), std::move(*text)};
}

void writeFiles(std::span<const OutputFile> files) {
  std::vector<std::unique_ptr<StagedFile>> staged;
  std::vector<const OutputFile*> special;
  for (const OutputFile& file : files) {
    std::error_code ignored;
    const fs::file_status status = fs::status(file.path, ignored);
    if (fs::is_directory(status)) throw inputError("cannot write '{}': it is a folder", file.path);
    if (fs::is_other(status)) {
      special.push_back(&file);
    } else {
      staged.emplace_back(std::make_unique<StagedFile>(file))->write();
    }
  }
  for (const OutputFile* file : special) writeAll(*file, file->path, "wb");
  for (const auto& file : staged) file->commit();
}

}  // namespace matiz
