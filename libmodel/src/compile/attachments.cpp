// The effects that a model wears.

#include <algorithm>
#include <limits>

#include "compile/build.h"

namespace emberbox::model {
namespace {

constexpr std::size_t kMaxAttachments = 1024;

class AttachmentCompiler {
 public:
  AttachmentCompiler(Build& build, Formulas& finish, Unit& unit, const JsonMember& member)
      : build_(build),
        finish_(finish),
        unit_(unit),
        name_(unit.prefix + member.key),
        record_(member.value, FileFieldType("effects")),
        site_(unit.site().Within("effects").Within(member.key)) {}

  /// One for each copy, if it names a repeated part.
  void Compile() {
    const LinkedEffect linked = Link();
    if (linked.effect == nullptr) return;
    AttachmentRecord attachment{build_.AddText(name_)};
    attachment.effect = static_cast<std::uint32_t>(
        std::ranges::find(build_.effects, linked.effect) - build_.effects.begin());
    if (attachment.effect == build_.effects.size()) build_.effects.push_back(linked.effect);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      attachment.place[axis] = build_.FixedNumber(record_["pos"], site_, axis);
      attachment.place[3 + axis] = build_.FixedNumber(record_["rot"], site_, axis);
    }
    attachment.place[6] = build_.FixedNumber(record_["scale"], site_);
    ReadTiming(attachment);
    for (const std::uint32_t part : FindParts(attachment)) {
      if (build_.tables.attachments.size() == kMaxAttachments) {
        return build_.diagnostics.Error(record_.span(), "a model wears at most 1024 effects");
      }
      attachment.part = part;
      attachment.signals = AddSignals(linked.params);
      build_.tables.attachments.push_back(attachment);
    }
  }

 private:
  [[nodiscard]] std::string_view Text(Range range) const {
    return {build_.tables.text.data() + range.first, range.count};
  }

  LinkedEffect Link() {
    if (record_.Has("effect") && build_.linker) return build_.linker(record_["effect"]);
    build_.diagnostics.Error(
        record_.span(), build_.linker ? R"(missing "effect")" : "effects cannot be loaded here");
    return {};
  }

  std::vector<std::uint32_t> FindParts(AttachmentRecord& attachment) {
    if (record_.Has("locator")) {
      if (record_.Has("part"))
        build_.diagnostics.Warning(record_["part"].span(),
                                   R"("part" has no effect beside "locator")");
      const Json name =
          Json(unit_.prefix + record_["locator"].string()).At(record_["locator"].span());
      attachment.locator =
          build_.locator_names.Require(name, "locator", build_.diagnostics).value_or(kNoIndex);
      if (attachment.locator == kNoIndex) return {};
      return {build_.tables.locators[attachment.locator].part};
    }
    if (record_.Has("part")) return build_.RequireParts(unit_, record_["part"]);
    if (!unit_.parts.empty()) return {unit_.parts[0]};
    build_.diagnostics.Error(record_.span(), "the model has no part to wear this");
    return {};
  }

  void ReadTiming(AttachmentRecord& attachment) {
    for (const ClipRecord& clip : build_.tables.clips) {
      const bool is_own = Text(clip.name).starts_with(unit_.prefix);
      for (const EventRecord& event :
           std::span(build_.tables.events)
               .subspan(clip.events.first, is_own ? clip.events.count : 0)) {
        const bool is_particle = event.type == static_cast<std::uint32_t>(ClipEventType::kParticle);
        if (is_particle && Text(event.name) == name_) attachment.by_event = 1;
      }
    }
    if (!record_.Has("clip")) {
      for (const char* field : {"from", "to"}) {
        if (record_.Has(field))
          build_.diagnostics.Warning(record_[field].span(),
                                     Quote(field) + R"( has no effect without "clip")");
      }
      return;
    }
    NameTable clips;
    for (const ClipRecord& clip : build_.tables.clips)
      clips.Add(std::string(Text(clip.name)), static_cast<std::uint32_t>(clips.size()));
    const Json name = Json(unit_.prefix + record_["clip"].string()).At(record_["clip"].span());
    attachment.clip = clips.Require(name, "clip", build_.diagnostics).value_or(kNoIndex);
    attachment.clip_row = build_.AddRow();
    attachment.clip_range = {build_.FixedNumber(record_["from"], site_),
                             record_.Has("to") ? build_.FixedNumber(record_["to"], site_)
                                               : std::numeric_limits<float>::max()};
  }

  void AddSignal(std::uint32_t param, const Json& value, const Site& site) {
    const vm::Node node = finish_.Compile(value, site);
    SignalRecord signal{param, {node.constant().value_or(0)}};
    if (!node.constant()) {
      signal.value.row = build_.AddRow();
      finish_.graph().Store(signal.value.row, node);
    }
    build_.tables.signals.push_back(signal);
  }

  Range AddSignals(const std::vector<std::string>& params) {
    const auto first = static_cast<std::uint32_t>(build_.tables.signals.size());
    AddSignal(kNoIndex, record_["when"], site_);
    for (const JsonMember& given : record_["params"].members()) {
      const auto param = std::ranges::find(params, ToLower(given.key), ToLower);
      if (param == params.end()) {
        build_.diagnostics.Error(given.key_span, "the effect has no param " + Quote(given.key) +
                                                     DidYouMean(given.key, params));
        continue;
      }
      AddSignal(static_cast<std::uint32_t>(param - params.begin()), given.value,
                site_.Within(given.key));
    }
    return {first, static_cast<std::uint32_t>(build_.tables.signals.size()) - first};
  }

  Build& build_;
  Formulas& finish_;
  Unit& unit_;
  std::string name_;
  Record record_;
  Site site_;
};

}  // namespace

void CompileAttachments(Build& build, Formulas& finish) {
  for (Unit& unit : build.units) {
    for (const JsonMember& member : unit.file()["effects"].members()) {
      if (!member.value["remove"].boolean())
        AttachmentCompiler(build, finish, unit, member).Compile();
    }
  }
}

}  // namespace emberbox::model
