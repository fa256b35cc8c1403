# Adds the PyTorch targets' needs to skew_targets, and embeds the Python worker's source in it.

file(GLOB worker_files CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/skew_worker/*.py")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${worker_files})
set(worker_entries "")
foreach(path IN LISTS worker_files)
  cmake_path(GET path FILENAME name)
  file(READ "${path}" text)
  string(APPEND worker_entries "{\"${name}\", R\"python(${text})python\"},\n")
endforeach()
file(CONFIGURE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/embedded/worker_files.inc"
  CONTENT "@worker_entries@" @ONLY)

target_include_directories(skew_targets PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded")
target_link_libraries(skew_targets PUBLIC nlohmann_json::nlohmann_json)
set_property(SOURCE "${CMAKE_CURRENT_LIST_DIR}/worker.cpp" APPEND PROPERTY COMPILE_DEFINITIONS
  SKEW_DEFAULT_PYTHON="${Python3_EXECUTABLE}")
