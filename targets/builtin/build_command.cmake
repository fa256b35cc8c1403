# Writes the command that builds a repro.cpp against this build of skew, as a list of C++ strings.

set(libraries "$<TARGET_FILE:skew_targets>" "$<TARGET_FILE:skew_compiler>"
  "$<TARGET_FILE:skew_oracle>" "$<TARGET_FILE:skew_graph>" "$<TARGET_FILE:yaml-cpp::yaml-cpp>"
  "${LibTorch_CPU_LIBRARY}" "${LibTorch_C10_LIBRARY}")
set(run_path "${LibTorch_LIBRARY_DIR}:$<TARGET_FILE_DIR:yaml-cpp::yaml-cpp>")
if(TARGET skew::llvm)
  list(APPEND libraries "${SKEW_LLVM_LIBRARY}")
  string(APPEND run_path ":${llvm_libraries}")
endif()
# Only sanitizers matter: libraries built with them need their runtime.
string(REGEX MATCHALL "-fsanitize=[^ ]+" sanitizers "${CMAKE_CXX_FLAGS}")

set(words "${CMAKE_CXX_COMPILER}" -std=c++20 ${sanitizers} "-I${PROJECT_SOURCE_DIR}"
  -isystem "${LibTorch_INCLUDE_DIR}" repro.cpp ${libraries} "-Wl,-rpath,${run_path}"
  -Wl,--allow-shlib-undefined -o repro)
list(JOIN words ")word\",\nR\"word(" joined)
file(GENERATE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/generated/build_command.inc"
  CONTENT "R\"word(${joined})word\"\n")
target_include_directories(skew_targets PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
