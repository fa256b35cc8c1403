skew_add_library(generator USES graph)
target_link_libraries(skew_generator PRIVATE yaml-cpp::yaml-cpp)
skew_embed(generator profiles.inc profiles *.yaml)
