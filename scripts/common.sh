# shellcheck shell=bash
# Set-up that the scripts here and .ci/run share. They source it from the top folder.

# Installs whichever of the named Debian packages are missing, as root or through sudo.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so nothing is installed. scripts/packages.txt lists what is needed." >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null |
      grep -qx installed || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "Run this as root, or have these packages installed: ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --yes --no-install-recommends "${missing[@]}" >/dev/null
}

# Installs the packages of scripts/packages.txt that stand above the line "# $1".
install_packages_above() {
  local packages
  mapfile -t packages < <(sed "/^# $1\$/,\$d" scripts/packages.txt | grep -v '^#')
  install_packages "${packages[@]}"
}

# Configures build/, keeping the generator and settings of one that is there already.
configure() {
  if [[ -f build/CMakeCache.txt ]]; then
    cmake -B build "$@" >/dev/null
  else
    cmake --preset default "$@" >/dev/null
  fi
}

# Builds a preset from joined sources, then apart those that did not compile together. Further
# arguments go to CMake.
build_joined() {
  local preset=$1 log apart
  shift
  log=$(mktemp)
  cmake --preset "$preset" -DCMAKE_PROJECT_Emberbox_INCLUDE="$PWD/tests/packaging/unity.cmake" \
    "$@" >/dev/null
  cmake --build --preset "$preset" --parallel "$(nproc)" -- -k 0 >"$log" 2>&1 || true
  apart=$(sed -n 's/^FAILED: .*unity_\(.*\)_cxx\.cxx\.o.*/\1;/p' "$log" | tr -d '\n')
  rm "$log"
  if [[ -n $apart ]]; then
    echo "To be compiled apart: $apart"
    cmake --preset "$preset" -DAPART="$apart" >/dev/null
  fi
  cmake --build --preset "$preset" --parallel "$(nproc)"
}
