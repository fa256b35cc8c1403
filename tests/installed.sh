#!/usr/bin/env bash
# installed.sh SOURCE BUILD COMPILER
# Unpacks the CPack archive somewhere else, and uses it as someone without the checkout would.
set -euo pipefail
source_dir=$1 build_dir=$2 compiler=$3

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

exits_with() {
  local wanted=$1 code=0
  "${@:2}" || code=$?
  ((code == wanted)) || { echo "exit code $code, not $wanted: ${*:2}" && exit 1; }
}

cpack --config "$build_dir/CPackConfig.cmake" -B packed
prefix="$scratch/moved here"
mkdir "$prefix"
tar -xf packed/skew-*.tar.gz -C "$prefix" --strip-components 1
skew=$prefix/bin/skew

"$skew" --version | grep -E '^skew [0-9.]+ \(PyTorch [0-9.]+\)$'
"$skew" replay "$prefix/share/skew/corpus/families/attention-then-fft.yaml" --target builtin --target aot_eager
exits_with 1 "$skew" fuzz --cases 100 --seed 1 --fault fft-contiguous-strides --out found
head -n 1 found/findings/*/repro.cpp | cut -c 4- >build.sh
readelf -d "$skew" >libraries
exits_with 1 grep -rF -e "$source_dir" -e "$build_dir" build.sh libraries "$prefix/lib/cmake"
(cd found/findings/* && exits_with 1 sh "$scratch/build.sh" | grep 'FFT kernel')

cmake -S "$prefix/share/skew/examples/own_compiler" -B own -DCMAKE_PREFIX_PATH="$prefix" \
  -DCMAKE_CXX_COMPILER="$compiler" -G Ninja
cmake --build own
own/test_simplifier fuzz --cases 300 --seed 1 --out sound
exits_with 1 own/test_simplifier fuzz --target hasty --cases 2000 --seed 1 --max-findings 1 --out hasty
exits_with 1 own/test_simplifier replay hasty --target hasty
own/test_simplifier replay hasty
