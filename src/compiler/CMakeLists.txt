matiz_library(compiler matiz_graph_library matiz_wgsl_read)

# All of include/matiz but device.hpp: the compiler without the back ends.
matiz_publish(matiz_compiler compiler)
