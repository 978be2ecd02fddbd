#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory_resource>

#include "effect_data.h"
#include "emberbox/aligned_vector.h"

namespace emberbox::fx {

/// A structure of arrays. Each column has a vector of room past its last row.
class Columns {
 public:
  explicit Columns(std::size_t columns = 0, std::pmr::memory_resource* memory = nullptr)
      : values_(CacheLineAllocator<float>(memory)), columns_(columns) {}

  float* operator[](std::size_t column) { return values_.data() + column * stride_; }
  const float* operator[](std::size_t column) const { return values_.data() + column * stride_; }

  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] std::size_t stride() const { return stride_; }
  [[nodiscard]] std::size_t capacity() const { return capacity_; }
  [[nodiscard]] std::size_t bytes() const { return values_.size() * sizeof(float); }

  /// Makes room for `rows`, keeping the first `kept`.
  void Reserve(std::size_t rows, std::size_t kept, std::pmr::memory_resource* memory = nullptr) {
    if (rows <= capacity_) return;
    Columns grown(columns_, memory);
    grown.capacity_ = vm::Padded(rows);
    // An odd number of cache lines, so that columns do not compete for the same cache sets.
    grown.stride_ = (grown.capacity_ + vm::kVector) | vm::kVector;
    grown.values_.resize(grown.stride_ * columns_);
    for (std::size_t c = 0; c < columns_ && kept > 0; ++c) std::copy_n((*this)[c], kept, grown[c]);
    *this = std::move(grown);
  }

  /// For scratch memory of one block: it keeps nothing if it must grow.
  void Widen(std::size_t columns) {
    if (columns_ >= columns) return;
    *this = Columns(columns);
    Reserve(vm::kBlock, 0);
  }

  void Set3(std::size_t first, std::size_t row, const Vec3& value) {
    for (std::size_t axis = 0; axis < 3; ++axis) (*this)[first + axis][row] = value[axis];
  }
  [[nodiscard]] Vec3 Get3(std::size_t first, std::size_t row) const {
    return {(*this)[first][row], (*this)[first + 1][row], (*this)[first + 2][row]};
  }

  /// For the columns that hold integers.
  void SetBits(std::size_t column, std::size_t row, std::uint32_t bits) {
    (*this)[column][row] = std::bit_cast<float>(bits);
  }
  [[nodiscard]] std::uint32_t GetBits(std::size_t column, std::size_t row) const {
    return std::bit_cast<std::uint32_t>((*this)[column][row]);
  }

  [[nodiscard]] float Get(const stored::Port& port, std::size_t row) const {
    return port.column() < 0 ? port.value() : (*this)[port.column()][row];
  }

 private:
  AlignedVector<float> values_;
  std::size_t columns_;
  std::size_t capacity_ = 0;
  std::size_t stride_ = 0;
};

/// One value for each particle of a block, or one for them all.
struct Lanes {
  const float* values = nullptr;
  float constant = 0;

  Lanes() = default;
  explicit Lanes(float value) : constant(value) {}
  explicit Lanes(const float* each) : values(each) {}
  Lanes(const Columns& columns, const stored::Port& port)
      : values(port.column() < 0 ? nullptr : columns[port.column()]), constant(port.value()) {}

  float operator[](std::size_t lane) const { return values != nullptr ? values[lane] : constant; }
};

/// `value` rounded down and held within 0 to `most`. NaN is 0.
inline std::uint32_t ToCount(double value, std::size_t most = 0x7fff'ffff) {
  return value >= 1 ? static_cast<std::uint32_t>(std::min(value, static_cast<double>(most))) : 0;
}

}  // namespace emberbox::fx
