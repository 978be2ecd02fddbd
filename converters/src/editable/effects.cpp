#include "editable/effects.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "bedrock/attachments.h"
#include "emberbox/converters/names.h"
#include "emberbox/internal/exact_math.h"
#include "emberbox/internal/text.h"
#include "import/shapes.h"
#include "origin.h"

namespace emberbox::converters::editable {
namespace {

namespace fs = std::filesystem;

constexpr Vec3 kOnes{1, 1, 1};
constexpr Vec3 kTurn{bedrock::kEffectTurn[0], bedrock::kEffectTurn[1], bedrock::kEffectTurn[2]};

class KeyMaker {
 public:
  KeyMaker(Figure& figure, std::string_view format, ExportJob& job)
      : figure_(figure), model_(*figure.original.model()), format_(format), job_(job) {
    for (const Locator& locator : model_.locators()) static_cast<void>(names_.Claim(locator.name));
  }

  void Add(const Attachment& attachment) {
    const outline::Effect& effect = figure_.outline.effects.at(std::string(attachment.name));
    if (effect.when.value == Json(0) || effect.when.value == Json(false)) {
      return Warning(attachment, "it is switched off, and so left out; --set may switch it on");
    }
    if (effect.when.value.is_string()) Lose(attachment, "its \"when\"");
    if (effect.to) Lose(attachment, "the time at which it stops");
    if (attachment.scale != 1 || figure_.bones[attachment.part].scale != kOnes) {
      Lose(attachment, "its scale");
    }
    std::map<std::uint32_t, std::string> markers;
    const std::string script = Script(attachment, effect);
    const auto add = [&](std::uint32_t clip, float time, std::uint32_t locator) {
      std::string& marker = markers[locator];
      if (marker.empty()) marker = MarkerFor(attachment, locator);
      figure_.effect_keys.push_back({clip, time, std::string(attachment.name), marker, script});
    };
    if (!attachment.by_event) return add(attachment.clip, effect.from, attachment.locator);
    if (attachment.clip != kNoIndex) Lose(attachment, "its limit to one clip");
    for (std::uint32_t clip = 0; clip < model_.clips().size(); ++clip) {
      for (const ClipEvent& event : model_.clips()[clip].events) {
        if (event.type != ClipEventType::kParticle || event.name != attachment.name) continue;
        add(clip, event.time, event.locator != kNoIndex ? event.locator : attachment.locator);
      }
    }
  }

 private:
  /// Once for all the copies that a repeated part makes.
  void Warning(const Attachment& attachment, std::string_view message) {
    std::string text = fmt::format("effect {}: {}", Quote(attachment.name), message);
    if (said_.insert(text).second) job_.Warning(std::move(text));
  }

  void Lose(const Attachment& attachment, std::string_view what) {
    Warning(attachment, fmt::format("{} cannot have {}", format_, what));
  }

  std::string Script(const Attachment& attachment, const outline::Effect& effect) {
    std::string script;
    for (const auto& [name, param] : effect.params) {
      if (!param.obstacle.empty()) {
        Lose(attachment, fmt::format("{}, so param {} is left out", param.obstacle, Quote(name)));
        continue;
      }
      const Json& value = param.value;
      if (value.is_string()) {
        Warning(attachment, fmt::format("param {} is set only as it starts", Quote(name)));
      }
      script += fmt::format("{}v.{} = {};", script.empty() ? "" : " ", name,
                            value.is_string() ? value.string() : WriteJsonLine(value));
    }
    return script;
  }

  /// A key has no offset or turn of its own, so it may need a locator that has them.
  std::string MarkerFor(const Attachment& attachment, std::uint32_t locator) {
    Affine frame =
        MakeTransform(attachment.pos, attachment.rot, kOnes) * MakeTransform({}, kTurn, kOnes);
    std::uint32_t part = attachment.part;
    if (locator != kNoIndex) {
      const Locator& own = model_.locators()[locator];
      if (attachment.pos == Vec3{} && attachment.rot == kTurn) return std::string(own.name);
      frame = MakeTransform(own.pos, own.rot, kOnes) * frame;
      part = own.part;
    }
    const auto axis = [&](std::size_t c) {
      return Point{frame.rows[0][c], frame.rows[1][c], frame.rows[2][c]};
    };
    const auto [x, y, z] = AnglesOfAxes(axis(0), axis(1), axis(2));
    std::string name = names_.Claim(fmt::format("{}_effect", attachment.name));
    figure_.bones[part].AddLocator(
        name, frame.Point({}),
        {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)});
    return name;
  }

  Figure& figure_;
  const Model& model_;
  std::string_view format_;
  ExportJob& job_;
  UniqueNames names_;
  std::set<std::string> said_;
};

void WriteEffectFile(const std::string& name, const fs::path& source, ExportJob& job) {
  const std::string suffix = bedrock::ParticleSuffix(name);
  const fs::path path = job.Sibling(suffix);
  if (FileIdentity(path) == FileIdentity(source)) return;
  Diagnostics ignored;  // Opening the model has reported these.
  const OpenedAsset effect = OpenFile(source, "", job.opened().origin->options, ignored);
  Diagnostics problems;
  std::optional<std::vector<OutputFile>> files = PrepareExport(effect, path, {}, problems);
  for (Diagnostic problem : problems.all()) {
    problem.severity = Severity::kWarning;
    job.diagnostics().Add(std::move(problem));
  }
  if (!files) return job.Warning(fmt::format("effect {} has keys, but no file", Quote(name)));
  job.AttachSibling(suffix, std::move(files->back().bytes));
  files->pop_back();
  for (OutputFile& file : *files) job.Fill(PathToUtf8(file.path.filename()), std::move(file.bytes));
}

}  // namespace

void AddEffectKeys(Figure& figure, std::string_view format, ExportJob& job) {
  KeyMaker maker(figure, format, job);
  for (const Attachment& attachment : figure.original.model()->attachments()) maker.Add(attachment);
}

void WriteEffectFiles(const Figure& figure, ExportJob& job) {
  std::set<std::string> suffixes;
  for (const auto& [name, effect] : figure.outline.effects) {
    if (std::ranges::count(figure.effect_keys, name, &EffectKey::effect) == 0) continue;
    if (suffixes.insert(ToLower(bedrock::ParticleSuffix(name))).second) {
      WriteEffectFile(name, effect.file, job);
    } else {
      job.Warning(fmt::format("effect {} gets no file, since another has that name", Quote(name)));
    }
  }
}

}  // namespace emberbox::converters::editable
