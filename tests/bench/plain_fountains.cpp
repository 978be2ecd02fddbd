// The fountain in two common designs, written as their authors would in C++, and its memory
// traffic.

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <numbers>
#include <random>

#include "contender.h"
#include "emberbox/particle_draw.h"

namespace emberbox::bench {
namespace {

constexpr auto kDt = static_cast<float>(kStep);

struct Spark {
  Vec3 position{};
  Vec3 velocity{};
  float age = 0;
  float lifetime = 0;
  float size = 0;
  float angle = 0;
  float spin = 0;
};

/// Births, and the fountain's curves as tables.
class Source {
 public:
  using Look = std::array<float, 5>;  // Size and colour.

  explicit Source(int particles) : per_step_(particles / 1.5 * kStep) {
    constexpr std::array kTimes{0.0F, 0.2F, 0.7F, 1.0F};
    constexpr std::array<Look, 4> kKeys{{{0.2F, 1, 1, 0.8F, 0},
                                         {1, 1, 0.6F, 0.1F, 1},
                                         {0.8F, 0.8F, 0.2F, 0, 0.8F},
                                         {0, 0.2F, 0.2F, 0.2F, 0}}};
    for (std::size_t i = 0; i < table_.size(); ++i) {
      const float t = std::min(static_cast<float>(i) / 63, 1.0F);
      const std::size_t k = t < 0.2F ? 0 : t < 0.7F ? 1 : 2;
      table_[i] = Mix(kKeys[k], kKeys[k + 1], (t - kTimes[k]) / (kTimes[k + 1] - kTimes[k]));
    }
  }

  template <typename Add>
  void Bear(const Add& add) {
    for (owed_ += per_step_; owed_ >= 1; --owed_) {
      const float y = Between(-1, 1);
      const float turn = Between(0, 2 * std::numbers::pi_v<float>);
      const float x = std::sqrt(1 - y * y) * std::cos(turn);
      const float z = std::sqrt(1 - y * y) * std::sin(turn);
      const float speed = Between(2, 5);
      add(Spark{{x / 2, y / 2, z / 2},
                {x * speed, y * speed, z * speed},
                0,
                Between(1, 2),
                Between(0.1F, 0.3F),
                Between(0, 360),
                Between(-170, 170)});
    }
  }

  [[nodiscard]] Look LookAt(float life) const {
    const auto i = static_cast<int>(life * 63);
    return Mix(table_[i], table_[i + 1], life * 63 - static_cast<float>(i));
  }

 private:
  static Look Mix(Look a, const Look& b, float share) {
    for (std::size_t c = 0; c < a.size(); ++c) a[c] += (b[c] - a[c]) * share;
    return a;
  }
  float Between(float low, float high) {
    return std::uniform_real_distribution(low, high)(random_);
  }

  double per_step_;
  double owed_ = 0;
  std::minstd_rand random_{1};
  std::array<Look, 65> table_{};
};

void Fall(Vec3& position, Vec3& velocity) {
  velocity[1] -= 9.8F * kDt;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    velocity[axis] *= 1 - 0.3F * kDt;
    position[axis] += velocity[axis] * kDt;
  }
}

ParticleInstance Quad(const Vec3& at, float angle, float size, const Source::Look& look) {
  const auto byte = [&](std::size_t c) { return static_cast<std::uint8_t>(look[c] * 255); };
  return {{at[0], at[1] - 2, at[2] - 10},
          angle,
          {size * look[0], size * look[0]},
          {byte(1), byte(2), byte(3), byte(4)}};
}

class ArrayFountain final : public Contender {
 public:
  explicit ArrayFountain(int particles)
      : source_(particles), room_(static_cast<std::size_t>(particles) * 21 / 20 + 100) {
    for (std::size_t i = room_; i-- > 0;) free_.push_back(i);
  }

  void Step() override {
    for (std::size_t i = 0; i < room_; ++i) {
      if (alive_[i] == 0) continue;
      age_[i] += kDt;
      if (age_[i] >= lifetime_[i]) {
        alive_[i] = 0;
        free_.push_back(i);
        continue;
      }
      look_[i] = source_.LookAt(age_[i] / lifetime_[i]);
      Fall(position_[i], velocity_[i]);
      angle_[i] += spin_[i] * kDt;
    }
    source_.Bear([&](const Spark& spark) {
      if (free_.empty()) return;
      const std::size_t i = free_.back();
      free_.pop_back();
      alive_[i] = 1;
      position_[i] = spark.position;
      velocity_[i] = spark.velocity;
      age_[i] = 0;
      lifetime_[i] = spark.lifetime;
      size_[i] = spark.size;
      angle_[i] = spark.angle;
      spin_[i] = spark.spin;
      look_[i] = source_.LookAt(0);
    });
  }

  std::size_t Draw() override {
    std::size_t count = 0;
    for (std::size_t i = 0; i < room_; ++i) {
      if (alive_[i] != 0) out_[count++] = Quad(position_[i], angle_[i], size_[i], look_[i]);
    }
    return count;
  }

 private:
  template <typename T>
  [[nodiscard]] std::vector<T> Array() const {
    return std::vector<T>(room_);
  }

  Source source_;
  std::size_t room_;
  std::vector<std::size_t> free_;
  std::vector<std::uint8_t> alive_ = Array<std::uint8_t>();
  std::vector<Vec3> position_ = Array<Vec3>(), velocity_ = Array<Vec3>();
  std::vector<float> age_ = Array<float>(), lifetime_ = Array<float>(), size_ = Array<float>(),
                     angle_ = Array<float>(), spin_ = Array<float>();
  std::vector<Source::Look> look_ = Array<Source::Look>();
  std::vector<ParticleInstance> out_ = Array<ParticleInstance>();
};

struct DequeParticle {
  virtual ~DequeParticle() = default;
  /// False once it is dead.
  virtual bool Tick() = 0;
  [[nodiscard]] virtual ParticleInstance Render(const Source& source) const = 0;
};

struct DequeSpark final : DequeParticle {
  explicit DequeSpark(const Spark& born) : spark(born), before(born.position) {}
  bool Tick() override {
    before = spark.position;
    Fall(spark.position, spark.velocity);
    spark.angle += spark.spin * kDt;
    return (spark.age += kDt) < spark.lifetime;
  }
  [[nodiscard]] ParticleInstance Render(const Source& source) const override {
    Vec3 at = before;
    for (std::size_t axis = 0; axis < 3; ++axis) at[axis] += (spark.position[axis] - at[axis]) / 2;
    return Quad(at, spark.angle, spark.size, source.LookAt(spark.age / spark.lifetime));
  }

  Spark spark;
  Vec3 before;
};

class DequeFountain final : public Contender {
 public:
  explicit DequeFountain(int particles)
      : source_(particles), out_(std::size_t{2} * particles + 100) {}

  void Step() override {
    for (std::size_t i = 0; i < particles_.size();) {
      if (particles_[i]->Tick()) {
        ++i;
        continue;
      }
      particles_[i] = particles_.back();
      particles_.pop_back();
    }
    source_.Bear(
        [&](const Spark& spark) { particles_.push_back(std::make_shared<DequeSpark>(spark)); });
  }

  std::size_t Draw() override {
    std::size_t count = 0;
    for (const auto& particle : particles_) out_[count++] = particle->Render(source_);
    return count;
  }

 private:
  Source source_;
  std::deque<std::shared_ptr<DequeParticle>> particles_;
  std::vector<ParticleInstance> out_;
};

#if defined(__x86_64__) && defined(__linux__)
#define EMBERBOX_WIDEST [[gnu::target_clones("avx2", "default")]]
#else
#define EMBERBOX_WIDEST
#endif

/// No wider, since GCC passes a vector that its target lacks through the stack.
using Eight [[gnu::vector_size(32)]] = float;

struct alignas(64) Line {
  std::array<float, 16> values{};
};

EMBERBOX_WIDEST void StreamStep(Eight* state, std::size_t count, std::size_t stride) {
  for (std::size_t i = 0; i < count; ++i) {
    const Eight last = state[7 * stride + i];
#pragma GCC unroll 7
    for (std::size_t array = 0; array < 7; ++array) state[array * stride + i] += last;
  }
}

EMBERBOX_WIDEST void StreamDraw(const Eight* state, std::size_t count, std::size_t stride,
                                Eight* out) {
  for (std::size_t i = 0; i < count; ++i) {
#pragma GCC unroll 8
    for (std::size_t array = 0; array < 8; ++array) out[8 * i + array] = state[array * stride + i];
  }
}

class Stream final : public Contender {
 public:
  explicit Stream(int particles)
      : lines_(particles / 16), state_(8 * (lines_ | 1)), out_(8 * lines_) {}

  void Step() override { StreamStep(Eights(state_), 2 * lines_, 2 * (lines_ | 1)); }
  std::size_t Draw() override {
    StreamDraw(Eights(state_), 2 * lines_, 2 * (lines_ | 1), Eights(out_));
    return lines_ * 16;
  }

 private:
  static Eight* Eights(AlignedVector<Line>& lines) {
    return reinterpret_cast<Eight*>(lines.data());
  }

  std::size_t lines_;
  AlignedVector<Line> state_;
  AlignedVector<Line> out_;
};

}  // namespace

ContenderPtr MakeArrayFountain(int particles) { return std::make_unique<ArrayFountain>(particles); }
ContenderPtr MakeDequeFountain(int particles) { return std::make_unique<DequeFountain>(particles); }
ContenderPtr MakeStream(int particles) { return std::make_unique<Stream>(particles); }

}  // namespace emberbox::bench
