#pragma once

#include <cstdint>
#include <vector>

#include "emberbox/particle_draw.h"

namespace emberbox::fx {

/// Holds back the quads that cannot go straight to the caller, because they must be sorted or split
/// by surface, and then writes them in order. The caller's memory may be slow to read, so it is
/// never sorted in place. Its own lasts from draw to draw.
class DrawOrder {
 public:
  void Reset();

  /// Room for `count` more quads. Stream entry i of the result is quad `size() + i`.
  ParticleStreams Stage(std::size_t count);
  /// Describes a batch, all but its `first` and `count`, and returns its number.
  std::uint32_t AddKind(const ParticleBatch& batch);
  /// Keeps the quads from `first` to `end` of those just staged. With `forward`, they go from the
  /// farthest along it to the nearest, and equal ones keep their order.
  void Add(std::uint32_t kind, std::size_t first, std::size_t end, const Vec3* forward);
  void Commit(std::size_t count) { staged_ += count; }
  [[nodiscard]] std::size_t size() const { return staged_; }

  /// Writes from entry `at` on, appends the batches, and returns where it ended.
  std::size_t Write(const ParticleStreams& out, std::size_t at,
                    std::vector<ParticleBatch>& batches);

  /// Orders batches by blend, and otherwise leaves them as they are.
  void GroupByBlend(std::vector<ParticleBatch>& batches);

 private:
  struct Entry {
    Entry() = default;
    Entry(std::uint32_t sort_key, std::uint32_t its_kind, std::uint32_t its_quad)
        : key(sort_key), kind(its_kind), quad(its_quad) {}

    std::uint32_t key;
    std::uint32_t kind;
    std::uint32_t quad;
  };

  /// A stable radix sort on the low `bits` of each key.
  void Sort(std::span<Entry> entries, int bits);
  void LimitRuns(std::span<Entry> entries);

  ParticleDrawList list_;
  std::size_t staged_ = 0;
  std::vector<ParticleBatch> kinds_;
  std::vector<Entry> sorted_;
  std::vector<Entry> unsorted_;
  std::vector<Entry> spare_;
};

}  // namespace emberbox::fx
