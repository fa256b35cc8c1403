add_executable(skew_bench_torch torch_throughput.cpp)
target_link_libraries(skew_bench_torch PRIVATE skew::generator skew::targets CLI11::CLI11)
skew_set_warnings(skew_bench_torch)
target_compile_definitions(skew_bench_torch PRIVATE SKEW_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_executable(skew_bench_generator generator.cpp)
add_executable(skew_bench_oracle oracle_accuracy.cpp)
foreach(bench IN ITEMS skew_bench_generator skew_bench_oracle)
  target_link_libraries(${bench} PRIVATE skew::fuzz CLI11::CLI11)
  # Their time goes to the libraries, and CLI11 is slow to optimise.
  target_compile_options(${bench} PRIVATE -O0)
  skew_set_warnings(${bench})
endforeach()
