matiz_library(report_check matiz_report matiz_check matiz_json)
target_compile_definitions(matiz_report_check PRIVATE MATIZ_VERSION="${PROJECT_VERSION}")
