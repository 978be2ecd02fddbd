#include <fmt/format.h>

#include <cmath>
#include <iterator>
#include <type_traits>
#include <utility>

#include "commands.h"
#include "emberbox/converters/posed_faces.h"
#include "emberbox/internal/json.h"
#include "play_options.h"
#include "session.h"

namespace emberbox::cli {
namespace {

/// Prints one JSON object, with each item of its lists on a line. It writes as it goes, since a
/// tree of millions of particles would not fit in memory.
class DumpWriter {
 public:
  explicit DumpWriter(Session& session) : session_(session) {}

  template <typename T>
  void Member(std::string_view key, const T& value) {
    StartMember(key);
    Write(value);
  }

  void StartList(std::string_view key) {
    StartMember(key);
    text_ += '[';
    has_items_ = false;
  }

  /// An object, from keys and values in turn.
  template <typename... Fields>
  void Item(const Fields&... fields) {
    text_ += std::exchange(has_items_, true) ? ",\n    {" : "\n    {";
    WriteFields(fields...);
    text_ += '}';
    if (text_.size() > kChunkBytes) session_.Print(std::exchange(text_, {}));
  }

  void EndList() { text_ += has_items_ ? "\n  ]" : "]"; }
  void End() { session_.Print(text_ + "\n}\n"); }

 private:
  static constexpr std::size_t kChunkBytes = 1 << 16;

  void StartMember(std::string_view key) {
    text_ += std::exchange(has_members_, true) ? ",\n  \"" : "{\n  \"";
    text_.append(key).append("\": ");
  }

  template <typename T, typename... Rest>
  void WriteFields(std::string_view key, const T& value, const Rest&... rest) {
    text_.append("\"").append(key).append("\": ");
    Write(value);
    if constexpr (sizeof...(rest) > 0) {
      text_ += ", ";
      WriteFields(rest...);
    }
  }

  template <typename T>
  void Write(const T& value) {
    if constexpr (std::is_convertible_v<T, std::string_view>) {
      text_ += WriteJsonLine(Json(std::string_view(value)));
    } else if constexpr (std::is_floating_point_v<T>) {
      if (!std::isfinite(value)) return void(text_ += "null");
      fmt::format_to(std::back_inserter(text_), "{}", value + T{0});  // Never "-0".
    } else if constexpr (std::is_integral_v<T>) {
      fmt::format_to(std::back_inserter(text_), "{}", value);
    } else {
      text_ += '[';
      for (std::size_t i = 0; i < value.size(); ++i) {
        if (i > 0) text_ += ", ";
        Write(value[i]);
      }
      text_ += ']';
    }
  }

  Session& session_;
  std::string text_;
  bool has_members_ = false;
  bool has_items_ = false;
};

void DumpModel(const ModelPose& pose, DumpWriter& out) {
  const Model& model = *pose.model;
  out.StartList("parts");
  for (std::size_t i = 0; i < pose.parts.size(); ++i) {
    const PartPose& part = pose.parts[i];
    out.Item("name", model.parts()[i].name, "visible", part.visible, "pos", part.pos, "rot",
             part.rot, "scale", part.scale);
  }
  out.EndList();

  out.StartList("faces");
  for (const Face& face : model.faces()) {
    if (!pose.IsDrawn(face)) continue;
    const std::uint32_t part = model.bones()[face.bone].part;
    const bool mirrored = converters::Mirrors(pose.matrices[part]);
    std::vector<Vec3> positions;
    std::vector<Vec2> uvs;
    for (std::uint32_t i = 0; i < face.corners; ++i) {
      const ModelVertex& vertex = converters::CornerOf(model, face, i, mirrored);
      positions.push_back(pose.matrices[part].Point(vertex.position));
      uvs.push_back(vertex.uv);
    }
    out.Item("part", model.parts()[part].name, "positions", positions, "uvs", uvs, "material",
             model.materials()[face.material].name);
  }
  out.EndList();
}

void DumpEffect(const EffectWorld& world, bool summary, DumpWriter& out) {
  out.Member("count", world.particle_count());
  out.Member("hash", fmt::format("{:016x}", world.Hash()));
  if (summary) return;
  out.StartList("particles");
  for (const ParticleState& p : world.Particles()) {
    out.Item("emitter", p.emitter, "position", p.position, "velocity", p.velocity, "age", p.age,
             "lifetime", p.lifetime, "size", p.size, "angle", p.angle, "color", p.color, "uv",
             p.uv);
  }
  out.EndList();
}

class DumpCommand final : public Command {
 public:
  [[nodiscard]] std::string_view name() const override { return "dump"; }
  [[nodiscard]] std::string_view summary() const override {
    return "Print a posed model or a simulated effect as JSON";
  }

  void Declare(Arguments& arguments) override {
    arguments.Positional("FILE", path_, "A model, an effect or a pack");
    play_.Declare(arguments);
    play_.DeclareStage(arguments);
    arguments.Flag("--summary", summary_, "Leave out the list of particles");
  }

  void Run(Session& session) override {
    const std::optional<converters::OpenedAsset> opened = session.OpenOne(path_, play_.asset());
    if (!opened) return;
    std::optional<Player> player = play_.MakePlayer(*opened, session.diagnostics());
    if (!player || session.failed()) return;
    player->Seek(play_.time().value_or(0));
    DumpWriter out(session);
    const ModelPose* pose = player->pose();
    if (pose != nullptr) DumpModel(*pose, out);
    if (pose == nullptr || !pose->model->attachments().empty()) {
      DumpEffect(player->world(), summary_, out);
    }
    out.End();
  }

 private:
  std::string path_;
  PlayArguments play_;
  bool summary_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeDumpCommand() { return std::make_unique<DumpCommand>(); }

}  // namespace emberbox::cli
