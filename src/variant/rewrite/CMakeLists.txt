matiz_library(rewrite matiz_adjust matiz_glsl_write matiz_hoist matiz_scene matiz_sim matiz_variant
              matiz_wgsl)
file(GLOB proposers CONFIGURE_DEPENDS hoist/*.cpp passes/*.cpp shader/*.cpp)
target_sources(matiz_rewrite PRIVATE ${proposers})
