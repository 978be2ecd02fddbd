#pragma once

#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <memory_resource>
#include <optional>
#include <vector>

/// Encodes the few x86-64 instructions that a loop needs, as VEX for 8 lanes or EVEX for 16.
namespace emberbox::vm::x86 {

/// General registers. The arguments arrive in rdi, rsi, rdx, rcx, r8 and r9.
// clang-format off
enum Gpr : std::uint8_t {
  kRax, kRcx, kRdx, kRbx, kNoIndex, kRbp, kRsi, kRdi, kR8, kR9, kR10, kR11, kR12, kR13, kR14, kR15
};
// clang-format on

enum Condition : std::uint8_t { kLess = 0x8c, kNotLess = 0x8d };

constexpr bool BelongsToCaller(Gpr gpr) { return gpr == kRbx || gpr == kRbp || gpr >= kR12; }

struct Opcode {
  std::uint8_t byte;
  std::uint8_t map = 1;     ///< 0F, 0F38 or 0F3A.
  std::uint8_t prefix = 0;  ///< None, 66, F3 or F2.
};

/// A vector register, or else the memory at base + (index << shift) + offset.
struct Place {
  std::optional<std::uint8_t> vector;
  Gpr base = kRax;
  Gpr index = kNoIndex;
  std::int32_t offset = 0;
  std::uint8_t shift = 0;
};

class Writer {
 public:
  Writer(std::pmr::vector<std::uint8_t>& code, bool wide) : code_(code), wide_(wide) {}

  [[nodiscard]] bool wide() const { return wide_; }
  [[nodiscard]] std::size_t size() const { return code_.size(); }

  void Bytes(std::initializer_list<std::uint8_t> bytes) { code_.insert(code_.end(), bytes); }
  void Integer(std::int32_t value) {
    for (int shift = 0; shift < 32; shift += 8) Byte(static_cast<unsigned>(value >> shift));
  }

  /// Completes the jump whose offset is the four bytes before `after`.
  void AimJumpHere(std::size_t after) {
    const auto distance = static_cast<std::uint32_t>(size() - after);
    std::memcpy(&code_[after - sizeof(distance)], &distance, sizeof(distance));
  }

  /// `reg` and `last` are the operands of the ModRM byte. `middle` is 0 where there is none.
  void Vector(Opcode opcode, unsigned reg, unsigned middle, const Place& last, unsigned mask = 0) {
    const unsigned x = last.vector ? *last.vector >> 4 : last.index >> 3;
    const unsigned b = last.vector ? *last.vector >> 3 & 1 : last.base >> 3;
    const unsigned high_bits = (~((reg >> 3 & 1) << 2 | x << 1 | b) & 7) << 5;
    const unsigned low_bits = (~middle & 15) << 3 | 4 | opcode.prefix;
    if (!wide_ && x == 0 && b == 0 && opcode.map == 1) {
      Byte(0xc5);
      Byte((high_bits & 0x80) | low_bits);
    } else {
      Byte(wide_ ? 0x62 : 0xc4);
      Byte(high_bits | (wide_ ? (~reg & 16) : 0) | opcode.map);
      Byte(low_bits);
    }
    if (wide_) Byte(0x40 | (~middle & 16) >> 1 | mask);
    Byte(opcode.byte);
    if (last.vector) return Byte(0xc0 | (reg & 7) << 3 | (*last.vector & 7U));
    Address(reg, last);
  }

  void Load(Gpr target, const Place& from) {
    Byte(0x48 | (target >> 3) << 2 | HighBits(from));
    Byte(0x8b);
    Address(target, from);
  }

  void Add(Gpr target, std::int32_t amount) {
    if (amount == 0) return;
    Byte(0x48 | target >> 3);
    Byte(0x81);
    Byte(0xc0 | (target & 7U));
    Integer(amount);
  }

  void Push(Gpr gpr) { Stack(0x50, gpr); }
  void Pop(Gpr gpr) { Stack(0x58, gpr); }

 private:
  static unsigned HighBits(const Place& place) { return (place.index >> 3) << 1 | place.base >> 3; }

  void Byte(unsigned value) { code_.push_back(static_cast<std::uint8_t>(value)); }

  void Stack(unsigned opcode, Gpr gpr) {
    if (gpr >= kR8) Byte(0x41);
    Byte(opcode | (gpr & 7U));
  }

  void Address(unsigned reg, const Place& place) {
    // EVEX scales a one-byte offset. Without any, rbp and r13 would mean that there is no base.
    const bool has_offset = place.offset != 0 || (place.base & 7) == kRbp;
    const bool is_short = !wide_ && place.offset >= -128 && place.offset < 128;
    const bool has_sib = place.index != kNoIndex || (place.base & 7) == kNoIndex;
    Byte((has_offset ? (is_short ? 0x40 : 0x80) : 0) | (reg & 7) << 3 |
         (has_sib ? 4 : place.base & 7U));
    if (has_sib) Byte(place.shift << 6U | (place.index & 7U) << 3 | (place.base & 7U));
    if (has_offset && is_short) Byte(static_cast<unsigned>(place.offset));
    if (has_offset && !is_short) Integer(place.offset);
  }

  std::pmr::vector<std::uint8_t>& code_;
  bool wide_;
};

}  // namespace emberbox::vm::x86
