#include "luanti/table_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "emberbox/internal/luanti_translation.h"
#include "emberbox/internal/text.h"
#include "luanti/luanti.h"
#include "luanti/names.h"

namespace emberbox::luanti {
namespace {

/// One table. When it goes, it warns of the keys that nobody asked for, which Luanti would ignore.
class Table {
 public:
  Table(const Json& json, std::string name, Diagnostics& diagnostics)
      : json_(json), name_(std::move(name)), diagnostics_(diagnostics) {
    if (!json.is_null() && !json.is_object() && !json.is_array()) Mismatch(json, name_, "a table");
  }
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;

  ~Table() {
    for (const JsonMember& member : json_.members()) {
      const bool is_item = has_items_ && ParseNumber(member.key);
      if (is_item || member.key.starts_with('$') || std::ranges::count(known_, member.key) > 0) {
        continue;
      }
      if (diagnostics_.full(Severity::kWarning)) break;
      diagnostics_.Warning(member.key_span,
                           fmt::format("Luanti ignores the key {} in {}{}", Quote(member.key),
                                       name_, DidYouMean(member.key, known_)));
    }
    if (!has_items_ && !json_.items().empty()) {
      diagnostics_.Warning(json_.span(), "Luanti ignores entries with no key in " + name_);
    }
  }

  const Json& operator[](const std::string& key) {
    known_.push_back(key);
    return json_[key];
  }

  [[nodiscard]] Table Child(const std::string& key) { return Child((*this)[key], key); }
  [[nodiscard]] Table Child(const Json& value, const std::string& key) const {
    return {value, Quote(key), diagnostics_};
  }
  [[nodiscard]] const Json& json() const { return json_; }
  [[nodiscard]] Diagnostics& diagnostics() const { return diagnostics_; }

  /// The positional entries.
  std::vector<const Json*> Items() {
    has_items_ = true;
    std::map<double, const Json*> numbered;
    for (const JsonMember& member : json_.members()) {
      if (const std::optional<double> index = ParseNumber(member.key))
        numbered[*index] = &member.value;
    }
    std::vector<const Json*> items;
    for (const Json& item : json_.items()) items.push_back(&item);
    for (const auto& entry : numbered) items.push_back(entry.second);
    return items;
  }

  /// Each of these leaves `out` as it is where the table has no such key.
  template <typename T>
  void Get(const std::string& key, T& out) {
    if (const Json& value = (*this)[key]; !value.is_null()) Read(value, key, out);
  }

  template <typename Enum, std::size_t kCount>
  void GetChoice(const std::string& key, const std::array<std::string_view, kCount>& names,
                 Enum& out) {
    const Json& value = (*this)[key];
    const auto found = std::ranges::find(names, value.string());
    if (found != names.end()) {
      out = static_cast<Enum>(found - names.begin());
    } else if (!value.is_null()) {
      Mismatch(value, Quote(key), fmt::format("one of {}", fmt::join(names, ", ")));
    }
  }

  /// From KEY_tween, or else KEY.
  template <typename T>
  void GetTween(const std::string& key, Tween<T>& out) {
    const std::string tween_key = key + "_tween";
    Table tween = Child(tween_key);
    tween.GetChoice("style", kStyleNames, out.style);
    tween.Get("reps", out.reps);
    tween.Get("start", out.start);
    const std::vector<const Json*> frames = tween.Items();
    if (frames.empty()) {
      Get(key, out.first);
      out.last = out.first;
      return;
    }
    Overridden(key, tween_key);
    Read(*frames.front(), tween_key, out.first);
    Read(*frames.back(), tween_key, out.last);
    if (frames.size() > 2) {
      diagnostics_.Warning(frames[1]->span(),
                           fmt::format("Luanti uses only the first and last of the {} frames of {}",
                                       frames.size(), Quote(tween_key)));
    }
  }

  /// The same, or else from minKEY and maxKEY.
  template <typename T>
  void GetOldTween(const std::string& key, Tween<Range<T>>& out) {
    const std::string stronger = json_[key + "_tween"].is_null() ? key : key + "_tween";
    if (json_[stronger].is_null()) {
      Get("min" + key, out.first.min);
      Get("max" + key, out.first.max);
    } else {
      for (const char* end : {"min", "max"}) Overridden(end + key, stronger);
    }
    GetTween(key, out);
  }

 private:
  void Overridden(const std::string& key, const std::string& by) {
    if (const Json& value = (*this)[key]; !value.is_null()) {
      diagnostics_.Warning(value.span(),
                           fmt::format("Luanti ignores {} beside {}", Quote(key), Quote(by)));
    }
  }

  void Mismatch(const Json& value, const std::string& name, std::string_view wanted) const {
    const std::string found = value.is_string()   ? Quote(value.string())
                              : value.is_number() ? fmt::format("{}", value.number())
                                                  : std::string(value.TypeName());
    diagnostics_.Error(value.span(), fmt::format("{} takes {}, not {}", name, wanted, found));
  }

  void Read(const Json& value, const std::string& key, float& out) const {
    const std::optional<double> number = value.ToNumber();
    if (!number || !(std::abs(*number) <= std::numeric_limits<float>::max())) {
      return Mismatch(value, Quote(key), "a finite number");
    }
    out = static_cast<float>(*number);
  }

  template <std::unsigned_integral T>
  void Read(const Json& value, const std::string& key, T& out) const {
    float number = 0;
    Read(value, key, number);
    constexpr float kMost = std::numeric_limits<T>::max();
    out = static_cast<T>(std::clamp(number, 0.0F, kMost));
    if (number <= -1 || number >= kMost + 1) {
      diagnostics_.Warning(
          value.span(),
          fmt::format("{} is from 0 to {} in Luanti, so it is held at {}", Quote(key), kMost, out));
    }
  }

  void Read(const Json& value, const std::string& key, bool& out) const {
    if (!value.ToBool()) Mismatch(value, Quote(key), "true or false");
    out = value.boolean();
  }

  void Read(const Json& value, const std::string& key, std::string& out) const {
    if (!value.is_string()) Mismatch(value, Quote(key), "text");
    out = value.string();
  }

  template <std::size_t kSize>
  void Read(const Json& value, const std::string& key, std::array<float, kSize>& out) const {
    const bool is_list = value.items().size() == kSize;
    if (!value.ToNumber() && !is_list && !value.Has("x") && !value.Has("y") && !value.Has("z")) {
      return Mismatch(value, Quote(key), "a number or a vector");
    }
    out = {};
    for (std::size_t i = 0; i < kSize; ++i) {
      const Json& part = is_list             ? value[i]
                         : value.is_object() ? value[std::string(1, "xyz"[i])]
                                             : value;
      if (!part.is_null()) {
        Read(part, key, out[i]);
      } else if (is_list) {
        diagnostics_.Warning(part.span(), fmt::format("null in {} is read as 0", Quote(key)));
      }
    }
  }

  template <typename T>
  void Read(const Json& value, const std::string& key, Range<T>& out) const {
    if (!value.Has("min") && !value.Has("max")) {
      Read(value, key, out.min);
      out.max = out.min;
      return;
    }
    Table range = Child(value, key);
    range.Get("min", out.min);
    range.Get("max", out.max);
    range.Get("bias", out.bias);
  }

  const Json& json_;
  std::string name_;
  Diagnostics& diagnostics_;
  std::vector<std::string> known_;
  bool has_items_ = false;
};

/// Any id will do, since only the game knows its objects.
std::uint16_t ObjectId(const Json& value) {
  return value.is_null() || value == Json(false) ? 0 : 1;
}

Animation ReadAnimation(Table& owner, bool in_spawner) {
  Table table = owner.Child("animation");
  Animation animation;
  table.GetChoice("type", kAnimationNames, animation.type);
  if (animation.type == Animation::Type::kStrip) {
    animation = {animation.type, 16, 16, 1};
    table.Get("aspect_w", animation.width);
    table.Get("aspect_h", animation.height);
    table.Get("length", animation.length);
  } else if (animation.type == Animation::Type::kSheet) {
    std::array<std::uint8_t, 2> grid{};
    table.Get("frames_w", grid[0]);
    table.Get("frames_h", grid[1]);
    animation = {animation.type, grid[0], grid[1]};
    table.Get("frame_length", animation.length);
  }
  if (!IsPlayable(animation, in_spawner)) {
    const char* needs = animation.type == Animation::Type::kStrip
                            ? R"("aspect_w", "aspect_h" and "length")"
                            : R"("frames_w", "frames_h" and "frame_length")";
    table.diagnostics().Error(
        table.json().span(),
        fmt::format("this animation would hang or crash a Luanti client: {} must be above 0",
                    needs));
  }
  return animation;
}

Sprite ReadSprite(const Table& owner, const Json& value, bool in_spawner) {
  if (value.is_string()) return {value.string()};
  Table table = owner.Child(value, "texture");
  Sprite sprite;
  table.Get("name", sprite.name);
  table.GetChoice("blend", kBlendNames, sprite.blend);
  table.GetTween("alpha", sprite.alpha);
  table.GetTween("scale", sprite.scale);
  if (in_spawner) sprite.animation = ReadAnimation(table, true);  // A particle's is never sent.
  return sprite;
}

Traits ReadTraits(Table& table, bool in_spawner) {
  Traits traits;
  table.Get("collisiondetection", traits.collides);
  table.Get("collision_removal", traits.dies_on_collision);
  table.Get("object_collision", traits.collides_with_objects);
  table.Get("vertical", traits.vertical);
  table.Get("glow", traits.glow);
  table.Get("node_tile", traits.node_tile);
  traits.texture = ReadSprite(table, table["texture"], in_spawner);
  traits.animation = ReadAnimation(table, in_spawner);
  Table node = table.Child("node");
  if (!node["name"].is_null()) traits.node = 0;
  node.Get("param2", traits.param2);
  node["param1"];
  // Who sees it is the server's business.
  for (const char* key : {"playername", "exclude_player"}) table[key];
  return traits;
}

Attractor ReadAttractor(Table& owner) {
  Table table = owner.Child("attract");
  Attractor attract;
  table.GetChoice("kind", kAttractorNames, attract.kind);
  table.GetTween("strength", attract.strength);
  table.GetTween("origin", attract.origin);
  table.GetTween("direction", attract.direction);
  table.Get("die_on_contact", attract.kill);
  attract.origin_object = ObjectId(table["origin_attached"]);
  attract.direction_object = ObjectId(table["direction_attached"]);
  if (table.json().Has("strength") && !table.json().Has("kind")) {
    table.diagnostics().Warning(table.json().span(), R"(an attractor with no "kind" does nothing)");
  }
  return attract;
}

}  // namespace

Spawner ReadSpawnerTable(const Json& json, Diagnostics& diagnostics) {
  Table table(json, "a spawner", diagnostics);
  Spawner spawner;
  table.Get("amount", spawner.amount);
  table.Get("time", spawner.time);
  if (spawner.time < 0) diagnostics.Error(json["time"].span(), R"("time" must not be negative)");
  table.GetOldTween("pos", spawner.pos);
  table.GetOldTween("vel", spawner.vel);
  table.GetOldTween("acc", spawner.acc);
  table.GetOldTween("exptime", spawner.exptime);
  table.GetOldTween("size", spawner.size);
  table.GetTween("drag", spawner.drag);
  table.GetTween("jitter", spawner.jitter);
  table.GetTween("bounce", spawner.bounce);
  table.GetTween("radius", spawner.radius);
  spawner.attached = ObjectId(table["attached"]);
  spawner.attract = ReadAttractor(table);
  spawner.traits = ReadTraits(table, true);
  for (const Json* entry : table.Child("texpool").Items()) {
    spawner.texpool.push_back(ReadSprite(table, *entry, true));
  }
  return spawner;
}

Particle ReadParticleTable(const Json& json, Diagnostics& diagnostics) {
  Table table(json, "a single particle", diagnostics);
  Particle particle;
  table.Get("pos", particle.pos);
  for (const char* key : {"vel", "velocity"}) table.Get(key, particle.vel);
  for (const char* key : {"acc", "acceleration"}) table.Get(key, particle.acc);
  table.Get("expirationtime", particle.exptime);
  table.Get("size", particle.size);
  table.Get("drag", particle.drag);
  table.Get("jitter", particle.jitter);
  table.Get("bounce", particle.bounce);
  particle.traits = ReadTraits(table, false);
  return particle;
}

bool IsParticleTable(const Json& table) {
  return !table.Has("amount") && !table.Has("time") &&
         (table.Has("expirationtime") || table.Has("velocity") || table.Has("acceleration"));
}

bool RecognizeTable(const Json& content) {
  const Json& table = content.is_array() ? content[0] : content;
  constexpr std::array<std::string_view, 6> kTelling{"minpos",  "minvel",  "exptime",
                                                     "texpool", "texture", "node"};
  const bool timed = table.Has("amount") || table.Has("expirationtime");
  return timed && !table["node"].is_number() &&
         std::ranges::any_of(kTelling, [&](std::string_view key) { return table.Has(key); });
}

}  // namespace emberbox::luanti
