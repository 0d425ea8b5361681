#include "capture/editable.hpp"

#include <zip.h>

#include "support/temp_folder.hpp"

namespace matiz::test {

EditableCapture::EditableCapture(const std::string& path) {
  zip_t* archive = zip_open(path.c_str(), ZIP_RDONLY, nullptr);
  for (zip_int64_t i = 0; i < zip_get_num_entries(archive, 0); ++i) {
    zip_stat_t stat;
    zip_stat_index(archive, i, 0, &stat);
    std::string& member = members[stat.name];
    member.resize(stat.size);
    zip_file_t* file = zip_fopen_index(archive, i, 0);
    zip_fread(file, member.data(), member.size());
    zip_fclose(file);
  }
  zip_discard(archive);
  manifest = nlohmann::json::parse(members.extract("capture.json").mapped());
}

std::string EditableCapture::bytes() const {
  const TempFolder folder;
  std::map<std::string, std::string> all = members;
  all.emplace("capture.json", manifest.dump());
  zip_t* archive = zip_open(folder.path("edited").c_str(), ZIP_CREATE, nullptr);
  for (const auto& [name, member] : all) {
    zip_file_add(archive, name.c_str(), zip_source_buffer(archive, member.data(), member.size(), 0),
                 0);
  }
  zip_close(archive);
  return folder.read("edited");
}

}  // namespace matiz::test
