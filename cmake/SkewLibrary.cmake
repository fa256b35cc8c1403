# How each code folder becomes a library.

function(skew_set_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${SKEW_WARNINGS_AS_ERRORS})
endfunction()

# Compiles the sources of each subfolder as one unit. Most of a file's time goes to the standard
# library's templates, which a unit parses and optimises once. So two files of a subfolder cannot
# use one name, even in their anonymous namespaces.
function(skew_unite target)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source OUTPUT_VARIABLE path)
    cmake_path(RELATIVE_PATH path BASE_DIRECTORY "${PROJECT_SOURCE_DIR}")
    cmake_path(GET path PARENT_PATH subfolder)
    string(REPLACE "/" "_" group "${subfolder}")
    set_property(SOURCE "${source}" PROPERTY UNITY_GROUP "${group}")
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
    UNITY_BUILD_RELOCATABLE ON)
endfunction()

# skew_add_library(<folder> [OBJECTS] [USES <folder>...] [EXCLUDE <regex>])
# Builds every source file below the current folder into the library skew::<folder>.
function(skew_add_library folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "OBJECTS" "EXCLUDE" "USES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
  if(arg_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX "${arg_EXCLUDE}")
  endif()
  if(arg_OBJECTS)
    add_library(skew_${folder} OBJECT ${sources})
  else()
    add_library(skew_${folder} STATIC ${sources})
  endif()
  add_library(skew::${folder} ALIAS skew_${folder})
  set_target_properties(skew_${folder} PROPERTIES EXPORT_NAME ${folder})
  target_include_directories(skew_${folder} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>"
    "$<INSTALL_INTERFACE:include/skew>")
  list(TRANSFORM arg_USES PREPEND skew::)
  target_link_libraries(skew_${folder} PUBLIC ${arg_USES})
  skew_set_warnings(skew_${folder})
  skew_unite(skew_${folder})
endfunction()

# skew_add_variant(<name> OF <folder> [ONLY <regex>] OPTIONS <flag>...)
# Compiles a folder's sources once more, with further flags, if a program asks for them. Linked into
# that program, the objects take the place of the ordinary library's.
function(skew_add_variant name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "OF;ONLY" "OPTIONS")
  get_target_property(sources skew_${arg_OF} SOURCES)
  if(arg_ONLY)
    list(FILTER sources INCLUDE REGEX "${arg_ONLY}")
  endif()
  list(TRANSFORM sources PREPEND "${PROJECT_SOURCE_DIR}/${arg_OF}/")
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${sources})
  foreach(property IN ITEMS COMPILE_DEFINITIONS COMPILE_OPTIONS INCLUDE_DIRECTORIES LINK_LIBRARIES)
    get_property(value TARGET skew_${arg_OF} PROPERTY ${property})
    set_property(TARGET ${name} PROPERTY ${property} "${value}")
  endforeach()
  target_compile_options(${name} PRIVATE ${arg_OPTIONS})
  skew_unite(${name})
  # One command line for each file, or clang-tidy would check it twice.
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()

# skew_embed(<folder> <header> <root> <pattern>...)
# Gives the library a header that lists these files below the root as {"path", "text"}, so that the
# program needs no file beside it.
function(skew_embed folder header root)
  cmake_path(ABSOLUTE_PATH root NORMALIZE)
  list(TRANSFORM ARGN PREPEND "${root}/")
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${ARGN})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(entries "")
  foreach(path IN LISTS files)
    cmake_path(RELATIVE_PATH path BASE_DIRECTORY "${root}" OUTPUT_VARIABLE name)
    file(READ "${path}" text)
    string(APPEND entries "{\"${name}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT "embedded/${header}" CONTENT "@entries@" @ONLY)
  target_include_directories(skew_${folder} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded")
endfunction()
