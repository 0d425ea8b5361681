matiz_library(api matiz_graph_library matiz_scene matiz_study matiz_report)

# All that include/matiz declares.
add_library(matiz::matiz ALIAS matiz_api)
