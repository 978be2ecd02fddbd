// What moves parts before and after the clips.

#include "compile/motion.h"

#include <algorithm>
#include <set>

#include "emberbox/internal/node_math.h"

namespace emberbox::model {
namespace {

using vm::Node;

constexpr float kGround = 24;

void RunScripts(Build& build, Formulas& formulas, const char* field) {
  for (Unit& unit : build.units) {
    std::size_t index = 0;
    for (const Json& script : unit.definition.fields[field].items()) {
      formulas.Compile(script, unit.site().Within(field).Within(index++));
    }
  }
}

Node Field(Formulas& formulas, const Record& record, const char* name, const Site& site,
           std::size_t axis = 0) {
  return formulas.Compile(record[name], site.Within(name), axis);
}

std::array<Node, Joint::kChannels> RestOf(Build& build, Formulas& formulas, std::uint32_t part) {
  const PartSource& source = build.parts[part];
  const Record record = source.record();
  const auto field = [&](const char* name, std::size_t axis = 0) {
    return Field(formulas, record, name, source.site(), axis);
  };
  std::array<Node, Joint::kChannels> rest;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    rest[Joint::kPos + axis] = field("pos", axis);
    rest[Joint::kRot + axis] = field("rot", axis);
    rest[Joint::kScale + axis] = field("scale", axis);
  }
  const Node visible = field("visible");
  rest[Joint::kVisible] = And(visible, Not(field("neverRender")));
  rest[Joint::kHideBoxes] = field("hideBoxes");
  // A carried model stands on its locator.
  if (source.unit->carried() && build.tables.joints[part].parent == source.unit->holder) {
    rest[Joint::kPos + 1] = rest[Joint::kPos + 1] - kGround;
  }
  return rest;
}

void ScalePart(Channels& channels, std::uint32_t part, Node factor) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    channels.Set(part, Joint::kScale + axis, channels.Get(part, Joint::kScale + axis) * factor);
  }
}

/// Scales the unit's top parts about the ground, and then moves them down.
void ScaleUnit(Build& build, Channels& channels, const Unit& unit, Node factor, Node down) {
  const Node shift = (1 - factor) * (unit.carried() ? 0 : kGround) + down;
  for (const std::uint32_t part : unit.parts) {
    if (build.tables.joints[part].parent != unit.holder) continue;
    ScalePart(channels, part, factor);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const Node pos = channels.Get(part, Joint::kPos + axis) * factor;
      channels.Set(part, Joint::kPos + axis, axis == 1 ? pos + shift : pos);
    }
  }
}

/// Exactly `a` at 0, and `b` at 1.
Node Mix(float a, Node b, Node t) { return a * (1 - t) + b * t; }

void MakeYoung(Build& build, Formulas& finish, Channels& channels, Unit& unit) {
  const Record record = unit.file().Child("young");
  const Site site = unit.site().Within("young");
  const auto declared = build.inputs.Find("young");
  const Node young =
      Clamp(finish.ValueOf(declared ? *declared : AddUndeclaredInput(build, "young", {})), 0, 1);
  const Node body = Mix(1, Field(finish, record, "scale", site), young);
  ScaleUnit(build, channels, unit, body, finish.graph().Constant(0));

  std::set<std::uint32_t> heads;
  for (const Json& name : record["head"].items()) {
    const auto parts =
        record.Has("head") ? build.RequireParts(unit, name) : build.FindParts(unit, name.string());
    heads.insert(parts.begin(), parts.end());
  }
  const Node head = Mix(1, Field(finish, record, "headScale", site), young) / body;
  std::vector<bool> within_head(build.parts.size());
  for (const std::uint32_t part : unit.parts) {
    const std::uint32_t parent = build.tables.joints[part].parent;
    const bool carried_by_head = parent != kNoIndex && within_head[parent];
    within_head[part] = carried_by_head || heads.contains(part);
    if (carried_by_head || !within_head[part]) continue;
    ScalePart(channels, part, head);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const Node offset = Field(finish, record, "headOffset", site, axis) * young;
      // Below the top, a pixel of the parent is already a small one.
      channels.Set(part, Joint::kPos + axis,
                   channels.Get(part, Joint::kPos + axis) +
                       (parent == unit.holder ? offset : offset / body));
    }
  }
}

}  // namespace

Node Channels::Get(std::uint32_t part, std::size_t channel) {
  if (const auto found = changed_.find({part, channel}); found != changed_.end()) {
    return found->second;
  }
  const Number& number = build_.tables.joints[part].channels[channel];
  return number.varies() ? graph_.Load(number.row) : graph_.Constant(number.value);
}

Node Channels::Rest(std::uint32_t part, std::size_t channel) {
  const Node rest = build_.parts[part].rest[channel];
  if (const auto constant = rest.constant()) return graph_.Constant(*constant);
  const std::uint32_t row = build_.AddRow();
  build_.rest.graph().Store(row, rest);
  return graph_.Load(row);
}

void Channels::Set(std::uint32_t part, std::size_t channel, Node value) {
  if (!value.SameAs(Get(part, channel))) changed_[{part, channel}] = value;
}

void Channels::Commit() {
  for (const auto& [which, value] : changed_) {
    Number& number = build_.tables.joints[which.first].channels[which.second];
    if (!number.varies()) number.row = build_.AddRow();
    graph_.Store(number.row, value);
  }
}

void CompileRestPose(Build& build) {
  RunScripts(build, build.rest, "prepare");
  build.rest.DrawOncePerInstance();
  for (std::uint32_t part = 0; part < build.parts.size(); ++part) {
    const auto rest = build.parts[part].rest = RestOf(build, build.rest, part);
    const bool constant =
        std::ranges::all_of(rest, [](Node n) { return n.constant().has_value(); });
    const auto initial = constant ? rest : RestOf(build, build.fixed, part);
    for (std::size_t i = 0; i < rest.size(); ++i) {
      // No channel is ever -0, so a clip of no weight adds exactly nothing.
      Number& number = build.tables.joints[part].channels[i];
      number.value = *initial[i].constant() + 0.0F;
      if (rest[i].constant()) continue;
      number.row = build.AddRow();
      build.rest.graph().Store(number.row, Select(rest[i], rest[i], 0));
    }
  }
}

void CompileUpdate(Build& build) {
  Formulas update(build, Formulas::Mode::kRows);
  RunScripts(build, update, "update");
  build.tables.header.update = update.Finish(build.units[0].definition.fields.span());
}

void FinishPose(Build& build, Formulas& finish) {
  Channels channels(build, finish.graph());
  for (Unit& unit : build.units) {
    const Record file = unit.file();
    if (file.Has("young")) MakeYoung(build, finish, channels, unit);
    const Node scale = Field(finish, file, "scale", unit.site());
    ScaleUnit(build, channels, unit, scale, Field(finish, file, "yOffset", unit.site()));
  }
  finish.DrawOncePerInstance();
  for (std::uint32_t part = 0; part < build.parts.size(); ++part) {
    const PartSource& source = build.parts[part];
    if (!source.fields->Has("neverRender")) continue;
    const Node never = Field(finish, source.record(), "neverRender", source.site());
    channels.Set(part, Joint::kVisible, Select(never, 0, channels.Get(part, Joint::kVisible)));
  }
  channels.Commit();
}

}  // namespace emberbox::model
