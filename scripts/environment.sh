# shellcheck shell=bash
# Prepares the tools and libraries that skew needs, and builds it. Set `root`, then source this.
#
#   SKEW_CACHE        where environments and compiler caches live (default: ~/.cache/skew)
#   SKEW_ENVIRONMENT  "conda" or "venv" (default: conda if micromamba, mamba or conda is found)

: "${root:?}"
cache=${SKEW_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/skew}
conda=$(type -P micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}" || true)
conda=${conda%%$'\n'*}
kind=${SKEW_ENVIRONMENT:-$([[ -n $conda ]] && echo conda || echo venv)}

say() { printf 'skew: %s\n' "$*" >&2; }

# Exit code 3 is skew's own for "the environment failed".
fail() {
  say "$@"
  exit 3
}

[[ $OSTYPE == linux* ]] || fail "skew runs on Linux only, and this is $OSTYPE"
readlink -e . >/dev/null || fail "the current folder has been deleted; change to one that exists"

case $kind in
  conda) specification=$root/environment.yml ;;
  venv) specification=$root/scripts/requirements.txt ;;
  *) fail "SKEW_ENVIRONMENT must be conda or venv, not '$kind'" ;;
esac
# A changed specification gets a new environment, so checkouts of different ages do not collide.
checksum=$(cksum <"$specification")
prefix=$cache/$kind-${checksum%% *}
build_dir=$root/build/$kind

system_packages() {
  if [[ -n $(type -P apt-get) ]]; then
    echo g++ ccache llvm-dev python3-venv libyaml-cpp-dev libcli11-dev nlohmann-json3-dev \
      libgtest-dev libgmock-dev libbenchmark-dev
  elif [[ -n $(type -P dnf) ]]; then
    echo gcc-c++ ccache llvm-devel python3 yaml-cpp-devel cli11-devel json-devel gtest-devel \
      gmock-devel google-benchmark-devel
  fi
}

is_installed() {
  if [[ -n $(type -P apt-get) ]]; then
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
  else
    rpm -q --quiet "$1"
  fi
}

install_packages() {
  local package missing=() command
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  command="dnf install -y ${missing[*]}"
  if [[ -n $(type -P apt-get) ]]; then
    command="apt-get update -qq && apt-get install -y -qq --no-install-recommends ${missing[*]}"
  fi
  if (($(id -u) != 0)); then
    fail "some system packages are missing. Run this, then try again:"$'\n'"  sudo sh -c '$command'"
  fi
  say "installing ${missing[*]}"
  DEBIAN_FRONTEND=noninteractive sh -c "$command"
}

# conda_create PREFIX PACKAGE... takes them from conda-forge and no other channel. `env create` would
# add the user's channels. Their mirrors, proxies and certificates are other settings, and still count.
conda_create() {
  local options=(--yes --quiet --override-channels --channel conda-forge --no-pin)
  # Only conda, and the mamba that was built on it, have packages that they add to each environment.
  if [[ $("$conda" create --help) == *--no-default-packages* ]]; then
    options+=(--no-default-packages)
  fi
  CONDA_OVERRIDE_CHANNELS_ENABLED=true MAMBA_OVERRIDE_CHANNELS_ENABLED=true \
    "$conda" create "${options[@]}" --prefix "$@"
}

create_environment() {
  local packages
  rm -rf "$prefix"
  if [[ $kind == venv ]]; then
    # shellcheck disable=SC2046  # One word for each package.
    install_packages $(system_packages) && python3 -m venv "$prefix" &&
      "$prefix/bin/python" -m pip install --no-compile --requirement "$specification"
  elif [[ -z $conda ]]; then
    fail "SKEW_ENVIRONMENT is conda, but none of micromamba, mamba and conda is on PATH"
  else
    mapfile -t packages < <(sed -n '/^dependencies:/,$ s/^ *- \([^ ]*\).*/\1/p' "$specification")
    conda_create "$prefix" "${packages[@]}"
  fi
}

check_cpu() {
  if [[ $kind == conda && $(uname -m) != x86_64 ]]; then
    fail "the conda environment is for x86-64 CPUs only, since its PyTorch uses MKL, and this is" \
      "$(uname -m). SKEW_ENVIRONMENT=venv takes PyTorch from pip, and is untested on such a CPU"
  fi
}

# Puts the environment's tools on PATH, creating it first if need be.
enter_environment() {
  if [[ ! -e $prefix/.complete ]]; then
    check_cpu
    mkdir -p "$cache" || fail "cannot create $cache; set SKEW_CACHE to a folder that can be written"
    {
      flock 9
      if [[ ! -e $prefix/.complete ]]; then
        say "preparing the $kind environment in $prefix (once; a few GB)"
        create_environment >&2 </dev/null || fail "could not prepare the environment; the cause is above"
        touch "$prefix/.complete"
      fi
    } 9>"$prefix.lock"
  fi
  export PATH=$prefix/bin:$PATH
  export CCACHE_DIR=${CCACHE_DIR:-$cache/ccache} CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=true
}

configure() {
  local options=(-DSKEW_WARNINGS_AS_ERRORS="${SKEW_WARNINGS_AS_ERRORS:-OFF}"
    -DPython3_EXECUTABLE="$prefix/bin/python")
  if [[ $kind == conda ]]; then
    options+=(-DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_LINKER_TYPE=LLD
      -DCMAKE_C_COMPILER="$prefix/bin/clang" -DCMAKE_CXX_COMPILER="$prefix/bin/clang++")
  fi
  local wanted="$root ${options[*]}"
  if [[ ! -e $build_dir/.configured || $(<"$build_dir/.configured") != "$wanted" ]]; then
    say "configuring $build_dir"
    cmake --fresh -S "$root" -B "$build_dir" --preset release --log-level=WARNING "${options[@]}" &&
      printf '%s' "$wanted" >"$build_dir/.configured"
  fi
}

# Builds a CMake target, such as `skew` or `all`. Its output goes to standard error.
build() {
  enter_environment
  mkdir -p "$build_dir" || fail "cannot create $build_dir"
  {
    flock 9
    # Stamped with the start, so that a file saved during the build counts as changed.
    touch "$build_dir/.started"
    { configure && cmake --build "$build_dir" --target "$1" --parallel "$(nproc)"; } >&2 </dev/null ||
      fail "the build failed; the cause is above"
    mv "$build_dir/.started" "$build_dir/.built-$1"
  } 9>"$build_dir/.lock"
}

# Whether `build` has nothing to do for this target. A folder's own time shows files that were added
# or removed.
is_up_to_date() {
  local stamp=$build_dir/.built-$1
  [[ -e $prefix/.complete && -x $build_dir/bin/skew && $stamp -nt $prefix/.complete &&
    -z $(cd "$root" && find CMakeLists.txt CMakePresets.json environment.yml scripts cmake base \
      graph generator compiler oracle targets reports fuzz python corpus -newer "$stamp" -print -quit) ]]
}

# side_environment NAME PACKAGE... prints the prefix of a further environment with these packages.
side_environment() {
  local other=$cache/$kind-$1
  enter_environment
  if [[ ! -e $other/.complete ]]; then
    say "preparing $other"
    rm -rf "$other"
    if [[ $kind == conda ]]; then
      conda_create "$other" "${@:2}"
    else
      python -m venv "$other" && "$other/bin/python" -m pip install --no-compile "${@:2}"
    fi >&2 </dev/null || fail "could not install ${*:2}; the cause is above"
    touch "$other/.complete"
  fi
  echo "$other"
}

# Prints the path of a Python that has this version of PyTorch.
python_with_pytorch() {
  local packages=(numpy "torch==$1") other
  [[ $kind == venv ]] || packages=(python=3.12 numpy setuptools "pytorch=$1=cpu_*")
  other=$(side_environment "pytorch-$1" "${packages[@]}") || exit
  echo "$other/bin/python"
}

# Prints the path of a Python that has the environment's PyTorch, ONNX Runtime and OpenVINO.
python_with_runtimes() {
  local packages=(onnxruntime==1.32.0 onnx==1.24.0 onnxscript==0.7.2 openvino==2026.5.1) other
  local site='import sysconfig; print(sysconfig.get_path("purelib"))'
  other=$prefix-runtimes-$(cksum <<<"${packages[*]}" | cut -d ' ' -f 1)
  enter_environment
  if [[ ! -e $other/.complete ]]; then
    say "preparing $other"
    {
      python -m venv --clear "$other" &&
        python -c "$site" >"$("$other/bin/python" -c "$site")/skew.pth" &&
        "$other/bin/python" -m pip install --quiet --no-compile "${packages[@]}"
    } >&2 </dev/null || fail "could not install ${packages[*]}; the cause is above"
    touch "$other/.complete"
  fi
  echo "$other/bin/python"
}
