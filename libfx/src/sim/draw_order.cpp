#include "sim/draw_order.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

namespace emberbox::fx {
namespace {

/// Emitters whose quads mingle would make a batch of nearly every quad. Past this many, depth is
/// cut into slices, and within a slice each emitter is drawn whole.
constexpr std::size_t kMostRuns = 256;

template <typename T, typename Allocator>
std::span<T> RoomFor(std::vector<T, Allocator>& buffer, std::size_t first, std::size_t count) {
  if (buffer.size() < first + count) buffer.resize((first + count) * 3 / 2);
  return std::span(buffer).subspan(first, count);
}

/// Ascends as `depth` descends.
std::uint32_t FarthestFirst(float depth) {
  const auto bits = std::bit_cast<std::uint32_t>(std::isnan(depth) ? 0.0F : depth + 0.0F);
  return (bits >> 31) != 0 ? bits : 0x7fff'ffffU - bits;
}

}  // namespace

void DrawOrder::Reset() {
  staged_ = 0;
  kinds_.clear();
  sorted_.clear();
  unsorted_.clear();
}

ParticleStreams DrawOrder::Stage(std::size_t count) {
  return {RoomFor(list_.instances, staged_, count), RoomFor(list_.uvs, staged_, count),
          RoomFor(list_.axes, staged_, count)};
}

std::uint32_t DrawOrder::AddKind(const ParticleBatch& batch) {
  kinds_.push_back(batch);
  return static_cast<std::uint32_t>(kinds_.size() - 1);
}

void DrawOrder::Add(std::uint32_t kind, std::uint32_t quad, bool sorted, float depth) {
  (sorted ? sorted_ : unsorted_).push_back({sorted ? FarthestFirst(depth) : kind, kind, quad});
}

void DrawOrder::Sort(std::span<Entry> entries, int bits) {
  std::span<Entry> from = entries;
  std::span<Entry> to = RoomFor(spare_, 0, entries.size());
  for (int shift = 0; shift < bits; shift += 8) {
    std::array<std::uint32_t, 256> starts{};
    for (const Entry& entry : from) ++starts[entry.key >> shift & 255];
    std::uint32_t total = 0;
    for (std::uint32_t& start : starts) total += std::exchange(start, total);
    for (const Entry& entry : from) to[starts[entry.key >> shift & 255]++] = entry;
    std::swap(from, to);
  }
  if (from.data() != entries.data()) std::ranges::copy(from, entries.begin());
}

void DrawOrder::LimitRuns(std::span<Entry> entries) {
  std::size_t runs = 0;
  for (std::size_t i = 1; i < entries.size(); ++i)
    runs += entries[i].kind != entries[i - 1].kind ? 1 : 0;
  if (runs <= kMostRuns) return;
  const std::size_t slice =
      entries.size() / std::max<std::size_t>(kMostRuns / kinds_.size(), 1) + 1;
  for (Entry& entry : entries) entry.key = entry.kind;
  for (std::size_t first = 0; first < entries.size(); first += slice) {
    Sort(entries.subspan(first, std::min(slice, entries.size() - first)),
         static_cast<int>(std::bit_width(kinds_.size())));
  }
}

std::size_t DrawOrder::Write(const ParticleStreams& out, std::size_t at,
                             std::vector<ParticleBatch>& batches) {
  if (!unsorted_.empty()) Sort(unsorted_, static_cast<int>(std::bit_width(kinds_.size())));
  if (!sorted_.empty()) Sort(sorted_, 32);
  LimitRuns(sorted_);
  for (const std::vector<Entry>* entries : {&unsorted_, &sorted_}) {
    for (auto entry = entries->begin(); entry != entries->end();) {
      const std::uint32_t kind = entry->kind;
      ParticleBatch& batch = batches.emplace_back(kinds_[kind]);
      batch.first = static_cast<std::uint32_t>(at);
      for (; entry != entries->end() && entry->kind == kind; ++entry, ++at) {
        out.instances[at] = list_.instances[entry->quad];
        if (batch.has_uvs) out.uvs[at] = list_.uvs[entry->quad];
        if (batch.has_axes) out.axes[at] = list_.axes[entry->quad];
      }
      batch.count = static_cast<std::uint32_t>(at) - batch.first;
    }
  }
  return at;
}

void DrawOrder::GroupByBlend(std::vector<ParticleBatch>& batches) {
  if (std::ranges::is_sorted(batches, {}, &ParticleBatch::blend)) return;
  kinds_.assign(batches.begin(), batches.end());
  auto next = batches.begin();
  for (int blend = 0; blend <= static_cast<int>(ParticleBlend::kAdd); ++blend) {
    next = std::ranges::copy_if(kinds_, next, [&](const ParticleBatch& b) {
             return static_cast<int>(b.blend) == blend;
           }).out;
  }
}

}  // namespace emberbox::fx
