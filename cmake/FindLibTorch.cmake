# Finds LibTorch's CPU libraries in CMAKE_PREFIX_PATH, or in the PyTorch of the Python at hand.
#
# PyTorch's own TorchConfig.cmake is not used: for a CUDA build it demands the matching CUDA toolkit,
# which skew's use of the dispatcher does not need.
#
# Defines LibTorch::LibTorch, LibTorch_VERSION, LibTorch_INCLUDE_DIR and LibTorch_LIBRARY_DIR.

set(hints "")
foreach(prefix IN LISTS CMAKE_PREFIX_PATH Torch_DIR)
  # torch.utils.cmake_prefix_path and Torch_DIR point into the installation's share folder.
  string(REGEX REPLACE "/share/cmake(/Torch)?/?$" "" prefix "${prefix}")
  list(APPEND hints "${prefix}")
endforeach()
if(Python3_EXECUTABLE)
  execute_process(
    COMMAND "${Python3_EXECUTABLE}" -c
      "import importlib.util as u; print(u.find_spec('torch').submodule_search_locations[0])"
    OUTPUT_VARIABLE package OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  cmake_path(GET Python3_EXECUTABLE PARENT_PATH python_bin)
  list(APPEND hints ${package} "${python_bin}/..")
endif()

find_path(LibTorch_INCLUDE_DIR ATen/core/dispatch/Dispatcher.h HINTS ${hints} PATH_SUFFIXES include)
find_library(LibTorch_CPU_LIBRARY torch_cpu HINTS ${hints} PATH_SUFFIXES lib)
find_library(LibTorch_C10_LIBRARY c10 HINTS ${hints} PATH_SUFFIXES lib)

find_file(LibTorch_VERSION_HEADER NAMES torch/headeronly/version.h
  torch/csrc/api/include/torch/version.h PATHS "${LibTorch_INCLUDE_DIR}" NO_DEFAULT_PATH)
if(LibTorch_VERSION_HEADER)
  file(STRINGS "${LibTorch_VERSION_HEADER}" lines REGEX "define TORCH_VERSION_(MAJOR|MINOR|PATCH) ")
  string(REGEX MATCHALL "[0-9]+" parts "${lines}")
  list(JOIN parts "." LibTorch_VERSION)
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(LibTorch
  REQUIRED_VARS LibTorch_CPU_LIBRARY LibTorch_C10_LIBRARY LibTorch_INCLUDE_DIR
  VERSION_VAR LibTorch_VERSION
  REASON_FAILURE_MESSAGE
    "Set CMAKE_PREFIX_PATH to a LibTorch folder, or Python3_EXECUTABLE to a Python with PyTorch.")

if(LibTorch_FOUND AND NOT TARGET LibTorch::LibTorch)
  # conda's package folder holds only links, from which the libraries would not find MKL.
  file(REAL_PATH "${LibTorch_CPU_LIBRARY}" LibTorch_CPU_LIBRARY)
  file(REAL_PATH "${LibTorch_C10_LIBRARY}" LibTorch_C10_LIBRARY)
  cmake_path(GET LibTorch_CPU_LIBRARY PARENT_PATH LibTorch_LIBRARY_DIR)
  add_library(LibTorch::LibTorch INTERFACE IMPORTED)
  target_include_directories(LibTorch::LibTorch INTERFACE "${LibTorch_INCLUDE_DIR}")
  target_link_libraries(LibTorch::LibTorch INTERFACE
    "${LibTorch_CPU_LIBRARY}" "${LibTorch_C10_LIBRARY}")
  # LibTorch's own dependencies are for the loader to find, through its run path.
  target_link_options(LibTorch::LibTorch INTERFACE "LINKER:--allow-shlib-undefined")
endif()
