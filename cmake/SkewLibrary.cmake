# How each code folder becomes a library.

function(skew_set_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${SKEW_WARNINGS_AS_ERRORS})
endfunction()

# skew_add_library(<folder> [USES <folder>...] [EXCLUDE <regex>])
# Builds every source file below the current folder into the library skew::<folder>.
function(skew_add_library folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXCLUDE" "USES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
  if(arg_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX "${arg_EXCLUDE}")
  endif()
  add_library(skew_${folder} STATIC ${sources})
  add_library(skew::${folder} ALIAS skew_${folder})
  target_include_directories(skew_${folder} PUBLIC "${PROJECT_SOURCE_DIR}")
  list(TRANSFORM arg_USES PREPEND skew::)
  target_link_libraries(skew_${folder} PUBLIC ${arg_USES})
  skew_set_warnings(skew_${folder})
endfunction()
