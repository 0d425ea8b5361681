find_package(nlohmann_json REQUIRED)

matiz_library(capture matiz_base)
target_link_libraries(matiz_capture PRIVATE nlohmann_json::nlohmann_json)
matiz_embed(matiz_capture matiz::capture::recorderFiles "${PROJECT_SOURCE_DIR}/web/capture")
