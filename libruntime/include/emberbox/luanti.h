#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "emberbox/api.h"
#include "emberbox/diagnostics.h"
#include "emberbox/effect_world.h"
#include "emberbox/geometry.h"

/// Luanti's particle packets. Fields have Luanti's meanings, units and defaults.
namespace emberbox::luanti {

template <typename T>
struct Range {
  T min{};
  T max{};
  float bias = 0;

  friend auto operator<=>(const Range&, const Range&) = default;
};

enum class TweenStyle : std::uint8_t { kForward, kReverse, kPulse, kFlicker };

template <typename T>
struct Tween {
  T first{};
  T last = first;
  TweenStyle style = TweenStyle::kForward;
  std::uint16_t reps = 1;
  float start = 0;

  friend auto operator<=>(const Tween&, const Tween&) = default;
};

struct Animation {
  enum class Type : std::uint8_t { kNone, kStrip, kSheet };

  Type type = Type::kNone;
  std::uint16_t width = 0;  ///< A strip's aspect, or a sheet's columns and rows.
  std::uint16_t height = 0;
  float length = 0;  ///< Seconds for a whole strip or one frame of a sheet; -k is k loops a life.

  friend auto operator<=>(const Animation&, const Animation&) = default;
};

enum class Blend : std::uint8_t { kAlpha, kAdd, kSubtract, kScreen, kClip };

struct Sprite {
  std::string name;  ///< A file name, perhaps with modifiers.
  Blend blend = Blend::kAlpha;
  Tween<float> alpha{1};
  Tween<Vec2> scale{{1, 1}};
  Animation animation;

  friend auto operator<=>(const Sprite&, const Sprite&) = default;
};

struct Attractor {
  enum class Kind : std::uint8_t { kNone, kPoint, kLine, kPlane };

  Kind kind = Kind::kNone;
  Tween<Range<float>> strength;
  Tween<Vec3> origin;
  Tween<Vec3> direction;
  std::uint16_t origin_object = 0;  ///< 0 for none, as with every object id.
  std::uint16_t direction_object = 0;
  bool kill = true;

  friend auto operator<=>(const Attractor&, const Attractor&) = default;
};

/// What spawners and single particles share.
struct Traits {
  static constexpr std::uint16_t kNoNode = 127;

  bool collides = false;
  bool dies_on_collision = false;
  bool collides_with_objects = false;
  bool vertical = false;
  std::uint8_t glow = 0;
  Sprite texture;
  Animation animation;
  std::uint16_t node = kNoNode;  ///< A content id of the server's.
  std::uint8_t param2 = 0;
  std::uint8_t node_tile = 0;

  friend auto operator<=>(const Traits&, const Traits&) = default;
};

struct Spawner {
  std::uint32_t id = 0;
  std::uint16_t amount = 1;
  float time = 1;
  std::uint16_t attached = 0;
  Tween<Range<Vec3>> pos;
  Tween<Range<Vec3>> vel;
  Tween<Range<Vec3>> acc;
  Tween<Range<Vec3>> drag;
  Tween<Range<Vec3>> jitter;
  Tween<Range<Vec3>> radius;
  Tween<Range<float>> exptime{{1, 1}};
  Tween<Range<float>> size{{1, 1}};  ///< In tenths of a metre.
  Tween<Range<float>> bounce;
  Attractor attract;
  Traits traits;
  std::vector<Sprite> texpool;

  friend auto operator<=>(const Spawner&, const Spawner&) = default;
};

struct Particle {
  Vec3 pos{};
  Vec3 vel{};
  Vec3 acc{};
  float exptime = 1;
  float size = 1;
  Vec3 drag{};
  Range<Vec3> jitter;
  Range<float> bounce;
  Traits traits;

  friend auto operator<=>(const Particle&, const Particle&) = default;
};

/// A packet's bytes after its command id.
using Payload = std::span<const std::uint8_t>;

/// These read to the end of what the version defines, and ignore what follows. A short packet
/// keeps what was read and defaults the rest, with a warning; a number that is not finite becomes
/// 0, with another. Nothing, with an error, if a packet names a blend mode or attractor that does
/// not exist. With a `protocol` of 0, the spawner's layout is told from its bytes.
[[nodiscard]] EMBERBOX_API std::optional<Spawner> ReadSpawner(Payload payload, int protocol,
                                                              Diagnostics& diagnostics);
[[nodiscard]] EMBERBOX_API std::optional<Particle> ReadParticle(Payload payload,
                                                                Diagnostics& diagnostics);
/// Nothing, with an error, if it is not zstd data or inflates past 128 MiB.
[[nodiscard]] EMBERBOX_API std::optional<std::vector<Particle>> ReadParticleBatch(
    Payload payload, Diagnostics& diagnostics);
/// The id of the spawner to delete.
[[nodiscard]] EMBERBOX_API std::optional<std::uint32_t> ReadDelete(Payload payload,
                                                                   Diagnostics& diagnostics);

enum class Command : std::uint16_t {
  kSpawnParticle = 0x46,
  kAddSpawner = 0x47,
  kDeleteSpawner = 0x53,
  kSpawnParticleBatch = 0x64,
};

struct ClientOptions {
  int protocol = 0;  ///< As agreed with the server; 0 if it is not known.
  std::uint64_t seed = 0;
  /// The bytes of the image file with this name, or none. The name never holds a folder.
  std::function<std::vector<std::uint8_t>(std::string_view name)> media;
  /// Where to look for the images that `media` does not have.
  std::vector<std::filesystem::path> folders;
};

/// Plays packets into a world as they arrive. It is for one thread at a time.
///
///     luanti::Client client(world, {.protocol = 47, .folders = {media_folder}});
///     client.Receive(command, payload, diagnostics);
///
/// The world's Host gets the server's ids: content ids and param2 in FindTile, and object ids in
/// FindObject. For object 0, which is the world itself, it should return a default Placement.
class EMBERBOX_API Client {
 public:
  /// `world` must outlive the client.
  explicit Client(EffectWorld& world, ClientOptions options = {});
  Client(Client&&) noexcept;
  Client& operator=(Client&&) noexcept;
  ~Client();

  /// False, with an error, if the packet cannot be played. A spawner that takes the id of another
  /// replaces it. Particles outlive a spawner that is replaced or deleted.
  bool Receive(Command command, Payload payload, Diagnostics& diagnostics);

  /// The effect that plays the spawner with this id; null once that has ended or been deleted.
  [[nodiscard]] EffectHandle FindSpawner(std::uint32_t id) const;

  /// How many effects it has compiled. Packets share one if they differ only in place, objects or
  /// node, and single particles also in velocity, acceleration, lifetime or size.
  [[nodiscard]] std::size_t compiled_count() const;

  /// Makes later packets look for their images again, as after new media have arrived.
  void ForgetMedia();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace emberbox::luanti
