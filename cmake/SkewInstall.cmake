# What `cmake --install` and `cpack` give: the program, and the package for find_package(skew).
# The layout is fixed, since the program finds its libraries by it to build a repro.cpp.

include(CMakePackageConfigHelpers)

# For other projects: everything, through one name.
add_library(skew_skew INTERFACE)
add_library(skew::skew ALIAS skew_skew)
set_target_properties(skew_skew PROPERTIES EXPORT_NAME skew)
target_link_libraries(skew_skew INTERFACE skew::fuzz)
target_compile_features(skew_skew INTERFACE cxx_std_20)

install(TARGETS skew RUNTIME DESTINATION bin)
if(TARGET skew_sanitized)
  install(TARGETS skew_sanitized skew_fuzz_graph RUNTIME DESTINATION bin OPTIONAL)
endif()
install(TARGETS skew_skew skew_fuzz skew_reports skew_targets skew_oracle skew_compiler
  skew_generator skew_graph EXPORT skew ARCHIVE DESTINATION lib/skew)
install(EXPORT skew NAMESPACE skew:: FILE skewTargets.cmake DESTINATION lib/cmake/skew)

# What is installed must keep working in every later release, so it is only what a target or a
# repro.cpp needs, and what those headers include.
set(wanted fuzz/commands/command_line.h graph/print/cpp_support.h graph/run/eager.h
  graph/torch/aten.h targets/builtin/reproduce.h)
set(installed "")
while(wanted)
  list(POP_FRONT wanted header)
  if(NOT header IN_LIST installed)
    list(APPEND installed "${header}")
    cmake_path(GET header PARENT_PATH folder)
    install(FILES "${PROJECT_SOURCE_DIR}/${header}" DESTINATION "include/skew/${folder}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${header}")
    file(STRINGS "${PROJECT_SOURCE_DIR}/${header}" included REGEX "^#include \"")
    list(TRANSFORM included REPLACE "^#include \"([^\"]+)\".*" "\\1")
    list(APPEND wanted ${included})
  endif()
endwhile()

set(linked_llvm "")
if(TARGET skew::llvm)
  set(linked_llvm "${SKEW_LLVM_LIBRARY}")
endif()
configure_file(cmake/skewConfig.cmake.in skewConfig.cmake @ONLY)
write_basic_package_version_file(skewConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/skewConfig.cmake" "${PROJECT_BINARY_DIR}/skewConfigVersion.cmake"
  cmake/FindLibTorch.cmake DESTINATION lib/cmake/skew)
install(DIRECTORY corpus docs examples DESTINATION share/skew)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md DESTINATION share/skew)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME
    "skew-${PROJECT_VERSION}-torch${LibTorch_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
  include(CPack)
endif()
