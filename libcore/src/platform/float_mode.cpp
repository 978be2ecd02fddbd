#include "emberbox/internal/exact_math.h"

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>
#endif

namespace emberbox {
namespace {

using Mode = unsigned long long;

#if defined(__x86_64__) || defined(_M_X64)
constexpr Mode kControlBits = 0xFFC0;  // Flush-to-zero, rounding, traps, denormals-are-zero.
constexpr Mode kStandard = 0x1F80;
Mode GetMode() { return _mm_getcsr(); }
void SetMode(Mode mode) { _mm_setcsr(static_cast<unsigned>(mode)); }
#elif defined(__aarch64__)
constexpr Mode kControlBits = 0x1C0'9F00;  // Flush-to-zero, rounding, traps.
constexpr Mode kStandard = 0;
Mode GetMode() {
  Mode mode = 0;
  __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
void SetMode(Mode mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode)); }
#else
constexpr Mode kControlBits = 0;
constexpr Mode kStandard = 0;
Mode GetMode() { return 0; }
void SetMode(Mode /*mode*/) {}
#endif

}  // namespace

StandardFloatMode::StandardFloatMode() : saved_(GetMode()) {
  if ((saved_ & kControlBits) != kStandard) SetMode((saved_ & ~kControlBits) | kStandard);
}

StandardFloatMode::~StandardFloatMode() {
  if ((saved_ & kControlBits) != kStandard) SetMode(saved_);
}

}  // namespace emberbox
