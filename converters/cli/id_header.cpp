#include "id_header.h"

#include <fmt/core.h>

#include <map>

#include "emberbox/internal/files.h"
#include "emberbox/internal/text.h"

namespace emberbox::cli {
namespace {

/// Octal escapes keep the bytes whatever character set the compiler assumes. "?" starts trigraphs.
std::string StringLiteral(std::string_view text) {
  std::string out = "\"";
  for (const char c : text) {
    const bool plain = c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '?';
    out += plain ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
  }
  return out + '"';
}

}  // namespace

std::string MacroWord(std::string_view text) {
  std::string word;
  for (const char c : ToLower(text)) {
    if (c >= 'a' && c <= 'z') {
      word += static_cast<char>(c - 'a' + 'A');
    } else if (c >= '0' && c <= '9') {
      word += c;
    } else if (static_cast<unsigned char>(c) >= 0x80) {
      word += fmt::format("{:02X}", static_cast<unsigned char>(c));
    } else if (!word.empty() && word.back() != '_') {
      word += '_';
    }
  }
  if (word.ends_with('_')) word.pop_back();
  return word;
}

std::string IdHeader(std::span<const converters::AssetSource> assets, std::string_view prefix,
                     Diagnostics& diagnostics) {
  std::map<std::string_view, const converters::AssetSource*> by_name;
  for (const converters::AssetSource& asset : assets) by_name.emplace(asset.name, &asset);
  std::map<std::string, const converters::AssetSource*> by_word;
  std::string names;
  std::string ids;
  for (const auto& [name, asset] : by_name) {
    const std::string word = MacroWord(name);
    ids += fmt::format("  {}_ID_{} = {},\n", prefix, word, by_word.size());
    names += fmt::format("#define {}_NAME_{} {}\n", prefix, word, StringLiteral(name));
    if (const auto [owner, is_new] = by_word.try_emplace(word, asset); !is_new) {
      diagnostics.Add(
          FileError(asset->path, fmt::format("its id in the header, {}_ID_{}, is also that of {}",
                                             prefix, word, PathToUtf8(owner->second->path))));
    }
  }
  return fmt::format(
      "/* Written by emberbox pack. An id is the asset's index in the pack that was made with it. "
      "*/\n"
      "#ifndef {0}_ASSET_IDS_H\n#define {0}_ASSET_IDS_H\n\n"
      "enum {{\n{1}  {0}_ASSET_COUNT = {2}\n}};\n\n{3}\n#endif\n",
      prefix, ids, by_name.size(), names);
}

}  // namespace emberbox::cli
