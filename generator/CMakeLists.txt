skew_add_library(generator USES graph)
target_link_libraries(skew_generator PRIVATE yaml-cpp::yaml-cpp)

# The shipped profiles are embedded, so that the program needs no file beside it.
file(GLOB profile_files CONFIGURE_DEPENDS profiles/*.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${profile_files})
set(profile_entries "")
foreach(path IN LISTS profile_files)
  cmake_path(GET path STEM name)
  file(READ "${path}" text)
  string(APPEND profile_entries "{\"${name}\", R\"yaml(${text})yaml\"},\n")
endforeach()
file(CONFIGURE OUTPUT embedded/profiles.inc CONTENT "@profile_entries@" @ONLY)
target_include_directories(skew_generator PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded")
