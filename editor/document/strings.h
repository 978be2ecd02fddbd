#pragma once

#include <QString>
#include <filesystem>
#include <string_view>

namespace emberbox::editor {

[[nodiscard]] inline QString FromUtf8(std::string_view text) {
  return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

[[nodiscard]] inline QString FromPath(const std::filesystem::path& path) {
  const std::u8string text = path.generic_u8string();
  return FromUtf8({reinterpret_cast<const char*>(text.data()), text.size()});
}

[[nodiscard]] inline std::filesystem::path ToPath(const QString& text) {
  const QByteArray bytes = text.toUtf8();
  return std::u8string(bytes.begin(), bytes.end());
}

}  // namespace emberbox::editor
