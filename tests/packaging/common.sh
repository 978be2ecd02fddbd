# shellcheck shell=bash
# Sourced by the tests here, whose one argument is the build folder. It leaves them in a fresh
# folder that holds the game.
set -euo pipefail

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
built=$(cd "$1" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp -r "$checkout/tests/packaging/game" .

export CMAKE_GENERATOR=Ninja CMAKE_BUILD_PARALLEL_LEVEL="${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
# No build type, so no optimisation and no debug data: they would treble the time.
export CMAKE_BUILD_TYPE=None
if command -v ccache >/dev/null; then
  export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR="$work"
  export CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
fi

step() { echo "== $1 (at $SECONDS s)"; }
fail() { echo "FAILED: $1" >&2 && exit 1; }

# Shows a command's output only if it fails.
quietly() { "$@" >"$work/log" 2>&1 || { cat "$work/log" && fail "$*"; }; }

# Configures build/, which holds Emberbox's sources, with these arguments, and builds it.
build_joined() {
  quietly cmake -B build -DCMAKE_PROJECT_Emberbox_INCLUDE="$checkout/tests/packaging/unity.cmake" "$@"
  cmake --build build -- -k 0 >"$work/log" 2>&1 && return
  apart+=$(sed -n 's/^FAILED: .*unity_\(.*\)_cxx\.cxx\.o.*/\1;/p' "$work/log" | tr -d '\n')
  echo "To be compiled apart: $apart"
  quietly cmake build -DAPART="$apart"
  quietly cmake --build build
}
apart=""

# Fails if standard input has a line that matches.
refuse() { ! grep -Ei -- "$1" || fail "$2"; }

# Checks that a game, given a pack, arrives at the state that the command finds from the JSON.
expect_hash() {
  local hash
  hash=$("$@") || fail "$*"
  "$built/bin/emberbox" dump game/assets/campfire.fx.json --time 1.5 --summary >"$work/dump"
  grep -qF "\"hash\": \"$hash\"" "$work/dump" || fail "$1 got $hash, not $(cat "$work/dump")"
}

# Builds the game against an installation in both ways, and plays it.
play_installed() {
  rm -rf found
  quietly cmake -S game -B found -DCMAKE_PREFIX_PATH="$1"
  quietly cmake --build found
  expect_hash found/game found/data/game.ebpack
  local -x PKG_CONFIG_PATH
  PKG_CONFIG_PATH=$(dirname "$(find "$1" -name emberbox.pc)")
  # Without -r, read undoes the backslashes that pkg-config puts before spaces.
  # shellcheck disable=SC2162
  read -a flags < <(pkg-config --cflags --libs emberbox)
  quietly cc -std=c99 -pedantic -Wall -Werror -Ifound game/main.c "${flags[@]}" -o configured
  expect_hash env LD_LIBRARY_PATH="$PKG_CONFIG_PATH/.." ./configured found/data/game.ebpack
}
