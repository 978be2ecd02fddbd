// Luanti's wire format: big-endian and positional, with later versions' fields at the end.

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <concepts>
#include <tuple>
#include <utility>

#include "compression.h"
#include "emberbox/internal/limits.h"
#include "emberbox/internal/result.h"
#include "emberbox/luanti.h"

namespace emberbox::luanti {
namespace {

constexpr int kFirstTweenProtocol = 42;
constexpr std::size_t kMostInBatch = 1 << 18;

/// Reads fields in turn. From the first that does not fit, it leaves them as they are.
class Reader {
 public:
  explicit Reader(Payload bytes) : size_(bytes.size()), rest_(bytes) {}

  template <typename... Fields>
  void operator()(Fields&... fields) {
    (Read(fields), ...);
  }

  [[nodiscard]] bool more() const { return !cut_ && !rest_.empty(); }
  [[nodiscard]] bool cut() const { return cut_; }

  /// A length and that many bytes.
  std::optional<Payload> Chunk() {
    std::uint32_t size = 0;
    Read(size);
    return Take(size);
  }

  /// For a value that fits but that no server sends, which suggests the wrong layout.
  void Doubt(bool odd) { doubts_ += odd ? 1 : 0; }
  void Fail(std::string cause) {
    if (error_.empty()) error_ = std::move(cause);
    cut_ = true;
  }

  /// Lower is a better sign that the right layout was read. Odd values count for more than an
  /// error, or a damaged packet would pass for a short one of the other layout.
  [[nodiscard]] std::tuple<int, bool, bool> Misfit() const {
    const bool ends_exactly = !cut_ && rest_.empty();
    return {doubts_ - (ends_exactly ? 4 : 0), !error_.empty(), cut_};
  }

  /// False after an error.
  bool Report(Diagnostics& diagnostics) const {
    if (!error_.empty()) {
      diagnostics.Error({}, error_);
      return false;
    }
    if (cut_) {
      diagnostics.Warning({}, fmt::format("the packet ends early, after {} bytes; the fields that "
                                          "it lacks keep their defaults",
                                          size_));
    }
    if (not_finite_) diagnostics.Warning({}, "numbers that are not finite are read as 0");
    return true;
  }

 private:
  std::optional<Payload> Take(std::size_t size) {
    cut_ = cut_ || size > rest_.size();
    if (cut_) return std::nullopt;
    return std::exchange(rest_, rest_.subspan(size)).first(size);
  }

  template <std::unsigned_integral T>
  void Read(T& value) {
    const std::optional<Payload> bytes = Take(sizeof(T));
    if (!bytes) return;
    std::uint32_t bits = 0;
    for (const std::uint8_t byte : *bytes) bits = bits << 8 | byte;
    Doubt(std::same_as<T, bool> && bits > 1);
    value = static_cast<T>(bits);
  }

  void Read(float& value) {
    auto bits = std::bit_cast<std::uint32_t>(value);
    Read(bits);
    value = std::bit_cast<float>(bits);
    Doubt(value != 0 && !(std::abs(value) > 1e-20F && std::abs(value) < 1e9F));
    not_finite_ = not_finite_ || !std::isfinite(value);
    if (!std::isfinite(value)) value = 0;
  }

  void Read(std::string& text) {
    if (const std::optional<Payload> bytes = Chunk()) text = AsText(*bytes);
  }

  template <std::size_t kSize>
  void Read(std::array<float, kSize>& vector) {
    for (float& component : vector) Read(component);
  }

  template <typename T>
  void Read(Range<T>& range) {
    (*this)(range.min, range.max, range.bias);
  }

  template <typename T>
  void Read(Tween<T>& tween) {
    std::uint8_t style = 0;
    (*this)(style, tween.reps, tween.start, tween.first);
    Doubt(style > 3 || tween.reps == 0 || tween.start < 0 || tween.start > 1);
    tween.style = style > 3 ? TweenStyle::kForward : static_cast<TweenStyle>(style);
    tween.last = tween.first;
    Read(tween.last);
  }

  void Read(Animation& animation) {
    std::uint8_t type = 0;
    Read(type);
    Animation read;
    if (type == 1) {
      (*this)(read.width, read.height, read.length);
    } else if (type == 2) {
      std::uint8_t columns = 0;
      std::uint8_t rows = 0;
      (*this)(columns, rows, read.length);
      read.width = columns;
      read.height = rows;
    } else {
      return Doubt(type != 0);
    }
    read.type = static_cast<Animation::Type>(type);
    if (!cut_) animation = read;
  }

  std::size_t size_;
  Payload rest_;
  bool cut_ = false;
  bool not_finite_ = false;
  int doubts_ = 0;
  std::string error_;
};

/// Returns whether an animation belongs to it.
bool ReadSpriteProperties(Reader& read, Sprite& sprite) {
  std::uint8_t flags = 0;
  read(flags);
  const int blend = flags >> 1 & 7;
  if (blend > static_cast<int>(Blend::kClip)) {
    read.Fail(fmt::format("the packet has blend mode {}, and Luanti's are 0 to 4", blend));
  } else {
    sprite.blend = static_cast<Blend>(blend);
  }
  read(sprite.alpha, sprite.scale);
  return (flags & 1) != 0;
}

void ReadNode(Reader& read, Traits& traits) {
  read(traits.node, traits.param2, traits.node_tile);
  if (traits.node == Traits::kNoNode) traits.param2 = 0;  // Servers leave it uninitialised.
}

void ReadAttractor(Reader& read, Attractor& attract) {
  std::uint8_t kind = 0;
  read(kind);
  if (kind > static_cast<int>(Attractor::Kind::kPlane)) {
    return read.Fail(fmt::format("the packet has attractor {}, and Luanti's are 0 to 3", kind));
  }
  attract.kind = static_cast<Attractor::Kind>(kind);
  if (attract.kind == Attractor::Kind::kNone) return;
  std::uint8_t flags = 1;
  read(attract.strength, attract.origin, attract.origin_object, flags);
  attract.kill = (flags & 1) != 0;
  if (attract.kind != Attractor::Kind::kPoint) read(attract.direction, attract.direction_object);
}

/// What 5.6 added at the end.
void ReadExtensions(Reader& read, Spawner& spawner) {
  Sprite& texture = spawner.traits.texture;
  if (ReadSpriteProperties(read, texture)) read(texture.animation);
  read(spawner.drag, spawner.jitter, spawner.bounce);
  ReadAttractor(read, spawner.attract);
  std::uint16_t count = 0;
  read(spawner.radius, count);
  while (spawner.texpool.size() < count) {
    Sprite sprite;
    const bool animated = ReadSpriteProperties(read, sprite);
    read(sprite.name);
    if (read.cut()) return;
    if (animated) read(sprite.animation);
    spawner.texpool.push_back(std::move(sprite));
  }
}

/// With `whole_tweens`, the layout of protocol 42 on. Before that, the five oldest fields have
/// their first frames at the start, and the rest near the end or not at all.
Spawner ReadLayout(Reader& read, bool whole_tweens) {
  Spawner spawner;
  const auto each_old_field = [&](const auto& visit) {
    for (auto* field : {&spawner.pos, &spawner.vel, &spawner.acc}) visit(*field);
    for (auto* field : {&spawner.exptime, &spawner.size}) visit(*field);
  };
  read(spawner.amount, spawner.time);
  each_old_field([&](auto& field) {
    if (whole_tweens) return read(field);
    read(field.first.min, field.first.max);
    field.last = field.first;
  });
  Traits& traits = spawner.traits;
  read(traits.collides, traits.texture.name, spawner.id, traits.vertical, traits.dies_on_collision,
       spawner.attached, traits.animation, traits.glow, traits.collides_with_objects);
  if (!whole_tweens && !read.more()) return spawner;
  ReadNode(read, traits);
  if (!whole_tweens) {
    if (!read.more()) return spawner;
    each_old_field([&](auto& field) {
      read(field.first.bias);
      field.last = field.first;
    });
    each_old_field([&](auto& field) { read(field.last); });
  }
  ReadExtensions(read, spawner);
  return spawner;
}

}  // namespace

std::optional<Spawner> ReadSpawner(Payload payload, int protocol, Diagnostics& diagnostics) {
  Reader read(payload);
  Spawner spawner = ReadLayout(read, protocol >= kFirstTweenProtocol);
  if (protocol <= 0) {
    Reader newer(payload);
    Spawner other = ReadLayout(newer, true);
    if (newer.Misfit() < read.Misfit()) {
      read = std::move(newer);
      spawner = std::move(other);
    }
  }
  if (!read.Report(diagnostics)) return std::nullopt;
  return spawner;
}

std::optional<Particle> ReadParticle(Payload payload, Diagnostics& diagnostics) {
  Reader read(payload);
  Particle particle;
  Traits& traits = particle.traits;
  read(particle.pos, particle.vel, particle.acc, particle.exptime, particle.size, traits.collides,
       traits.texture.name, traits.vertical, traits.dies_on_collision, traits.animation,
       traits.glow, traits.collides_with_objects);
  if (read.more()) ReadNode(read, traits);
  if (read.more()) read(particle.drag, particle.jitter, particle.bounce);
  if (read.more()) ReadSpriteProperties(read, traits.texture);
  if (!read.Report(diagnostics)) return std::nullopt;
  return particle;
}

std::optional<std::vector<Particle>> ReadParticleBatch(Payload payload, Diagnostics& diagnostics) {
  const std::optional<Payload> packed = Reader(payload).Chunk();
  const Result<Bytes> bytes =
      packed ? Decompress(*packed, limits::kFileBytes) : Failure("its data ends early");
  if (!bytes) {
    diagnostics.Error({}, "cannot inflate the batch of particles: " + bytes.error());
    return std::nullopt;
  }
  std::vector<Particle> particles;
  Reader read(*bytes);
  for (std::size_t count = 0; read.more(); ++count) {
    if (count == kMostInBatch) {
      diagnostics.Error({}, fmt::format("a batch holds at most {} particles", kMostInBatch));
      return std::nullopt;
    }
    const std::optional<Payload> one = read.Chunk();
    if (!one) break;
    std::optional<Particle> particle = ReadParticle(*one, diagnostics);
    if (!particle) return std::nullopt;
    particles.push_back(std::move(*particle));
  }
  if (read.cut()) diagnostics.Warning({}, "the batch ends within a particle, which is left out");
  return particles;
}

std::optional<std::uint32_t> ReadDelete(Payload payload, Diagnostics& diagnostics) {
  Reader read(payload);
  std::uint32_t id = 0;
  read(id);
  if (!read.cut()) return id;
  diagnostics.Error({}, "the packet ends before the id of the spawner to delete");
  return std::nullopt;
}

}  // namespace emberbox::luanti
