#!/usr/bin/env bash
# Checks that libemberbox needs no tool's library and exports none of its insides.
set -euo pipefail

symbols=$(nm --dynamic --defined-only --demangle "$1" | cut -d' ' -f3- | sed 's/(.*//')
grep -q '^emberbox::EffectWorld::Spawn' <<<"$symbols"
grep -q '^ebx_world_step$' <<<"$symbols"
if grep -Ev '^ebx_[a-z_]+$|^((typeinfo|typeinfo name|vtable) for )?emberbox::' <<<"$symbols" ||
  grep -E '^emberbox::(capi|frame|fx|vm|model|molang|format|fb|Json|LoadContext)' <<<"$symbols" ||
  readelf --dynamic "$1" | grep -Ei 'NEEDED.*(qt|libe?gl|assimp|lua)'; then
  echo "libemberbox should not have the above" >&2
  exit 1
fi
