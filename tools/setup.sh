# What the scripts in tools/ and .ci/run share. Source it from the project's root.
# shellcheck shell=bash

build_packages=(
  g++ cmake ninja-build pkg-config libsqlite3-dev libsqlitecpp-dev nlohmann-json3-dev
  libboost-program-options-dev libfmt-dev libxxhash-dev libsleef-dev libtbb-dev
  libopenmpi-dev openmpi-bin libjs-chart.js
)
test_packages=(
  libgtest-dev libgmock-dev librapidcheck-dev libbenchmark-dev sqlite3
  make python3-pandas r-cran-rsqlite # For the manual's examples.
)

# install_missing PACKAGE...
install_missing() {
  if ! command -v apt-get >/dev/null; then
    echo "The build needs your system's equivalents of these Debian packages: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# configure FOLDER [CMAKE_OPTION...]
configure() {
  local folder=$1 generator=()
  shift
  [[ -f $folder/CMakeCache.txt ]] || generator=(-G Ninja)
  cmake -S . -B "$folder" --log-level=WARNING "${generator[@]}" "$@"
}

set_up_program() {
  install_missing "${build_packages[@]}"
  configure build
  cmake --build build --parallel "$(nproc)" --target lockstep
}

# set_up_tests FOLDER [CMAKE_OPTION...]
set_up_tests() {
  install_missing "${build_packages[@]}" "${test_packages[@]}"
  configure "$@" -DLOCKSTEP_TESTS=ON
  cmake --build "$1" --parallel "$(nproc)"
}
