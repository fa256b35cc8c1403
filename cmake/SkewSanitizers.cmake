# How the programs with AddressSanitizer and UndefinedBehaviorSanitizer are compiled and linked.

# The checks left out are dear to compile, and AddressSanitizer reports what comes of most of them.
set(SKEW_SANITIZERS -fsanitize=address,undefined -fno-sanitize=null,object-size,vptr,function)
set(SKEW_SANITIZED_OPTIONS -O1 -g1 -fno-omit-frame-pointer ${SKEW_SANITIZERS}
  -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)

# skew_add_sanitized_program(<name> <part>...)
# Of an inline function the linker keeps the first copy, so parts that guide come after the others.
function(skew_add_sanitized_program name)
  add_executable(${name})
  target_link_libraries(${name} PRIVATE skew_graph_sanitized ${ARGN} skew_entry_sanitizer_options)
  target_link_options(${name} PRIVATE ${SKEW_SANITIZERS})
endfunction()

set(SKEW_GRAPH_TARGET_PARTS skew_generator_sanitized skew_compiler_guiding skew_entry_mutators)
