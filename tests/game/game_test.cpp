// Runs samples/game on a display of its own, beside `emberbox pack --watch`.

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <functional>
#include <thread>

#include "emberbox/internal/image.h"
#include "support/support.h"

namespace emberbox::test {
namespace {

namespace fs = std::filesystem;

/// A program that runs until this goes, with both its streams in one file.
class Process {
 public:
  Process(std::vector<std::string> words, fs::path log) : log_(std::move(log)) {
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 1, log_.c_str(), O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_adddup2(&actions, 1, 2);
    EXPECT_EQ(posix_spawn(&id_, arguments[0], &actions, nullptr, arguments.data(), environ), 0);
    posix_spawn_file_actions_destroy(&actions);
  }
  ~Process() { Finish(SIGKILL); }
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// Sends `signal`, unless that is 0, and waits for the exit status.
  int Finish(int signal = 0) {
    int status = -1;
    if (id_ > 0 && kill(id_, signal) == 0) waitpid(std::exchange(id_, 0), &status, 0);
    return status;
  }

  [[nodiscard]] std::string output() const { return ReadText(log_); }
  [[nodiscard]] int Count(std::string_view word) const {
    const std::string text = output();
    int count = 0;
    for (auto at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) ++count;
    return count;
  }

 private:
  fs::path log_;
  pid_t id_ = 0;
};

bool Eventually(const std::function<bool()>& condition) {
  const auto limit = std::chrono::steady_clock::now() + std::chrono::seconds(90);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > limit) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return true;
}

/// How many pixels of the left or the right half pass `test`.
int CountPixels(const fs::path& file, bool right, bool (*test)(int red, int green, int blue)) {
  const Texture picture = DecodeImage(AsBytes(ReadText(file)), "").value();
  int count = 0;
  for (std::size_t i = 0; i < picture.rgba.size(); i += 4) {
    if ((i / 4 % picture.width >= picture.width / 2) == right)
      count += test(picture.rgba[i], picture.rgba[i + 1], picture.rgba[i + 2]) ? 1 : 0;
  }
  return count;
}

TEST(Game, DrawsBothHalvesOfTheScreenAndCountsItsParticles) {
  const TempFolder folder;
  Process game(
      {EMBERBOX_GAME, "--frames", "12", "--size", "480x270", "--screenshot", folder / "a.bmp"},
      folder / "log");
  ASSERT_EQ(game.Finish(), 0) << game.output();
  const std::string output = game.output();
  EXPECT_GT(std::stoi(output.substr(output.rfind("models") + 6)), 1000) << output;
  EXPECT_FALSE(Contains(output, "ebx_"));
  const auto is_grass = [](int r, int g, int b) { return g > r + 5 && g > b; };
  const auto is_fire = [](int r, int g, int b) { return r > 240 && g > 150 && b < r - 30; };
  EXPECT_GT(CountPixels(folder / "a.bmp", false, is_grass), 5000);
  EXPECT_GT(CountPixels(folder / "a.bmp", true, is_grass), 5000);
  EXPECT_GT(CountPixels(folder / "a.bmp", false, is_fire), 20);
}

TEST(Game, ShowsAnEditAsItRunsAndKeepsTheOldAssetAfterABadOne) {
  const TempFolder folder;
  const fs::path pack = folder / "game.ebpack";
  const fs::path picture = folder / "a.bmp";
  fs::copy(SourcePath("samples/game/assets"), folder / "assets");
  std::vector<std::string> command{EMBERBOX_PROGRAM,
                                   "pack",
                                   "--watch",
                                   "-o",
                                   pack,
                                   folder / "assets",
                                   SourcePath("samples/effects/console/block_destroy.fx.json")};
  for (const std::string name : {"chicken", "cow", "creeper", "pig", "wolf", "zombie"})
    command.push_back(SourcePath("samples/models/" + name + ".model.json"));
  const Process packer(command, folder / "packer.log");
  ASSERT_TRUE(Eventually([&] { return fs::exists(pack); })) << packer.output();
  Process game({EMBERBOX_GAME, "--pack", pack, "--creatures", "6", "--size", "320x200",
                "--screenshot", picture},
               folder / "game.log");
  const auto next_magenta = [&] {
    const int pictures = game.Count("particles");
    EXPECT_TRUE(Eventually([&] { return game.Count("particles") > pictures; })) << game.output();
    return CountPixels(picture, false,
                       [](int r, int g, int b) { return r > 200 && g < 60 && b > 200; });
  };
  EXPECT_EQ(next_magenta(), 0);

  // The torches wear this effect, so their model is swapped too.
  folder.Write("assets/flame.fx.json",
               R"({"params": {"width": 0}, "emitters": [{"spawn": {"rate": 9,
      "bursts": [{"count": 1}]}, "look": {"size": 2, "color": "#ff00ff", "blend": "opaque"}}]})");
  ASSERT_TRUE(Eventually([&] { return game.Count("reloaded") == 1; })) << packer.output();
  EXPECT_GT(next_magenta(), 200);

  folder.Write("assets/flame.fx.json", R"({"emitters": [{"spawn": {"rate": "1 +"}}]})");
  ASSERT_TRUE(Eventually([&] { return packer.Count("flame.fx.json:1:") > 0; })) << packer.output();
  EXPECT_GT(next_magenta(), 200);

  folder.Write("game.ebpack", ReadText(pack).substr(0, 1000));
  ASSERT_TRUE(Eventually([&] { return game.Count("game.ebpack: error") > 0; })) << game.output();
  EXPECT_GT(next_magenta(), 200);
  EXPECT_EQ(game.Count("reloaded"), 1);
  EXPECT_EQ(game.Finish(SIGTERM), 0) << game.output();
}

}  // namespace
}  // namespace emberbox::test
