// The draw program. Size, colour and frame are worked out here, from age, so that no step has to
// store them.

#include <algorithm>
#include <cmath>

#include "compile/builtins.h"
#include "compile/modules.h"
#include "compile/predict.h"
#include "compile/shapes.h"
#include "compile/sprites.h"

namespace emberbox::fx {
namespace {

/// Takes the particle's age, position and angle back to the instant that is drawn.
void Interpolate(Pass& pass) {
  const EmitterBuild& build = pass.build();
  const Node ticks = pass.Get("ticks");
  const Node lag = pass.Load(Table::kWorld, world::kLag);
  const Node back = Min(ticks, lag);
  const Node share = back / Min(ticks, 1);  // Of the last move, which birth may have cut short.
  const Node3 position = pass.Get3("position");
  // Selecting lets machine code leave all of this out for a view that has no lag.
  pass.Set3("position", Select(lag,
                               KeepsPrevious(build.definition)
                                   ? (pass.Get3("previous") - position) * share + position
                                   : pass.Get3("velocity") * (back * -pass.dt()) + position,
                               position));
  pass.Set("ticks", Select(lag, ticks - back, ticks));
  const Node angle = pass.Get("angle");
  pass.Set("angle", StepsAngle(build.definition)
                        ? Select(lag, Lerp(angle, pass.Get("previous_angle"), share), angle)
                        : pass.Get("spin") * (pass.Get("ticks") * pass.dt()) + angle);
  const Node3 drawn = pass.Get3("position") + DropSway(pass);
  pass.Set3("from_eye",
            build.out.local
                ? pass.ToWorld(drawn) + pass.Load3(Table::kInstance, instance::kDrawOrigin)
                : drawn + pass.Load3(Table::kInstance, instance::kDrawAnchor));
}

/// The quad's right and up, for the facings that differ from particle to particle.
std::array<Node3, 2> Axes(const Fields& look, const std::string& facing) {
  Pass& pass = look.pass();
  const Node3 x = pass.Constant3(1, 0, 0);
  const Node3 y = pass.Constant3(0, 1, 0);
  const Node3 minus_z = pass.Constant3(0, 0, -1);
  if (facing == "emitterXY") return {pass.ToWorld(x), pass.ToWorld(y)};
  if (facing == "emitterXZ") return {pass.ToWorld(x), pass.ToWorld(minus_z)};
  if (facing == "emitterYZ") return {pass.ToWorld(minus_z), pass.ToWorld(y)};

  const Node3 view_right = pass.Load3(Table::kWorld, world::kViewRight);
  const Node3 backward = Cross(view_right, pass.Load3(Table::kWorld, world::kViewUp));
  const Node3 to_eye = Select(pass.Load(Table::kWorld, world::kOrthographic), backward,
                              UnitOr(pass.Get3("from_eye") * -1, backward));
  if (facing == "lookAt" || facing == "lookAtUpright") {
    const Node3 right = UnitOr(Cross(y, to_eye), view_right);
    return {right, facing == "lookAt" ? Cross(to_eye, right) : y};
  }

  Node3 direction = look.Has("direction") ? look.Vector("direction") : pass.Get3("heading");
  direction = UnitOr(pass.build().out.local ? pass.ToWorld(direction) : direction, y);
  const auto [level, rising] = Perpendiculars(direction);
  if (facing == "directionX") return {direction, rising};
  if (facing == "directionY") return {level, direction};
  if (facing == "directionZ") return {level, rising};
  return {direction, UnitOr(Cross(to_eye, direction), rising)};
}

/// Sets how the particles are joined or replaced. Returns the axes, if each has its own.
std::optional<std::array<Node3, 2>> CompileForm(const Fields& look, stored::LookT& out) {
  Pass& pass = look.pass();
  EmitterBuild& build = pass.build();
  if (look.Has("trail")) {
    const Fields trail = look.Child("trail");
    out.trail = std::make_unique<stored::TrailT>();
    out.trail->first_column = build.Keep3(TrailPoint(0));
    out.trail->points = static_cast<std::uint32_t>(TrailPoints(build.definition));
    out.trail->end_width = trail["endWidth"].real();
    out.trail->end_alpha = trail["endAlpha"].real();
    out.trail->head = trail["head"].boolean();
  }
  if (look.Has("ribbon")) {
    for (const char* field : {"model", "facing", "stretch", "direction"})
      look.WarnIfGiven(field, "on a ribbon");
    out.form = stored::Form::Ribbon;
    if (!look.Child("ribbon").Has("across")) return std::nullopt;
    const Node3 across = build.out.local ? pass.ToWorld(pass.Get3("across")) : pass.Get3("across");
    return std::array{across, pass.Constant3(0, 0, 0)};
  }
  if (look.Has("model")) {
    out.form = stored::Form::Model;
    build.effect.AddModel(look["model"], out);
  }
  const std::string facing = FacingOf(build.definition);
  if (facing.find("irection") == std::string::npos)
    look.WarnIfGiven("direction", "with this facing");
  if (facing == "viewUpright") out.facing = stored::Facing::Upright;
  if (facing.starts_with("view")) return std::nullopt;
  return Axes(look, facing);
}

void LintSize(const Fields& look, const Prediction& range, Node size) {
  if (range(size).high >= 0) return;
  const format::Record init = look.pass().build().definition.Child("init");
  const Json& culprit = look.Has("size") ? look["size"] : init["size"];
  look.pass().build().diagnostics().Warning(culprit.span(),
                                            "the size is negative, so nothing is drawn");
}

}  // namespace

double CompileLook(EmitterBuild& build) {
  Pass pass(build, Phase::kDraw);
  const Fields look(pass, "look");
  Interpolate(pass);
  const Fields vars(pass, "vars");
  pass.Run(vars["draw"], vars.Site("draw"), pass.Constant(1));

  stored::LookT& out = *(build.out.look = std::make_unique<stored::LookT>());
  std::array<Node, look::kCount> results;
  results.fill(pass.Constant(0));
  const auto put = [&](std::uint32_t first, const auto& nodes) {
    std::ranges::copy(nodes, results.begin() + first);
  };
  put(look::kPosition, pass.Get3("from_eye"));
  results[look::kAngle] = pass.Get("angle");

  const SpriteLook sprite = CompileSprites(look, out);
  put(look::kUv, sprite.uv);
  put(look::kTile, sprite.tile);
  results[look::kMaterial] = sprite.material;

  const Node2 born{pass.Get("width"), pass.Find("height").value_or(pass.Get("width"))};
  Node2 size = look.Factors2("size");
  for (std::uint32_t i = 0; i < 2; ++i) {
    size[i] = born[i] * size[i] * sprite.scale[i];
    results[look::kSize + i] = Max(size[i] * pass.Load(Table::kInstance, instance::kScale), 0);
  }
  if (look.Has("stretch")) {
    results[look::kSize] =
        Max(results[look::kSize] + Length(pass.Get3("velocity")) * look.Number("stretch"), 0);
  }
  const Node4 own = Fields(pass, "weather").Color("color");
  const Node brightness = look.Number("brightness");
  Node4 color = look.Color("color");
  for (std::uint32_t i = 0; i < 4; ++i)
    color[i] = color[i] * own[i] * (i < 3 ? brightness : pass.Constant(1));
  color[3] = color[3] * look.Number("alpha") * sprite.alpha;
  for (std::uint32_t i = 0; i < 4; ++i) {
    results[look::kColor + i] = color[i] * pass.Load(Table::kInstance, instance::kTint + i);
  }

  if (const auto axes = CompileForm(look, out)) {
    out.facing = stored::Facing::PerParticle;
    put(look::kAxes, (*axes)[0]);
    put(look::kAxes + 3, (*axes)[1]);
  }
  if (out.form == stored::Form::Ribbon) {
    results[look::kAlong] =
        look.Has("texture") ? ReadBuiltin(pass, "particle_life") : pass.Constant(0.5F);
  }

  const Fields light = look.Child("light");
  out.lit = look.Has("light") && light["lit"].boolean();
  results[look::kGlow] = light.Number("glow");
  results[look::kEmissive] = Clamp(light.Number("emissive"), 0, 1);
  out.visible = look["visible"].boolean();
  out.tag = look["tag"].string();
  out.sorted = look["sort"].boolean() && !build.system.flat() && out.form == stored::Form::Quad;
  for (const Node result : results) out.ports.push_back(pass.Publish(result));
  build.out.draw = pass.Finish();

  const Prediction range(pass);
  for (const Node side : size) LintSize(look, range, side);
  const double width = range(results[look::kSize]).high;
  const double height = range(results[look::kSize + 1]).high;
  return out.form == stored::Form::Model ? width * out.model_reach
                                         : std::sqrt(width * width + height * height) / 2;
}

}  // namespace emberbox::fx
