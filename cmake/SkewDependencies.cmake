# Finds what skew is built on. LLVM, CUDA, libFuzzer and Python are optional.

find_package(Python3 COMPONENTS Interpreter)
find_package(LibTorch 2.10 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(yaml-cpp REQUIRED)
if(NOT TARGET yaml-cpp::yaml-cpp)
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)  # Its name before version 0.8.
endif()

# llvm-config, since Debian's LLVMConfig.cmake needs packages that llvm-dev does not depend on.
if(SKEW_WITH_LLVM)
  set(names llvm-config)
  foreach(version RANGE 23 14 -1)
    list(APPEND names "llvm-config-${version}")
  endforeach()
  find_program(SKEW_LLVM_CONFIG NAMES ${names} NAMES_PER_DIR)
endif()
if(SKEW_WITH_LLVM AND SKEW_LLVM_CONFIG)
  execute_process(COMMAND "${SKEW_LLVM_CONFIG}" --includedir --libdir --version
    OUTPUT_VARIABLE answers OUTPUT_STRIP_TRAILING_WHITESPACE)
  string(REPLACE "\n" ";" answers "${answers}")
  list(POP_FRONT answers llvm_headers llvm_libraries llvm_version)
  string(REGEX MATCH "^[0-9]+" llvm_major "${llvm_version}")
  find_library(SKEW_LLVM_LIBRARY NAMES "LLVM-${llvm_major}" LLVM PATHS "${llvm_libraries}"
    NO_DEFAULT_PATH)
endif()
if(SKEW_WITH_LLVM AND SKEW_LLVM_LIBRARY AND llvm_major GREATER_EQUAL 14
   AND EXISTS "${llvm_headers}/llvm-c/LLJIT.h")
  message(STATUS "Found LLVM ${llvm_version}: ${SKEW_LLVM_LIBRARY}")
  add_library(skew::llvm INTERFACE IMPORTED)
  target_include_directories(skew::llvm INTERFACE "${llvm_headers}")
  target_link_libraries(skew::llvm INTERFACE "${SKEW_LLVM_LIBRARY}")
else()
  message(STATUS "No LLVM 14 or later: the built-in compiler gets its interpreter only")
endif()

# Nothing is linked: NVRTC and the driver are loaded when they are first used. FindCUDAToolkit is not
# used, since it demands nvcc and the runtime library.
if(SKEW_WITH_CUDA)
  set(roots ${CUDAToolkit_ROOT} $ENV{CUDA_HOME} $ENV{CUDA_PATH} /usr/local/cuda /opt/cuda)
  find_path(SKEW_CUDA_INCLUDE_DIR nvrtc.h HINTS ${roots} PATH_SUFFIXES include)
  find_library(SKEW_NVRTC_LIBRARY nvrtc HINTS ${roots} PATH_SUFFIXES lib64 lib)
endif()
if(SKEW_WITH_CUDA AND SKEW_NVRTC_LIBRARY AND EXISTS "${SKEW_CUDA_INCLUDE_DIR}/cuda.h")
  message(STATUS "Found NVRTC: ${SKEW_NVRTC_LIBRARY}")
  add_library(skew::cuda INTERFACE IMPORTED)
  target_include_directories(skew::cuda INTERFACE "${SKEW_CUDA_INCLUDE_DIR}")
  target_compile_definitions(skew::cuda INTERFACE SKEW_NVRTC_LIBRARY="${SKEW_NVRTC_LIBRARY}")
else()
  message(STATUS "No CUDA toolkit: the built-in compiler gets no CUDA back end")
endif()

# The variant of libFuzzer that has no `main`. Its name and folder depend on how clang was packaged.
if(SKEW_WITH_LIBFUZZER AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-resource-dir
    OUTPUT_VARIABLE resources OUTPUT_STRIP_TRAILING_WHITESPACE)
  execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-runtime-dir
    OUTPUT_VARIABLE runtimes OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  find_library(SKEW_LIBFUZZER_LIBRARY
    NAMES clang_rt.fuzzer_no_main "clang_rt.fuzzer_no_main-${CMAKE_SYSTEM_PROCESSOR}"
    PATHS "${runtimes}" "${resources}/lib/linux" NO_DEFAULT_PATH)
endif()
if(SKEW_WITH_LIBFUZZER AND SKEW_LIBFUZZER_LIBRARY)
  message(STATUS "Found libFuzzer: ${SKEW_LIBFUZZER_LIBRARY}")
  add_library(skew::libfuzzer INTERFACE IMPORTED)
  target_link_libraries(skew::libfuzzer INTERFACE
    "$<LINK_LIBRARY:WHOLE_ARCHIVE,${SKEW_LIBFUZZER_LIBRARY}>")
else()
  message(STATUS "No libFuzzer, which needs clang with compiler-rt: the random engine only")
endif()

find_program(SKEW_CCACHE ccache)
if(SKEW_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER "${SKEW_CCACHE}")
endif()
