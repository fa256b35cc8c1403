# Everything that skew needs to build, test and lint. `./skew` creates this environment by itself.
name: skew
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - pytorch=2.14.1=cpu_mkl*
  - numpy
  - gxx=14 # Inductor builds its kernels with it.
  - cloudpickle
  - pytest
  - pytest-xdist
  - clangxx=21.1.8
  - clang-tools=21.1.8
  - compiler-rt=21.1.8
  - llvmdev=21.1.8
  - lld=21.1.8
  - yaml-cpp
  - cli11
  - nlohmann_json
  - gtest
  - gmock
  - benchmark
  - cmake
  - ninja
  - ccache
  - ruff
  - mypy
  - shellcheck
