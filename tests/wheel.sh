#!/usr/bin/env bash
# Builds the wheel, installs it in a new environment outside the checkout, and uses it there.
set -euo pipefail

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
# shellcheck source=scripts/environment.sh
source "$root/scripts/environment.sh"
enter_environment

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# It borrows PyTorch and pytest, which would take minutes to download.
python -m venv env
python -c 'import site; print(*site.getsitepackages(), sep="\n")' \
  >"$(env/bin/python -c 'import site; print(site.getsitepackages()[0])')/borrowed.pth"
# Unoptimised, it builds in half the time.
env/bin/pip wheel --quiet --no-deps -C cmake.build-type=None "$root"
env/bin/pip install --quiet skew_fuzz-*.whl

env/bin/skew doctor | tee doctor.txt
grep -q 'MISSING.*cmake.define.SKEW_WITH_LLVM=ON' doctor.txt
grep -q 'MISSING *repro.cpp.*from a checkout' doctor.txt
env/bin/skew fuzz --cases 500 --seed 1 --out builtin
env/bin/skew replay "$(env/bin/python -c 'import skew; print(skew.CORPUS)')/families" --target inductor
cp "$root"/tests/live/test_*.py .
env/bin/python -m pytest -q -k 'closure or differ_fails'

say "on another PyTorch it must say so"
printf 2.9.0 >"$(echo env/lib/*/site-packages/skew/bin/torch-version)"
code=0
env/bin/skew --version 2>refusal.txt || code=$?
((code == 3)) && grep 'was built for PyTorch 2.9.0' refusal.txt
