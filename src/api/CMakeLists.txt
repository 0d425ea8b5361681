matiz_library(api matiz_compiler matiz_scene matiz_study matiz_report)

# All that include/matiz declares.
matiz_publish(matiz_api matiz)
