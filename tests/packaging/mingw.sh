#!/usr/bin/env bash
# Cross-compiles the runtime for Windows, installs it, and links the game against the DLL.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

if ! command -v x86_64-w64-mingw32-g++-posix >/dev/null; then
  echo "Skipped: MinGW is not installed"
  exit 77
fi

step "The runtime"
# Unoptimised, each inline function takes a section, and binutils take minutes over that many.
build_joined -S "$checkout" --preset mingw -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS=-O1
quietly cmake --install build --prefix "$work/windows"

step "A game"
quietly cmake -S game -B found --toolchain "$checkout/cmake/mingw.cmake" \
  -DCMAKE_FIND_ROOT_PATH="$work/windows" -DCMAKE_PREFIX_PATH=/ \
  -DEMBERBOX_EXECUTABLE="$built/bin/emberbox"
quietly cmake --build found
[[ $(x86_64-w64-mingw32-objdump -p found/game.exe) == *"DLL Name: libemberbox.dll"* ]] ||
  fail "the game does not use the DLL"
x86_64-w64-mingw32-nm --demangle windows/lib/libemberbox.dll.a |
  refuse ' T (stbi|fmt::|emberbox::(fx|vm|molang|Json|LoadContext))' "the DLL exports its insides"
