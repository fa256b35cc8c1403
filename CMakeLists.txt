cmake_minimum_required(VERSION 3.25)
project(skew VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "A graph fuzzer and differential tester for compiled tensor programs")

option(SKEW_BUILD_TESTS "Build the tests" ON)
option(SKEW_WITH_LLVM "Build the native back end where LLVM is found" ON)
option(SKEW_WARNINGS_AS_ERRORS "Stop at a compiler warning" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(SkewDependencies)
include(SkewLibrary)

# A folder may use only those above it; docs/architecture.md has the table.
add_subdirectory(graph)
add_subdirectory(generator)
add_subdirectory(compiler)
add_subdirectory(oracle)
add_subdirectory(targets)
add_subdirectory(reports)
add_subdirectory(fuzz)

if(SKEW_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
