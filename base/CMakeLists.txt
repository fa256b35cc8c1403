# Its objects go into graph's archive: the build command in a stored repro.cpp names no other.
skew_add_library(base OBJECTS)
# LibTorch is here for the fmt headers that come with it.
target_link_libraries(skew_base PUBLIC LibTorch::LibTorch nlohmann_json::nlohmann_json)
# g++ needs <fmt/format.h> before the first use of <fmt/base.h>.
set_property(SOURCE text.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
