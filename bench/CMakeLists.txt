find_package(benchmark REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS suite/*.cpp)
add_executable(skew_bench ${sources})
target_link_libraries(skew_bench PRIVATE skew::fuzz CLI11::CLI11 benchmark::benchmark)
target_compile_definitions(skew_bench PRIVATE SKEW_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  SKEW_PROGRAM="$<TARGET_FILE:skew>")
skew_set_warnings(skew_bench)
add_dependencies(skew_bench skew)

add_executable(skew_bench_generator generator.cpp)
add_executable(skew_bench_oracle oracle_accuracy.cpp)
foreach(bench IN ITEMS skew_bench_generator skew_bench_oracle)
  target_link_libraries(${bench} PRIVATE skew::fuzz CLI11::CLI11)
  skew_set_warnings(${bench})
endforeach()

add_executable(skew_bench_cuda cuda_kernels.cpp)
target_link_libraries(skew_bench_cuda PRIVATE skew::targets)
skew_set_warnings(skew_bench_cuda)
