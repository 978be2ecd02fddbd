// The end of a loop that writes records: it packs the bytes, and turns eight vectors of one word
// each into eight vectors of whole records.

#include <bit>

#include "vm/native/loop.h"

namespace emberbox::vm::native {
namespace {

using Id = std::uint32_t;
using Words = std::array<Id, RecordLayout::kWords>;

class RecordWriter {
 public:
  RecordWriter(Context& context, Loop& loop) : context_(context), values_(loop.values) {}

  Id Pack(std::span<const RecordField, 4> fields) {
    PoolEntry entry;
    entry.fill(std::bit_cast<std::uint32_t>(255.0F));
    const Id most = Constant(entry);
    // Narrowing holds what is negative at 0, and NaN has become the most negative integer.
    std::array<Id, 4> channels{};
    for (std::size_t c = 0; c < channels.size(); ++c) {
      const Id scaled = Do(Code::kMultiply, fields[c].value, most);
      channels[c] = Do(Code::kToNearest, fields[c].modest ? scaled : Do(Code::kMin, most, scaled));
    }
    const Id low = Do(Code::kNarrowTo16, channels[0], channels[1]);
    const Id bytes = Do(Code::kNarrowTo8, low, Do(Code::kNarrowTo16, channels[2], channels[3]));
    for (std::uint32_t i = 0; i < entry.size(); ++i) entry[i] = 0x0c08'0400 + i % 4 * 0x0101'0101;
    return Do(Code::kShuffleBytes, bytes, Constant(entry));
  }

  void Write(const Words& words) {
    for (std::uint32_t half = 0; half < 2; ++half) {
      if (context_.lanes == 16) {
        WriteWide(words, half);
      } else {
        WriteNarrow(words, half);
      }
    }
  }

 private:
  /// Words `first` and the next, for the first two of each four lanes (half 0) or the other two.
  Id Zip(const Words& words, std::uint32_t first, std::uint32_t half) {
    return Do(half == 0 ? Code::kZipLow : Code::kZipHigh, words[first], words[first + 1]);
  }

  /// Four words from `first` on, for each of those two lanes.
  std::array<Id, 2> Fours(const Words& words, std::uint32_t first, std::uint32_t half) {
    const Id back = Zip(words, first + 2, half);
    if (words[first] == words[first + 1]) {  // As the sides of a square are.
      return {Do(Code::kShuffle, words[first], back, 0x40 + 0xa * half),
              Do(Code::kShuffle, words[first], back, 0xe5 + 0xa * half)};
    }
    const Id front = Zip(words, first, half);
    return {Do(Code::kShuffle, front, back, 0x44), Do(Code::kShuffle, front, back, 0xee)};
  }

  /// A vector is one record.
  void WriteNarrow(const Words& words, std::uint32_t half) {
    const std::array<Id, 2> fronts = Fours(words, 0, half);
    const std::array<Id, 2> backs = Fours(words, 4, half);
    for (std::uint32_t upper = 0; upper < 2; ++upper) {
      for (std::uint32_t odd = 0; odd < 2; ++odd) {
        Store(Do(Code::kShuffleHalves, fronts[odd], backs[odd], 0x20 + 0x11 * upper),
              4 * upper + 2 * half + odd);
      }
    }
  }

  /// A vector is two records.
  void WriteWide(const Words& words, std::uint32_t half) {
    const std::array pairs{Zip(words, 0, half), Zip(words, 2, half), Zip(words, 4, half),
                           Zip(words, 6, half)};
    for (std::uint32_t upper = 0; upper < 2; ++upper) {
      const std::uint32_t choice = upper == 0 ? 0x44 : 0xee;
      const Id front = Do(Code::kShuffleQuarters, pairs[0], pairs[1], choice);
      const Id back = Do(Code::kShuffleQuarters, pairs[2], pairs[3], choice);
      for (std::uint32_t quarter = 0; quarter < 2; ++quarter) {
        PoolEntry from;
        for (std::uint32_t i = 0; i < from.size(); ++i) {
          const std::uint32_t word = i % 8;
          from[i] = word / 2 * 8 + quarter * 4 + i / 8 * 2 + word % 2;
        }
        Store(Do(Code::kPermuteTwo, front, back, context_.Pooled(from)),
              4 * upper + 2 * quarter + half);
      }
    }
  }

  Id Add(const Value& value) {
    values_.push_back(value);
    return static_cast<Id>(values_.size() - 1);
  }
  Id Constant(const PoolEntry& entry) {
    return Add({Code::kConstant, kNone, kNone, context_.Pooled(entry), true});
  }
  Id Do(Code code, Id a, Id b = kNone, std::uint32_t detail = 0) {
    return Add({code, a, b, detail, values_[a].uniform && (b == kNone || values_[b].uniform)});
  }
  void Store(Id vector, std::uint32_t place) {
    Add({Code::kStoreRecords, vector, kNone, place * static_cast<std::uint32_t>(context_.lanes)});
  }

  Context& context_;
  std::pmr::vector<Value>& values_;
};

}  // namespace

void AppendRecords(Context& context, const std::array<RecordField, RecordLayout::kFields>& fields,
                   Loop& loop) {
  RecordWriter writer(context, loop);
  Words words{};
  for (std::size_t i = 0; i < 6; ++i) words[i] = fields[i].value;
  words[6] = writer.Pack(std::span(fields).subspan<6, 4>());
  words[7] = fields[10].value;
  writer.Write(words);
}

}  // namespace emberbox::vm::native
