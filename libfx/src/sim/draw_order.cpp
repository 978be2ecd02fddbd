#include "sim/draw_order.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "vectors.h"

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

void DrawOrder::Add(std::uint32_t kind, std::size_t first, std::size_t end, const Vec3* forward) {
  std::vector<Entry>& entries = forward != nullptr ? sorted_ : unsorted_;
  for (std::size_t quad = staged_ + first; quad < staged_ + end; ++quad) {
    entries.emplace_back(
        forward != nullptr ? FarthestFirst(Dot(list_.instances[quad].position, *forward)) : kind,
        kind, static_cast<std::uint32_t>(quad));
  }
}

void DrawOrder::Sort(std::span<Entry> entries, int bits) {
  std::array<std::array<std::uint32_t, 256>, 4> counts{};
  for (const Entry& entry : entries) {
#pragma GCC unroll 4
    for (int digit = 0; digit < 4; ++digit) {
      if (8 * digit < bits) ++counts[digit][entry.key >> 8 * digit & 255];
    }
  }
  std::span<Entry> from = entries;
  std::span<Entry> to = RoomFor(spare_, 0, entries.size());
  for (int shift = 0; shift < bits; shift += 8) {
    std::array<std::uint32_t, 256>& starts = counts[shift / 8];
    if (starts[from[0].key >> shift & 255] == entries.size()) continue;  // All have the one digit.
    std::uint32_t total = 0;
    for (std::uint32_t& start : starts) total += std::exchange(start, total);
    for (const Entry& entry : from) to[starts[entry.key >> shift & 255]++] = entry;
    std::swap(from, to);
  }
  if (from.data() != entries.data()) std::ranges::copy(from, entries.begin());
}

void DrawOrder::LimitRuns(std::span<Entry> entries) {
  if (kinds_.size() == 1) return;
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
      const auto end = std::find_if(entry, entries->end(),
                                    [&](const Entry& other) { return other.kind != kind; });
      const auto copy = [&](const auto* from, auto* to) {
        for (const Entry& one : std::span(entry, end)) *to++ = from[one.quad];
      };
      copy(list_.instances.data(), &out.instances[at]);
      if (batch.has_uvs) copy(list_.uvs.data(), &out.uvs[at]);
      if (batch.has_axes) copy(list_.axes.data(), &out.axes[at]);
      at += static_cast<std::size_t>(end - entry);
      entry = end;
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
