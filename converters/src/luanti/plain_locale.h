#pragma once

#include <clocale>
#include <string>

#if defined(__APPLE__)
#include <xlocale.h>
#endif

namespace emberbox::luanti {

/// While it lives, this thread has the "C" locale. Lua reads and writes numbers by the locale, and
/// the editor runs in its user's.
class PlainLocale {
 public:
  PlainLocale(const PlainLocale&) = delete;
  PlainLocale& operator=(const PlainLocale&) = delete;

#if defined(_WIN32)
  PlainLocale() { std::setlocale(LC_ALL, "C"); }
  ~PlainLocale() {
    std::setlocale(LC_ALL, before_.c_str());
    _configthreadlocale(sharing_);
  }

 private:
  int sharing_ = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
  std::string before_ = std::setlocale(LC_ALL, nullptr);
#else
  PlainLocale() = default;
  ~PlainLocale() {
    uselocale(before_);
    if (plain_ != nullptr) freelocale(plain_);
  }

 private:
  locale_t plain_ = newlocale(LC_ALL_MASK, "C", nullptr);
  locale_t before_ = uselocale(plain_);
#endif
};

}  // namespace emberbox::luanti
