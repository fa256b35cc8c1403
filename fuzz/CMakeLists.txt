skew_add_library(fuzz USES graph generator compiler oracle targets reports EXCLUDE "^main\\.cpp")
target_link_libraries(skew_fuzz PRIVATE CLI11::CLI11)
set_property(SOURCE version.cpp PROPERTY COMPILE_DEFINITIONS SKEW_VERSION="${PROJECT_VERSION}")

add_executable(skew main.cpp)
target_link_libraries(skew PRIVATE skew::fuzz)
skew_set_warnings(skew)
