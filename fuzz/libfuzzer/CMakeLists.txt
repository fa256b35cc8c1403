# The instrumented programs. `skew_engine` builds what --engine libfuzzer needs and `skew_libfuzzer`
# all of them, as far as they can be built.
add_custom_target(skew_engine)
add_custom_target(skew_libfuzzer)
add_dependencies(skew_engine skew)
add_dependencies(skew_libfuzzer skew_engine)
if(NOT TARGET skew::libfuzzer)
  return()
endif()

# Edges only: the operands of the compiler's comparisons do not stand in a script.
set(guiding -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp,indirect-calls,stack-depth
  "-fsanitize-coverage-allowlist=${CMAKE_CURRENT_SOURCE_DIR}/decisions.txt")
skew_add_variant(skew_compiler_deciding OF compiler ONLY "^(lowering|passes|runtime|sizes)/"
  OPTIONS ${guiding})
skew_add_variant(skew_graph_sanitized OF graph ONLY "^(case|ops|run|value)/"
  OPTIONS ${SKEW_SANITIZED_OPTIONS})
skew_add_variant(skew_generator_sanitized OF generator OPTIONS ${SKEW_SANITIZED_OPTIONS})
skew_add_variant(skew_compiler_guiding OF compiler OPTIONS ${SKEW_SANITIZED_OPTIONS} ${guiding})
skew_add_variant(skew_parsers_guiding OF graph ONLY "^(syntax|yaml)/"
  OPTIONS ${SKEW_SANITIZED_OPTIONS} -fsanitize=fuzzer-no-link)

foreach(entry IN ITEMS case_parser graph mutators sanitizer_options size_parser)
  add_library(skew_entry_${entry} OBJECT entries/${entry}.cpp)
  target_link_libraries(skew_entry_${entry} PUBLIC skew::fuzz)
  skew_set_warnings(skew_entry_${entry})
endforeach()

add_executable(skew_guided)
target_link_libraries(skew_guided PRIVATE skew_compiler_deciding skew_entry_mutators skew_main
  skew::libfuzzer)
add_dependencies(skew_engine skew_guided)

skew_add_sanitized_program(skew_sanitized ${SKEW_GRAPH_TARGET_PARTS} skew_main skew::libfuzzer)
skew_add_sanitized_program(skew_fuzz_graph ${SKEW_GRAPH_TARGET_PARTS} skew_entry_graph)
skew_add_sanitized_program(skew_fuzz_case_parser skew_parsers_guiding skew_entry_case_parser)
skew_add_sanitized_program(skew_fuzz_size_parser skew_parsers_guiding skew_entry_size_parser)
add_dependencies(skew_libfuzzer skew_sanitized)
foreach(name IN ITEMS graph case_parser size_parser)
  target_link_options(skew_fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(skew_libfuzzer skew_fuzz_${name})
endforeach()
