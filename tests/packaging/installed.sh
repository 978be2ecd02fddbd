#!/usr/bin/env bash
# Makes the packages, unpacks them somewhere else, and uses them as a game's programmer would.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

step "Packages"
quietly cpack --config "$built/CPackConfig.cmake" -G TGZ -B packages
prefix="$work/moved here"
mkdir "$prefix"
unpack() { tar -xf packages/emberbox-*-"$1".tar.gz -C "$prefix" --strip-components=1; }
unpack runtime
find "$prefix" | refuse '/bin/|/internal/' "the runtime's package holds more than the runtime"
unpack tools
[[ ! -e "$prefix/bin/emberbox-editor" ]] || fail "the editor is not in a package of its own"
[[ -f "$prefix/share/emberbox/schemas/model.schema.json" ]] || fail "the schemas are missing"
# The program's own path is left out, since it would match a checkout at /emberbox.
find "$prefix"/lib* \( -name '*.cmake' -o -name '*.pc' \) \
  -exec sed 's|}/bin/emberbox|}|' {} + >settings
! grep -F -e "$checkout" -e "$built" settings || fail "those lines name the place of the build"

if command -v dpkg-deb >/dev/null; then
  quietly cpack --config "$built/CPackConfig.cmake" -G DEB -B packages \
    -D CPACK_COMPONENTS_ALL=tools -D CPACK_DEBIAN_PACKAGE_SHLIBDEPS=OFF
  [[ $(dpkg-deb --contents packages/emberbox-tools_*.deb) == *" ./usr/bin/emberbox"* ]] ||
    fail "the Debian package does not install into /usr"
fi

step "The tools find their own catalogue"
quietly "$prefix/bin/emberbox" pack game/assets -o out/x.ebpack --depfile out/x.d
grep -qF 'moved\ here/share/emberbox/models/humanoid.png' out/x.d || fail "$(cat out/x.d)"
quietly "$prefix/bin/emberbox" check --strict "$prefix"/share/emberbox/{models,effects}
if [[ -e "$built/libexec" ]]; then  # Meshes are read by a program of their own.
  quietly "$prefix/bin/emberbox" convert emberbox:cow -o out/cow.obj
  quietly "$prefix/bin/emberbox" check out/cow.obj
fi

step "A game"
play_installed "$prefix"

step "Every header, and the renderer"
mkdir whole
(cd "$prefix/include" && printf '#include <%s>\n' emberbox/*.h) >whole/main.cpp
cat >whole/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.25)
project(Whole LANGUAGES CXX)
find_package(Emberbox REQUIRED COMPONENTS runtime cli OPTIONAL_COMPONENTS render)
add_executable(whole main.cpp)
target_link_libraries(whole PRIVATE Emberbox::runtime $<TARGET_NAME_IF_EXISTS:Emberbox::render>)
END
if [[ -f "$prefix/include/emberbox/renderer.h" ]]; then
  echo 'auto* volatile create = &emberbox::Renderer::Create; int main() {}' >>whole/main.cpp
else
  echo 'int main() { return emberbox::Version().empty(); }' >>whole/main.cpp
fi
quietly cmake -S whole -B whole/build -DCMAKE_PREFIX_PATH="$prefix"
quietly cmake --build whole/build
whole/build/whole

if [[ -e "$built/bin/emberbox-editor" ]]; then
  step "The editor"
  unpack editor
  [[ -x "$prefix/bin/emberbox-editor" ]] || fail "the editor is missing"
  quietly desktop-file-validate "$prefix/share/applications/emberbox-editor.desktop"
fi
