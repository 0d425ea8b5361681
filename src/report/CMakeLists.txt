find_package(nlohmann_json REQUIRED)
matiz_library(report matiz_study nlohmann_json::nlohmann_json)
add_subdirectory(page)
