find_package(GTest REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/fuzz/unsafe/[^/]*$")
add_executable(skew_tests ${sources})
target_link_libraries(skew_tests PRIVATE skew::fuzz GTest::gmock GTest::gtest)
target_compile_definitions(skew_tests PRIVATE SKEW_PYTHON="${Python3_EXECUTABLE}")
# One file knows the checkout's place, so that ccache serves the others to every checkout.
set_property(SOURCE support/support.cpp PROPERTY COMPILE_DEFINITIONS
  SKEW_SOURCE_DIR="${PROJECT_SOURCE_DIR}" SKEW_PROGRAM="$<TARGET_FILE:skew>")
# The tests spend their time in the libraries, and build twice as fast unoptimised.
target_compile_options(skew_tests PRIVATE -O0)
skew_set_warnings(skew_tests)
skew_unite(skew_tests)
add_dependencies(skew_tests skew)
file(GENERATE OUTPUT suites.cmake CONTENT
  "set(program [[$<TARGET_FILE:skew_tests>]])\ninclude([[${CMAKE_CURRENT_SOURCE_DIR}/suites.cmake]])\n")
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES "${CMAKE_CURRENT_BINARY_DIR}/suites.cmake")

add_test(NAME python COMMAND "${Python3_EXECUTABLE}" -B -m pytest -q -p no:cacheprovider tests/python
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
add_test(NAME python_api COMMAND "${Python3_EXECUTABLE}" -B -m pytest -q tests/live
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
set_tests_properties(python_api PROPERTIES COST 100
  ENVIRONMENT "SKEW_PROGRAM=$<TARGET_FILE:skew>;PYTHONPATH=${PROJECT_SOURCE_DIR}/python")
add_test(NAME corpus COMMAND skew replay "${PROJECT_SOURCE_DIR}/corpus")
set_tests_properties(python corpus PROPERTIES LABELS quick)
add_test(NAME campaign_folder COMMAND "${CMAKE_COMMAND}" -E rm -rf campaign)
add_test(NAME campaign COMMAND skew fuzz --cases 5000 --seed 1 --jobs 1 --out campaign)
set_tests_properties(campaign_folder PROPERTIES FIXTURES_SETUP fresh_campaign)
set_tests_properties(campaign PROPERTIES FIXTURES_REQUIRED fresh_campaign)

# `installed` builds the example against the package; this gives the linter a command line for it.
add_library(skew_example OBJECT "${PROJECT_SOURCE_DIR}/examples/own_compiler/simplifier.cpp")
target_link_libraries(skew_example PRIVATE skew::skew)
skew_set_warnings(skew_example)
add_test(NAME installed COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/installed.sh" "${PROJECT_SOURCE_DIR}"
  "${PROJECT_BINARY_DIR}" "${CMAKE_CXX_COMPILER}")

if(TARGET skew::libfuzzer)
  add_library(skew_unsafe OBJECT fuzz/unsafe/campaign.cpp)
  target_link_libraries(skew_unsafe PUBLIC skew::fuzz)
  target_compile_options(skew_unsafe PRIVATE ${SKEW_SANITIZED_OPTIONS})
  skew_set_warnings(skew_unsafe)
  skew_add_sanitized_program(skew_unsafe_campaign skew_unsafe ${SKEW_GRAPH_TARGET_PARTS}
    skew::libfuzzer)
  add_dependencies(skew_tests skew_libfuzzer skew_unsafe_campaign)
endif()
