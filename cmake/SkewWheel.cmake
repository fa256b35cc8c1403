# What differs when pip builds skew: where PyTorch and the libraries come from, and what is installed.

# The build has an environment of its own, and skew must be built against the user's PyTorch. With -E,
# pip's Python sees the environment that it installs into; other tools have that one activated.
set(SKEW_PYTHON "" CACHE FILEPATH "The Python whose PyTorch the wheel is for")
set(pythons "${Python_EXECUTABLE}" "$ENV{VIRTUAL_ENV}/bin/python" "$ENV{CONDA_PREFIX}/bin/python")
if(SKEW_PYTHON)
  set(pythons "${SKEW_PYTHON}")
endif()
foreach(python IN LISTS pythons)
  execute_process(COMMAND "${python}" -E "${CMAKE_CURRENT_LIST_DIR}/for_wheel.py" torch
    OUTPUT_VARIABLE torch RESULT_VARIABLE failed ERROR_QUIET)
  if(NOT failed)
    break()
  endif()
endforeach()
if(failed)
  message(FATAL_ERROR "skew is built against the PyTorch that it will run with. Install PyTorch 2.10 "
    "or later first, or name a Python that has it: -C cmake.define.SKEW_PYTHON=PATH")
endif()
list(POP_FRONT torch torch_version torch_folder)
message(STATUS "Building for PyTorch ${torch_version} in ${torch_folder}")
list(PREPEND CMAKE_PREFIX_PATH "${torch_folder}")
set(Python3_EXECUTABLE "${Python_EXECUTABLE}")

# yaml-cpp is a requirement of the build. PyPI has no CLI11, so the two libraries of headers come from
# conda-forge unless the machine has them.
execute_process(COMMAND "${Python_EXECUTABLE}" "${CMAKE_CURRENT_LIST_DIR}/for_wheel.py" yaml
  OUTPUT_VARIABLE yaml_prefix)
list(PREPEND CMAKE_PREFIX_PATH ${yaml_prefix})
find_package(CLI11 QUIET)
find_package(nlohmann_json QUIET)
if(NOT CLI11_FOUND OR NOT nlohmann_json_FOUND)
  execute_process(COMMAND "${Python_EXECUTABLE}" "${CMAKE_CURRENT_LIST_DIR}/for_wheel.py" headers
    WORKING_DIRECTORY "${PROJECT_BINARY_DIR}" OUTPUT_VARIABLE headers RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "Could not fetch CLI11 and nlohmann/json from conda-forge. Install them, as "
      "with `apt-get install libcli11-dev nlohmann-json3-dev`, and try again.")
  endif()
  list(APPEND CMAKE_PREFIX_PATH "${headers}")
endif()

# python/skew/program.py tells the loader where LibTorch is, after checking its version.
function(skew_install_in_wheel)
  set(run_path "$ORIGIN" ${llvm_libraries})
  set_target_properties(skew PROPERTIES INSTALL_RPATH "${run_path}" INSTALL_RPATH_USE_LINK_PATH OFF)
  install(TARGETS skew RUNTIME DESTINATION bin)
  get_target_property(yaml_type yaml-cpp::yaml-cpp TYPE)
  if(yaml_type STREQUAL "SHARED_LIBRARY")
    install(CODE "file(COPY_FILE [[$<TARGET_FILE:yaml-cpp::yaml-cpp>]]
      \"\${CMAKE_INSTALL_PREFIX}/bin/$<TARGET_SONAME_FILE_NAME:yaml-cpp::yaml-cpp>\")")
  endif()
  file(WRITE "${PROJECT_BINARY_DIR}/torch-version" "${torch_version}")
  install(FILES "${PROJECT_BINARY_DIR}/torch-version" DESTINATION bin)
  install(DIRECTORY corpus DESTINATION .)
endfunction()
