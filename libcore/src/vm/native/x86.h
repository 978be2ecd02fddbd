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
enum Gpr : std::uint8_t { kRax = 0, kRcx = 1, kRdx = 2, kRsi = 6, kRdi = 7, kR8 = 8, kR10 = 10 };
inline constexpr std::uint8_t kNoIndex = 4;

struct Opcode {
  std::uint8_t byte;
  std::uint8_t map = 1;     ///< 0F, 0F38 or 0F3A.
  std::uint8_t prefix = 0;  ///< None, 66, F3 or F2.
};

/// A vector register, or else the memory at base + index + offset. `base` is one of the first
/// eight.
struct Place {
  std::optional<std::uint8_t> vector;
  std::uint8_t base = 0;
  std::uint8_t index = kNoIndex;
  std::int32_t offset = 0;
};

class Writer {
 public:
  Writer(std::pmr::vector<std::uint8_t>& code, bool wide) : code_(code), wide_(wide) {}

  [[nodiscard]] bool wide() const { return wide_; }
  [[nodiscard]] std::size_t size() const { return code_.size(); }

  void Bytes(std::initializer_list<std::uint8_t> bytes) { code_.insert(code_.end(), bytes); }
  void Integer(std::int32_t value) {
    for (int shift = 0; shift < 32; shift += 8)
      code_.push_back(static_cast<std::uint8_t>(value >> shift));
  }

  /// Completes the jump whose offset is the four bytes before `after`.
  void AimJumpHere(std::size_t after) {
    const auto distance = static_cast<std::uint32_t>(size() - after);
    std::memcpy(&code_[after - sizeof(distance)], &distance, sizeof(distance));
  }

  /// `reg` and `last` are the operands of the ModRM byte. `middle` is 0 where there is none.
  void Vector(Opcode opcode, unsigned reg, unsigned middle, const Place& last, unsigned mask = 0) {
    const auto byte = [this](unsigned value) { code_.push_back(static_cast<std::uint8_t>(value)); };
    const unsigned x = last.vector ? *last.vector >> 4 : last.index >> 3;
    const unsigned b = last.vector ? *last.vector >> 3 & 1 : 0;
    const unsigned high_bits = (~((reg >> 3 & 1) << 2 | x << 1 | b) & 7) << 5;
    byte(wide_ ? 0x62 : 0xc4);
    byte(high_bits | (wide_ ? (~reg & 16) : 0) | opcode.map);
    byte((~middle & 15) << 3 | 4 | opcode.prefix);
    if (wide_) byte(0x40 | (~middle & 16) >> 1 | mask);
    byte(opcode.byte);
    if (last.vector) return byte(0xc0 | (reg & 7) << 3 | (*last.vector & 7U));
    // EVEX scales a one-byte offset, so the choice is between none and four bytes.
    byte((last.offset != 0 ? 0x84 : 0x04) | (reg & 7) << 3);
    byte((last.index & 7U) << 3 | last.base);
    if (last.offset != 0) Integer(last.offset);
  }

 private:
  std::pmr::vector<std::uint8_t>& code_;
  bool wide_;
};

}  // namespace emberbox::vm::x86
