// What `emberbox pack` does for build systems and running games.

#include <fmt/core.h>

#include "program.h"

namespace emberbox::test {
namespace {

using PackOptions = Program;

constexpr const char* kSprite = R"({"emitters": [{"look": {"texture": "spark.png"}}]})";

TEST_F(PackOptions, TheBytesDependOnNeitherPlaceTimeLocaleNorThreads) {
  Succeed(fmt::format("cp -r {} a; mkdir far; cp -r a 'far/b é'",
                      ShellWord(SourcePath("samples/effects/spawners"))));
  Succeed("touch -d 2001-01-01 far/*/*; emberbox pack a -o x.ebpack --compress --header x.h");
  Succeed(
      "cd far; ls -r \"$PWD\"/b*/*.json > list; TZ=Asia/Tokyo LC_ALL=C.UTF-8 EMBERBOX_SIMD=scalar "
      "emberbox pack @list -o x.ebpack --compress --header x.h --threads 1");
  Succeed("cmp x.ebpack far/x.ebpack && cmp x.h far/x.h");
  Succeed("emberbox pack x.ebpack -o again.ebpack --compress && cmp x.ebpack again.ebpack");
}

TEST_F(PackOptions, TheHeaderNamesEveryAssetInC) {
  folder_.Write("in/mobs/Wild boar.model.json", Read("boar.model.json"));
  folder_.Write("in/é\"?.fx.json", Read("fountain.fx.json"));
  Succeed("emberbox pack fountain.fx.json in -o 2d.ebpack --header ids.h");
  folder_.Write("main.c", R"(#include <stdio.h>
    #include "ids.h"
    int main(void) {
      printf("%d %d %d %d %s %s", PACK2D_ID_FOUNTAIN, PACK2D_ID_MOBS_WILD_BOAR, PACK2D_ID_C3A9,
             PACK2D_ASSET_COUNT, PACK2D_NAME_MOBS_WILD_BOAR, PACK2D_NAME_C3A9);
    })");
  EXPECT_EQ(Succeed("cc -std=c99 -pedantic -Wall -Werror main.c && ./a.out"),
            "0 1 2 3 mobs/Wild boar é\"?");

  folder_.Write("in/mobs_wild-boar.fx.json", Read("fountain.fx.json"));
  EXPECT_TRUE(Fails("emberbox pack in -o x.ebpack --header x.h --prefix my", 1,
                    "in/mobs_wild-boar.fx.json: error: its id in the header, MY_ID_MOBS_WILD_BOAR, "
                    "is also that of in/mobs/Wild boar.model.json"));
  EXPECT_FALSE(Exists("x.ebpack"));
  EXPECT_TRUE(Fails("emberbox pack in -o x.ebpack --header ./x.ebpack", 2, "another of the"));
}

TEST_F(PackOptions, DiagnosticsCanBeJsonLines) {
  folder_.Write("a.fx.json", "{\n  \"emitters\": [}");
  const Json error = SucceedWithJson("! emberbox pack a.fx.json -o x --diagnostics json 2>&1");
  EXPECT_EQ(error["severity"].string(), "error");
  EXPECT_EQ(error["file"].string(), "a.fx.json");
  EXPECT_EQ(error["line"].integer(), 2);
  EXPECT_EQ(error["column"].integer(), 16);
  EXPECT_TRUE(Contains(Run("emberbox check a.fx.json").err, error["message"].string()));

  folder_.Write("a.fx.json", kSprite);
  const Json lines = SucceedWithJson(
      "echo [; emberbox check --strict --diagnostics json a.fx.json 2>&1 >/dev/null | "
      "sed 's/$/,/'; echo ]");
  EXPECT_EQ(lines[0]["severity"].string(), "warning");
  EXPECT_EQ(lines.items().back()["message"].string(), "--strict does not allow warnings");
}

TEST_F(PackOptions, TheDepfileCoversWhereABetterMatchWouldAppear) {
  folder_.Write("in/a.fx.json", kSprite);
  folder_.Write("shared/spark.png", SmallPng());
  Succeed("emberbox pack in/a.fx.json --search shared -o out/x.ebpack --depfile out/x.d");
  EXPECT_TRUE(Contains(Read("out/x.d"), "  in \\\n  in/a.fx.json \\\n  shared/spark.png\n"));
}

TEST_F(PackOptions, APackAmongItsSourcesIsNotOutOfDateAtOnce) {
  folder_.Write("build/CMakeCache.txt", "");
  folder_.Write("build/copy.fx.json", Read("fountain.fx.json"));
  folder_.Write("Makefile", "x.ebpack:\n\temberbox pack . -o $@ --depfile x.d\n-include x.d\n");
  EXPECT_TRUE(Contains(Succeed("make && touch build/log && make -q"), "Packed 2 assets"));
}

TEST_F(PackOptions, WatchFollowsEveryKindOfChangeAndKeepsTheLastGoodPack) {
  folder_.Write("one.png", SmallPng(1));
  folder_.Write("two.png", SmallPng(2));
  folder_.Write("spark.fx.json", kSprite);
  folder_.Write("watch.sh", R"sh(set -e
    emberbox pack in -o in.ebpack --watch > log 2>&1 &
    watcher=$!
    trap 'kill $watcher 2> /dev/null || true' EXIT
    await() {
      for try in $(seq 3000); do "$@" && return; sleep 0.02; done
      echo "never: $*"; cat log; exit 1
    }
    await_fresh() { emberbox pack in -o fresh.ebpack; await cmp -s fresh.ebpack in.ebpack; }

    await grep -q Watching log
    mkdir in; cp boar.model.json in; await_fresh
    cp spark.fx.json in; await grep -q 'texture "spark.png" cannot be found' log
    cp one.png in/spark.png; await_fresh
    cp two.png in/spark.png; await_fresh
    sed -i 's/"legSize": 5/"legSize": 6/' in/boar.model.json; await_fresh

    printf '\n\n{]' > in/boar.model.json; await grep -q 'in/boar.model.json:3:2: error' log
    cmp fresh.ebpack in.ebpack
    cp boar.model.json in; await_fresh
    mkdir in/more; mv in/boar.model.json in/more; await_fresh
    kill $watcher; wait $watcher
  )sh");
  Succeed("sh watch.sh");
  EXPECT_TRUE(Contains(Read("log"), "in.ebpack is left as it was"));
}

}  // namespace
}  // namespace emberbox::test
