# cmake -B build -DCMAKE_PREFIX_PATH=/where/skew/is/installed && cmake --build build
# build/test_simplifier fuzz --time 1m
cmake_minimum_required(VERSION 3.25)
project(simplifier LANGUAGES CXX)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(skew 0.1 REQUIRED)

add_executable(test_simplifier simplifier.cpp)
target_link_libraries(test_simplifier PRIVATE skew::skew)
