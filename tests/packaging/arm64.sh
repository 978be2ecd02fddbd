#!/usr/bin/env bash
# Cross-compiles the runtime for AArch64. Under QEMU, NEON must give this machine's bits for every
# sample.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

if ! command -v aarch64-linux-gnu-g++ >/dev/null || ! command -v qemu-aarch64 >/dev/null; then
  echo "Skipped: it needs the packages g++-aarch64-linux-gnu and qemu-user"
  exit 77
fi

step "The runtime"
build_joined -S "$checkout" -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
  -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ \
  -DCMAKE_BUILD_TYPE=Release -DEMBERBOX_RENDER=OFF -DEMBERBOX_TOOLS=OFF -DEMBERBOX_ZSTD=OFF
quietly cmake --install build --prefix "$work/arm"
quietly aarch64-linux-gnu-g++ -std=c++20 -Iarm/include "$checkout/tests/packaging/hashes.cpp" \
  -Larm/lib -lemberbox -o hashes

step "The samples"
mapfile -t files < <(find "$checkout/samples" -name '*.fx.json' -o -name '*.model.json')
files=("$checkout/samples" "${files[@]}" "$checkout"/tests/data/*.fx.json)
"$built/bin/emberbox-hashes" "${files[@]}" >ours
qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH=arm/lib hashes "${files[@]}" >theirs
[[ $(head -1 theirs) == neon ]] || fail "it ran on $(head -1 theirs)"
diff <(tail -n +2 ours) <(tail -n +2 theirs) || fail "the bits differ"
echo "$(($(wc -l <ours) - 1)) hashes agree"
