matiz_library(graph_library matiz_graph)

# All of include/matiz but device.hpp: the compiler without the back ends.
add_library(matiz::tsl ALIAS matiz_graph_library)
