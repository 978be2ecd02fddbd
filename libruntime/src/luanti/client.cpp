#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>
#include <variant>

#include "emberbox/internal/effect_io.h"
#include "emberbox/internal/files.h"
#include "emberbox/internal/image.h"
#include "emberbox/internal/luanti_translation.h"
#include "emberbox/internal/text.h"
#include "emberbox/luanti.h"

namespace emberbox::luanti {
namespace {

constexpr std::size_t kCachedEffects = 512;

/// What a live translation may declare, in the order of Values.
constexpr std::array<std::string_view, 9> kParams{"node", "param2", "origin",   "direction", "ax",
                                                  "ay",   "az",     "lifetime", "size"};
using Values = std::array<float, kParams.size()>;

/// Leaves only whether there is a node.
void ForgetNode(Traits& traits) {
  if (traits.node != Traits::kNoNode) traits.node = 0;
  traits.param2 = 0;
}

/// Measures a spawner from a place of its own, to the millimetre, so that those which a mod starts
/// all over the map come out equal. Returns that place.
Vec3 Centre(Spawner& spawner) {
  const Vec3 centre = spawner.pos.first.min;
  const auto measure = [&](Vec3& point) {
    for (std::size_t i = 0; i < 3; ++i) {
      const double way = std::clamp(static_cast<double>(point[i]) - centre[i], -1e9, 1e9);
      point[i] = static_cast<float>(std::round(way * 1024) / 1024);
    }
  };
  for (Range<Vec3>* frame : {&spawner.pos.first, &spawner.pos.last}) {
    measure(frame->min);
    measure(frame->max);
  }
  if (spawner.attract.kind != Attractor::Kind::kNone && spawner.attract.origin_object == 0) {
    measure(spawner.attract.origin.first);
    measure(spawner.attract.origin.last);
  }
  return centre;
}

}  // namespace

class Client::State {
 public:
  State(EffectWorld& world, ClientOptions options) : world_(world), options_(std::move(options)) {}

  bool Receive(Command command, Payload payload, Diagnostics& diagnostics) {
    if (command == Command::kAddSpawner) {
      std::optional<Spawner> spawner = ReadSpawner(payload, options_.protocol, diagnostics);
      return spawner && Add(std::move(*spawner), diagnostics);
    }
    if (command == Command::kSpawnParticle) {
      const std::optional<Particle> particle = ReadParticle(payload, diagnostics);
      return particle && Add(*particle, diagnostics);
    }
    if (command == Command::kSpawnParticleBatch) {
      const auto batch = ReadParticleBatch(payload, diagnostics);
      if (!batch) return false;
      bool all = true;
      for (const Particle& particle : *batch) all = Add(particle, diagnostics) && all;
      return all;
    }
    if (command == Command::kDeleteSpawner) {
      const std::optional<std::uint32_t> id = ReadDelete(payload, diagnostics);
      if (id) Delete(*id);
      return id.has_value();
    }
    diagnostics.Error(
        {}, fmt::format("command {:#x} is not about particles", static_cast<int>(command)));
    return false;
  }

  [[nodiscard]] EffectHandle FindSpawner(std::uint32_t id) const {
    const auto found = spawners_.find(id);
    return found != spawners_.end() && world_.IsAlive(found->second) ? found->second
                                                                     : EffectHandle();
  }

  [[nodiscard]] std::size_t compiled_count() const { return compiled_; }

  void ForgetMedia() {
    effects_.clear();
    textures_.clear();
  }

 private:
  using Key = std::variant<Particle, Spawner>;

  struct Cached {
    EffectPtr effect;  // Null if it has errors.
    std::array<std::optional<std::uint32_t>, kParams.size()> params;
    std::uint64_t last_use = 0;
  };

  void Delete(std::uint32_t id) {
    if (const auto old = spawners_.extract(id)) world_.Stop(old.mapped());
  }

  bool Add(Spawner spawner, Diagnostics& diagnostics) {
    const std::uint32_t id = std::exchange(spawner.id, 0);
    Delete(id);
    Attractor& attract = spawner.attract;
    const Values values{
        static_cast<float>(spawner.traits.node), static_cast<float>(spawner.traits.param2),
        static_cast<float>(attract.origin_object), static_cast<float>(attract.direction_object)};
    SpawnOptions options;
    if (spawner.attached != 0) {
      options.object = spawner.attached;
    } else {
      std::ranges::copy(Centre(spawner), options.placement.position.begin());
    }
    ForgetNode(spawner.traits);
    for (auto* object : {&spawner.attached, &attract.origin_object, &attract.direction_object}) {
      *object = *object != 0 ? 1 : 0;
    }
    const EffectHandle handle = Play(std::move(spawner), values, options, diagnostics);
    if (spawners_.size() >= sweep_at_) {  // Servers do not say when a timed spawner has ended.
      std::erase_if(spawners_, [&](const auto& entry) { return !world_.IsAlive(entry.second); });
      sweep_at_ = 2 * spawners_.size() + 64;
    }
    if (handle) spawners_[id] = handle;
    return static_cast<bool>(handle);
  }

  bool Add(const Particle& p, Diagnostics& diagnostics) {
    Particle kind = KindOf(p);
    ForgetNode(kind.traits);
    const auto node = static_cast<float>(p.traits.node);
    const auto param2 = static_cast<float>(p.traits.param2);
    const Values values{node, param2, 0, 0, p.acc[0], p.acc[1], p.acc[2], p.exptime, p.size / 10};
    const SpawnOptions options{.placement = {{p.pos[0], p.pos[1], p.pos[2]}}, .velocity = p.vel};
    return static_cast<bool>(Play(std::move(kind), values, options, diagnostics));
  }

  EffectHandle Play(Key key, const Values& values, SpawnOptions options, Diagnostics& diagnostics) {
    const Cached& cached = Find(std::move(key), diagnostics);
    std::array<ParamValue, kParams.size()> params;
    std::size_t count = 0;
    for (std::size_t i = 0; i < kParams.size(); ++i) {
      if (cached.params[i]) params[count++] = {*cached.params[i], values[i]};
    }
    options.params = std::span(params).first(count);
    options.seed = options_.seed + uses_;
    const EffectHandle handle =
        cached.effect ? world_.Spawn(cached.effect, options) : EffectHandle();
    if (!handle) {
      diagnostics.Error({}, cached.effect ? "the world's limits leave no room for a packet's effect"
                                          : "a packet's effect has errors, and is not played");
    }
    return handle;
  }

  const Cached& Find(Key key, Diagnostics& diagnostics) {
    auto found = effects_.find(key);
    if (found == effects_.end()) {
      if (effects_.size() == kCachedEffects) {
        effects_.erase(std::ranges::min_element(
            effects_, {}, [](const auto& entry) { return entry.second.last_use; }));
      }
      Cached cached{Compile(key, diagnostics)};
      for (std::size_t i = 0; cached.effect && i < kParams.size(); ++i) {
        cached.params[i] = cached.effect->FindParam(kParams[i]);
      }
      found = effects_.emplace(std::move(key), std::move(cached)).first;
    }
    found->second.last_use = ++uses_;
    return found->second;
  }

  EffectPtr Compile(const Key& key, Diagnostics& diagnostics) {
    ++compiled_;
    LoadContext context({}, diagnostics);
    const Json packet = Json().At({&context.AddSource("packet", "")});
    // Every name is embedded, so that the loader never looks on the disk for one.
    const auto find_media = [&](const Json& name) {
      Media media{name.string(), ReadMedia(name.string())};
      if (media.file.empty()) {
        diagnostics.Warning(name.span(), "texture " + Quote(name.string()) + " cannot be found");
        media.file = EncodePng(MakePlaceholder(name.string()));
      }
      context.Embed(*packet.span().source, name.string(), media.file);
      return media;
    };
    const std::size_t errors = diagnostics.error_count();
    Translation translation(context, find_media, Translation::Use::kLive);
    if (const auto* particle = std::get_if<Particle>(&key)) {
      translation.AddParticles({particle, 1}, packet);
    } else {
      translation.AddSpawner(std::get<Spawner>(key), packet);
    }
    if (diagnostics.error_count() != errors) return nullptr;
    const EffectPtr effect = CompileEffect(std::move(translation).Finish(packet.span()), context);
    return effect ? WithSharedTextures(*effect) : nullptr;
  }

  [[nodiscard]] Bytes ReadMedia(const std::string& name) const {
    if (name.find('\0') != std::string::npos) return {};
    for (const std::string& file : {name, name + ".png"}) {
      if (Bytes bytes = options_.media ? options_.media(file) : Bytes(); !bytes.empty())
        return bytes;
      for (const std::filesystem::path& folder : options_.folders) {
        if (Result<Bytes> bytes = ReadFile(folder / PathFromUtf8(file))) return std::move(*bytes);
      }
    }
    return {};
  }

  /// So that a renderer uploads an image once, however many effects show it.
  EffectPtr WithSharedTextures(const Effect& effect) {
    std::erase_if(textures_, [](const auto& entry) { return entry.second.expired(); });
    std::vector<TexturePtr> textures;
    for (const TexturePtr& own : effect.textures()) {
      std::weak_ptr<const Texture>& known = textures_[own->name];
      const TexturePtr other = known.lock();
      const bool same =
          other && other->width == own->width && std::ranges::equal(other->rgba, own->rgba);
      known = textures.emplace_back(same ? other : own);
    }
    const ByteView bytes = EffectBytes(effect);
    return OpenEffect(Blob::Own({bytes.begin(), bytes.end()}), std::move(textures))
        .value_or(nullptr);
  }

  EffectWorld& world_;
  ClientOptions options_;
  std::map<Key, Cached> effects_;
  std::map<std::string, std::weak_ptr<const Texture>> textures_;
  std::map<std::uint32_t, EffectHandle> spawners_;
  std::size_t sweep_at_ = 0;
  std::size_t compiled_ = 0;
  std::uint64_t uses_ = 0;
};

Client::Client(EffectWorld& world, ClientOptions options)
    : state_(std::make_unique<State>(world, std::move(options))) {}
Client::Client(Client&&) noexcept = default;
Client& Client::operator=(Client&&) noexcept = default;
Client::~Client() = default;

bool Client::Receive(Command command, Payload payload, Diagnostics& diagnostics) {
  return state_->Receive(command, payload, diagnostics);
}

EffectHandle Client::FindSpawner(std::uint32_t id) const { return state_->FindSpawner(id); }
std::size_t Client::compiled_count() const { return state_->compiled_count(); }
void Client::ForgetMedia() { state_->ForgetMedia(); }

}  // namespace emberbox::luanti
