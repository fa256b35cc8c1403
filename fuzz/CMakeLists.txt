skew_add_library(fuzz USES graph generator compiler oracle targets reports
  EXCLUDE "^main\\.cpp|^libfuzzer/entries/")
target_link_libraries(skew_fuzz PRIVATE CLI11::CLI11 yaml-cpp::yaml-cpp)
skew_embed(fuzz corpus.inc ../corpus gpu/*.yaml hunt/*.yaml reports/*.yaml runtimes/*.yaml)
set_property(SOURCE version.cpp PROPERTY COMPILE_DEFINITIONS SKEW_VERSION="${PROJECT_VERSION}")

add_library(skew_main OBJECT main.cpp)
target_link_libraries(skew_main PUBLIC skew::fuzz)
skew_set_warnings(skew_main)

add_executable(skew)
target_link_libraries(skew PRIVATE skew_main)

add_subdirectory(libfuzzer)

# For scripts/coverage. With relocatable counters the profile is a shared mapping of its file, so it
# also holds what forked workers ran, however they end.
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  skew_add_variant(skew_compiler_counted OF compiler OPTIONS -O1 -fprofile-instr-generate
    -fcoverage-mapping -fprofile-update=atomic "SHELL:-mllvm -runtime-counter-relocation")
  add_executable(skew_coverage EXCLUDE_FROM_ALL)
  target_link_libraries(skew_coverage PRIVATE skew_compiler_counted skew_main)
  target_link_options(skew_coverage PRIVATE -fprofile-instr-generate)
endif()
