# Writes the commands that build a repro.cpp against this build of skew and against an installation
# of it, each as a list of C++ strings.

set(dependencies "$<TARGET_FILE:yaml-cpp::yaml-cpp>" "${LibTorch_CPU_LIBRARY}" "${LibTorch_C10_LIBRARY}")
set(run_path "${LibTorch_LIBRARY_DIR}:$<TARGET_FILE_DIR:yaml-cpp::yaml-cpp>")
if(TARGET skew::llvm)
  list(APPEND dependencies "${SKEW_LLVM_LIBRARY}")
  string(APPEND run_path ":${llvm_libraries}")
endif()
# Only sanitizers matter: libraries built with them need their runtime.
string(REGEX MATCHALL "-fsanitize=[^ ]+" sanitizers "${CMAKE_CXX_FLAGS}")

function(write_build_command name headers libraries)
  set(own targets compiler oracle graph)
  list(TRANSFORM own REPLACE "(.+)" "${libraries}/libskew_\\1.a")
  set(words "${CMAKE_CXX_COMPILER}" -std=c++20 ${sanitizers} -I "${headers}"
    -isystem "${LibTorch_INCLUDE_DIR}" repro.cpp ${own} ${dependencies} "-Wl,-rpath,${run_path}"
    -Wl,--allow-shlib-undefined -o repro)
  list(JOIN words ")word\",\nR\"word(" joined)
  file(GENERATE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/generated/${name}.inc"
    CONTENT "R\"word(${joined})word\"\n")
endfunction()

write_build_command(build_command "${PROJECT_SOURCE_DIR}" "${CMAKE_ARCHIVE_OUTPUT_DIRECTORY}")
write_build_command(installed_build_command "%/include/skew" "%/lib/skew")
target_include_directories(skew_targets PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
