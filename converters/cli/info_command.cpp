#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "asset_facts.h"
#include "commands.h"
#include "emberbox/internal/text.h"
#include "session.h"

namespace emberbox::cli {
namespace {

constexpr std::size_t kLabelWidth = 20;
constexpr std::size_t kLineWidth = 100;

/// "drawCalls" as "draw calls".
std::string InWords(std::string_view key) {
  std::string words;
  for (const char c : key) words += c >= 'A' && c <= 'Z' ? std::string{' ', c} : std::string{c};
  return ToLower(words);
}

/// A value as it reads in a sentence. Control characters in users' names stay escaped.
std::string Phrase(const Json& value) {
  if (value.is_number())
    return fmt::format("{:.10g}", std::round(value.number() * 1e4) / 1e4 + 0.0);
  if (value.is_string()) {
    const std::string quoted = WriteJsonLine(value);
    return quoted.substr(1, quoted.size() - 2);
  }
  std::vector<std::string> pieces;
  for (const Json& item : value.items()) pieces.push_back(Phrase(item));
  if (value.is_array()) return fmt::format("{}", fmt::join(pieces, " "));
  for (const JsonMember& member : value.members()) {
    if (member.key == "name" || member.key == "help" || member.value == Json(false)) continue;
    pieces.push_back(InWords(member.key) +
                     (member.value.is_bool() ? "" : " " + Phrase(member.value)));
  }
  std::string text = fmt::format("{}", fmt::join(pieces, ", "));
  if (value.Has("name")) text = Phrase(value["name"]) + ": " + text;
  if (value.Has("help")) text += ". " + Phrase(value["help"]);
  return text;
}

/// Names share lines, and objects have one each.
std::vector<std::string> LinesOf(const Json& value) {
  if (!value.is_array()) return {Phrase(value)};
  std::vector<std::string> lines;
  for (const Json& item : value.items()) {
    const std::string phrase = Phrase(item);
    if (!item.is_object() && !lines.empty()) lines.back() += ',';
    if (item.is_object() || lines.empty() ||
        kLabelWidth + lines.back().size() + phrase.size() + 4 > kLineWidth) {
      lines.push_back(phrase);
    } else {
      lines.back() += ' ' + phrase;
    }
  }
  return lines;
}

std::string Details(const Json& facts) {
  std::string text = fmt::format("{} ({})\n", Phrase(facts["name"]), facts["kind"].string());
  for (const JsonMember& member : facts.members()) {
    if (member.key == "name" || member.key == "kind" || member.value == Json("") ||
        member.value.is_null()) {
      continue;
    }
    std::string label = member.key == "bounds" ? "bounds in metres" : InWords(member.key);
    if (member.value.is_array()) label += fmt::format(" ({})", member.value.items().size());
    for (const std::string& line : LinesOf(member.value)) {
      text += fmt::format("  {:<{}}{}\n", std::exchange(label, ""), kLabelWidth, line);
    }
  }
  return text;
}

std::string Table(std::span<const Json> assets) {
  std::size_t width = 4;
  for (const Json& facts : assets) width = std::max(width, Phrase(facts["name"]).size());
  const auto row = [&](auto name, auto kind, auto bytes, auto texture_bytes, auto cost) {
    return fmt::format("{:<{}}  {:<6} {:>9} {:>13}  {}\n", name, width, kind, bytes, texture_bytes,
                       cost);
  };
  std::string text = row("name", "kind", "bytes", "texture bytes", "contents");
  for (const Json& facts : assets) {
    const auto count = [&](const char* key, const char* noun) {
      const Json& value = facts[key];
      return Count(
          value.is_array() ? value.items().size() : static_cast<std::size_t>(value.number()), noun);
    };
    const std::string cost =
        facts.Has("parts")
            ? count("parts", "part") + ", " + count("triangles", "triangle") + ", " +
                  count("clips", "clip")
            : count("emitters", "emitter") + ", up to " + count("expectedParticles", "particle");
    text += row(Phrase(facts["name"]), facts["kind"].string(), Phrase(facts["bytes"]),
                Phrase(facts["textureBytes"]), cost);
  }
  return text;
}

class InfoCommand final : public Command {
 public:
  [[nodiscard]] std::string_view name() const override { return "info"; }
  [[nodiscard]] std::string_view summary() const override {
    return "Show the contents, sizes and costs of a file, pack or folder";
  }

  void Declare(Arguments& arguments) override {
    arguments.Positional("FILE", path_, "A model, an effect, a pack, a folder or @LISTFILE");
    arguments.Text("--asset", "NAME", asset_, "Show this asset of a pack or folder in full");
    arguments.Flag("--json", json_, "Print JSON");
  }

  void Run(Session& session) override {
    const converters::Inputs inputs = session.Find({&path_, 1});
    if (inputs.failures > 0) return;
    const bool is_lone_file =
        inputs.assets.size() == 1 && !inputs.has_folder && !inputs.assets.front().pack;
    if (!is_lone_file && asset_.empty()) return ShowAll(inputs, session);
    const auto source = ChooseAsset(inputs, asset_, PathFromUtf8(path_), session.diagnostics());
    if (!source) return;
    const Json facts = Gather(*source, session, session.diagnostics());
    if (!facts.is_null()) session.Print(json_ ? WriteJson(facts) : Details(facts));
  }

 private:
  static Json Gather(const converters::AssetSource& source, const Session& session,
                     Diagnostics& diagnostics) {
    const converters::OpenedAsset opened = session.Open(source, diagnostics);
    if (!opened.asset) return {};
    Json facts = FactsOf(*opened.asset);
    facts.Set("format", source.format->name);
    return facts;
  }

  void ShowAll(const converters::Inputs& inputs, Session& session) const {
    Json::Array assets(inputs.assets.size());
    session.ForEach(assets.size(), [&](std::size_t i, Diagnostics& diagnostics) {
      assets[i] = Gather(inputs.assets[i], session, diagnostics);
    });
    std::erase(assets, Json());
    const std::optional<Pack>& pack = inputs.assets.front().pack;
    const bool is_pack = pack && inputs.assets.front().path == inputs.assets.back().path;
    if (!json_) {
      const std::string size = is_pack ? " in " + Count(pack->file_size(), "byte") : "";
      return session.Print(Table(assets) + Count(assets.size(), "asset") + size + "\n");
    }
    Json all;
    all.Set("kind", is_pack ? "pack" : "folder");
    if (is_pack) all.Set("bytes", pack->file_size());
    all.Set("assets", std::move(assets));
    session.Print(WriteJson(all));
  }

  std::string path_;
  std::string asset_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeInfoCommand() { return std::make_unique<InfoCommand>(); }

}  // namespace emberbox::cli
