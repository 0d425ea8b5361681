#pragma once

// The file of `--baseline`. docs/check.md defines the format.

#include <map>
#include <string>

#include "study/check/baseline.hpp"

namespace matiz::report {

class BaselineFile {
 public:
  /// An empty one, to be written to `path`.
  explicit BaselineFile(std::string path);

  /// Also takes the JSON of `count`, unless the file `isToBeRewritten`.
  static BaselineFile read(const std::string& path, bool isToBeRewritten);

  /// By the input's path. Failing that, the only record of a file of the same name that has one of
  /// `now`'s passes, so that a copy can be held to its original. Null if there is none.
  const study::check::Record* find(const std::string& input, const study::check::Record& now) const;

  void set(const std::string& input, study::check::Record record);
  /// Takes the records of another's `text()`.
  void merge(const std::string& text);
  /// Drops the records of files that were in `folder`, and are gone.
  void dropMissing(const std::string& folder);

  std::string text() const;

 private:
  std::string keyOf(const std::string& input) const;
  void parse(const SourceFile& file, bool takesCounts);

  std::string path_;
  /// By path from the baseline's folder, so that neither the checkout's place nor the working
  /// folder matters.
  std::map<std::string, study::check::Record> records_;
};

}  // namespace matiz::report
