find_package(nlohmann_json REQUIRED)

matiz_library(json matiz_base nlohmann_json::nlohmann_json)
