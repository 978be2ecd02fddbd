#!/usr/bin/env bash
# Builds Emberbox inside a game, from a git URL, with Qt, OpenGL and Assimp out of CMake's reach.
# The variants share one build folder, so each source file is compiled once.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

# A repository of the files as they are now, committed or not.
unset "${!GIT_@}"
export GIT_CONFIG_GLOBAL=/dev/null
git init --quiet --bare --initial-branch=main origin
git=(git -C "$checkout" --git-dir="$work/origin" --work-tree=.)
"${git[@]}" add CMakeLists.txt LICENSE cmake converters docs lib{core,fx,model,runtime} packaging \
  samples schemas
"${git[@]}" -c user.name=Test -c user.email=test@localhost commit --quiet --message=Snapshot

build() {
  build_joined -S game "$@"
  expect_hash build/game build/data/game.ebpack
}
needs() { readelf --dynamic "$1" | grep NEEDED; }

step "The runtime alone, static"
build -DREPOSITORY="file://$work/origin" -DEMBERBOX_EXECUTABLE="$built/bin/emberbox" \
  -DCMAKE_DISABLE_FIND_PACKAGE_{Qt6,OpenGL,assimp,GTest,SDL2,CLI11,Lua,TinyGLTF,glm}=ON
needs build/game | refuse emberbox "the runtime is not static"

step "The runtime alone, shared"
build -DEMBERBOX_SHARED=ON
[[ $(needs build/game) == *libemberbox* ]] || fail "the runtime is not shared"

step "With the tools"
rm build/data/game.ebpack
build -DEMBERBOX_SHARED=OFF -DEMBERBOX_TOOLS=ON -DEMBERBOX_INSTALL=ON -UEMBERBOX_EXECUTABLE \
  -DCMAKE_DISABLE_FIND_PACKAGE_{CLI11,Lua,TinyGLTF,glm}=OFF
emberbox=build/_deps/emberbox-build/bin/emberbox
quietly "$emberbox" check game/assets
quietly "$emberbox" convert game/assets/camper.model.json -o camper.glb
quietly "$built/bin/emberbox" pack game/assets -o same.ebpack --compress
cmp same.ebpack build/data/game.ebpack || fail "an unoptimised build packs other bytes"
# They are installed here, so show that nothing reached for them.
ninja -C build -t deps | refuse '/(qt6|E?GL|KHR|assimp)/' "those headers were included"
ldd "$emberbox" | refuse 'qt|libe?gl|assimp' "those libraries are loaded"

step "Installed, static"
quietly cmake --install build --prefix "$work/static"
play_installed "$work/static"
