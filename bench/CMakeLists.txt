add_executable(skew_bench_torch torch_throughput.cpp)
target_link_libraries(skew_bench_torch PRIVATE skew::generator skew::targets CLI11::CLI11)
skew_set_warnings(skew_bench_torch)
target_compile_definitions(skew_bench_torch PRIVATE SKEW_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
