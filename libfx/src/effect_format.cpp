// Every field of *.fx.json, with its help, default and unit.

#include "emberbox/internal/effect_io.h"
#include "slots.h"

namespace emberbox {
namespace {

using namespace format;

TypePtr ValueType();
TypePtr ColorType();
TypePtr ActionType();

TypePtr Value() { return Later(ValueType); }
TypePtr Color() { return Later(ColorType); }
TypePtr Action() { return OneOf({Text(), Later(ActionType)}); }

std::vector<Field> RangeFields(const TypePtr& end) {
  return {
      {"min", end, "One end. It may be greater than `max`.", kRequired},
      {"max", end, "The other end.", kRequired},
      {"bias", Value(),
       "Above 0 favours `min` and below 0 `max`: the share of the way is U^(|bias| + 1), measured "
       "from the favoured end.",
       "0"},
      {"eachStep", Bool(), "Draws again on every step, instead of once for the particle.", "false"},
      {"together", Bool(), "Draws once for all components, so results lie on a line.", "false"},
  };
}

std::vector<Field> WithTiming(Field keys) {
  return {
      std::move(keys),
      {"input", Value(),
       "What the keys' times measure: any value, or `life` (0 to 1), `age`, `speed`, `distance` "
       "(from the camera) or `emitter` (the emitter's progress from 0 to 1, as of the particle's "
       "birth). The default is `life` on a step or a draw, and otherwise `emitter`."},
      {"interpolation", Choice({"linear", "step", "cubic", "smooth"}),
       "Between keys. `cubic` is Hermite with the keys' slopes; `smooth` finds slopes from the "
       "neighbours (Catmull-Rom).",
       R"("linear")"},
      {"start", Number(0, 1), "The input at which the curve sets off.", "0"},
      {"repeat", Number(0), "How many times it runs between `start` and an input of 1.", "1"},
      {"mode", Choice({"forward", "reverse", "pulse", "flicker"}),
       "`pulse` goes there and back. `flicker` is a pulse times a fresh draw from 0.7 to 1.",
       R"("forward")"},
  };
}

TypePtr ValueType() {
  static const TypePtr kKey = Object(
      "Key", "A key in full. `[time, value]` is the short form.",
      {{"time", Number(), "Where it stands on the curve's input.", kRequired},
       {"value", Value(), "The value there.", kRequired},
       {"left", Value(), "The value that the curve arrives at, to make a jump."},
       {"slope", Value(), "Change per unit of input, for cubic segments.", "0"},
       {"leftSlope", Value(), "The slope that the curve arrives with, to make a corner."},
       {"interpolation", Choice({"linear", "step", "cubic"}), "On the way to the next key."}});
  static const TypePtr kType = Named(
      "Value",
      "A constant, an expression, a range or a curve. Where a field has several components, a list "
      "gives each its own value, and lists may also stand inside ranges and keys.",
      OneOf({Expression(), List(Value(), 2, 4),
             Object("Range", "A random value between two others.", RangeFields(Value())),
             Object("Curve", "A value that follows an input. The ends hold outside the keys.",
                    WithTiming({"curve",
                                OneOf({List(OneOf({Tuple({Number(), Value()}), kKey}), 1),
                                       Choice({"fadeIn", "fadeOut", "easeIn", "easeOut"})}),
                                "The keys, or a shorthand for t, 1 − t, t² or 1 − t².",
                                kRequired}))}));
  return kType;
}

TypePtr ColorType() {
  static const TypePtr kType = Named(
      "Color",
      "`#rrggbb`, `#rrggbbaa`, `surface` (the texel that it was born on), the name of an entry in "
      "the colour table, three or four values from "
      "0 to 1, or one of the objects below. Colours are sRGB and mix without gamma.",
      OneOf({Text(), List(Value(), 3, 4),
             Object("Gradient", "A colour that follows an input.",
                    WithTiming({"gradient", List(OneOf({Tuple({Number(), Color()}), Color()}), 1),
                                "Stops as `[time, colour]`, or bare colours spread from 0 to 1.",
                                kRequired})),
             Object("Color range", "A random colour between two others.", RangeFields(Color())),
             Object("Color entry", "One of a list of colours in the colour table.",
                    {{"entry", Text(), "The list's name.", kRequired},
                     {"index", Value(), "From 0; rounded down and held within the list.", "0"}}),
             Object("Fade in", "A colour whose alpha rises from 0 over life.",
                    {{"fadeIn", Color(), "The colour at the end.", kRequired}}),
             Object("Fade out", "A colour whose alpha falls to 0 over life.",
                    {{"fadeOut", Color(), "The colour at birth.", kRequired}})}));
  return kType;
}

TypePtr ActionType() {
  static const TypePtr kType = Object(
      "Action",
      "What an event does, in the order below. A name stands for one of the file's `events`.",
      {{"run", Script(), "Statements, run for the particle or emitter that it happened to."},
       {"effect", Path(), "A child effect to start there."},
       {"emit", Text(), "An emitter that bears there: one of `effect`'s, or else of this file's."},
       {"count", Value(), "How many particles, or without `emit` how many child effects.", "1"},
       {"inheritVelocity", Value(), "The share of the velocity that is handed on.", "0"},
       {"params", Map(Value()),
        "Up to eight of the child effect's params, or else of the new particles' variables."},
       {"notify", Text(), "A name to tell the game, such as a sound's."},
       {"sequence", List(Action()), "Actions to do in order."},
       {"choose", List(Action()), "Actions of which one is done, picked by weight."},
       {"weight", Value(), "How likely this action is within a `choose`.", "1"}});
  return kType;
}

TypePtr EventType() {
  return Object(
      "Event", "Something that happens to a particle or to the emitter, and what follows.",
      {{"on",
        Choice({"birth", "step", "age", "collision", "death", "start", "time", "distance", "end"}),
        "The first five happen to each particle. The rest happen to the emitter: `time` counts "
        "within each loop, and `distance` counts its travel.",
        kRequired},
       {"at", Value(),
        "For `age`, `time` and `distance`: when it first fires. Defaults to `every`.", "",
        "s or m"},
       {"every", Value(), "For the same three: how often it fires again.", "0", "s or m"},
       {"minSpeed", Value(), "For `collision`: the least speed into the surface.", "0", "m/s"},
       {"when", Value(), "A condition that must hold too.", "1"},
       {"chance", Value(), "How likely it is to fire each time, from 0 to 1.", "1"},
       {"do", Action(), "What follows.", kRequired}});
}

TypePtr ClockType() {
  return Object(
      "Clock", "When the emitter runs, and in which frame.",
      {{"delay", Value(), "The wait before the first loop.", "0", "s"},
       {"duration", Value(), "How long it emits, drawn for each loop. Without it, until stopped.",
        "", "s"},
       {"sleep", Value(), "The rest between loops.", "0", "s"},
       {"loop", Bool(), "Starts again after `duration` and `sleep`.", "false"},
       {"active", Value(), "It emits only on steps where this is not 0.", "1"},
       {"expire", Value(), "It ends for good once this is not 0.", "0"},
       {"space", Choice({"world", "local"}),
        "Particles in `local` space move and turn with the emitter.", R"("world")"},
       {"inheritVelocity", Value(), "The share of the emitter's velocity added at birth.", "0"}});
}

TypePtr SpawnType() {
  const TypePtr burst =
      Object("Burst", "Particles born at once, aged 0.",
             {{"count", Value(), "How many; drawn for each firing.", "1"},
              {"time", Value(), "When it first fires in each loop.", "0", "s"},
              {"interval", Value(), "How often it fires again. At 0 it fires once.", "0", "s"},
              {"cycles", Value(), "How many times it fires at most in each loop."}});
  return Object(
      "Spawn",
      "How many particles are born. The kinds add up. An emitter with none bears only when an "
      "event "
      "or the game asks.",
      {{"rate", Value(), "Steady births.", "0", "1/s"},
       {"random", Bool(), "Spaces the rate's births at random (Poisson), not evenly.", "false"},
       {"bursts", List(burst, 0, 256), "Births at set times."},
       {"scatter", Value(), "Exactly this many births at random times within `clock.duration`.",
        "0"},
       {"max", Value(), "How many may be alive at once in one instance.", "1000"},
       {"overflow", Choice({"drop", "evict"}),
        "Past `max`, whether newcomers are dropped or the oldest make room.", R"("drop")"},
       {"subStep", Bool(),
        "Spreads births over the step and along the emitter's path. Otherwise they are born at the "
        "step's end, aged 0.",
        "true"}});
}

TypePtr ShapeType() {
  return Object(
      "Shape", "Where particles are born, in the emitter's frame.",
      {{"type",
        Choice({"point", "sphere", "hemisphere", "cone", "disc", "circle", "box", "hostBox", "line",
                "points", "grid", "surface"}),
        "`hemisphere` and `cone` are parts of a sphere, `disc` is a flat one and `circle` its rim. "
        "`hostBox` has the size that the game gives when it starts the effect. `surface` is the "
        "part of a model that the effect is attached to.",
        R"("point")"},
       {"offset", Value(), "Moves the shape. Three components.", "0", "m"},
       {"radius", Value(), "Round shapes: one radius, or three for an ellipsoid.", "1", "m"},
       {"angle", Value(),
        "Round shapes: the full opening about `axis`. The default is 360, or 180 for a "
        "`hemisphere` and 60 for a `cone`.",
        "", "°"},
       {"axis", Value(), "Round shapes: where the opening points.", "[0, 1, 0]"},
       {"flat", Bool(), "Round shapes: lies in the plane of `normal`. Always so in 2D."},
       {"normal", Value(),
        "Flat round shapes: the plane's normal. The default is +Y, or +Z in 2D."},
       {"exponent", Value(),
        "Round shapes: the distance from the centre is radius × U^exponent. The default fills "
        "evenly; 1 is dense at the centre."},
       {"surface", Bool(), "Round shapes and boxes: only on the surface or rim.", "false"},
       {"size", Value(), "`box` and `grid`: the full edges. `points`: a scale. Three components.",
        "1", "m"},
       {"from", Value(), "`line`: one end.", "[-0.5, 0, 0]", "m"},
       {"to", Value(), "`line`: the other end.", "[0.5, 0, 0]", "m"},
       {"points", List(Vector(Number(), 3), 1, 65536), "`points`: the places.", "", "m"},
       {"cells", Vector(Integer(1, 256), 3),
        "`grid`: cells on each axis; births are at their centres.", "[4, 4, 4]"},
       {"order", Choice({"turn", "random"}), "`points` and `grid`: which place a birth takes.",
        R"("turn")"}});
}

TypePtr InitType() {
  const TypePtr aim = Object(
      "Aim",
      "Adds one velocity at birth: `strength` times the way to the nearest point of a target.",
      {{"type", Choice({"point", "line", "plane"}), "The target.", R"("point")"},
       {"origin", Value(), "A point of it, from the emitter or from `object`.", "0", "m"},
       {"direction", Value(), "The line's direction, or the plane's normal.", "[0, 1, 0]"},
       {"strength", Value(), "Below 0 it repels.", "1", "1/s"},
       {"kill", Bool(), "Shortens life to 1 / `strength`, the time of arrival.", "true"},
       {"object", Value(), "The id of the game's object that `origin` is measured from."},
       {"directionObject", Value(), "The id of the game's object that turns `direction`."}});
  return Object("Init", "A particle's state at birth.",
                {{"lifetime", Value(), "At 0 or less the particle is never born.", "1", "s"},
                 {"speed", Value(), "Along `direction`.", "0", "m/s"},
                 {"direction", OneOf({Choice({"out", "in", "random"}), Value()}),
                  "Out of or into the shape, any way, or three components.", R"("out")"},
                 {"spread", Value(), "The full opening of a cone about `direction`.", "0", "°"},
                 {"velocity", Value(), "Added to that. Three components, in the emitter's frame.",
                  "0", "m/s"},
                 {"aim", aim, "Sends it towards a target."},
                 {"size", Value(), "The full edge; one value, or width and height.", "1", "m"},
                 {"angle", Value(), "Anticlockwise about the quad's normal.", "0", "°"},
                 {"spin", Value(), "How fast that changes.", "0", "°/s"}});
}

TypePtr VarsType() {
  return Object(
      "Vars",
      "Statements that assign variables. A name that any particle field assigns belongs to each "
      "particle and starts from the emitter's value. The others belong to the emitter.",
      {{"emitterStart", Script(), "Once, as the emitter starts."},
       {"emitterStep", Script(), "As it starts, and before its births on each step."},
       {"birth", Script(), "For each particle, before `shape` and `init`."},
       {"step", Script(), "For each particle on each step, before `motion`."},
       {"draw", Script(), "For each particle before `look`. What it assigns is not kept."}});
}

TypePtr ForceType() {
  return Object(
      "Force", "An acceleration that depends on where a particle is or how it moves.",
      {{"type", Choice({"attractor", "vortex", "wind", "curl"}),
        "An `attractor` pulls towards `position`. A `vortex` pushes anticlockwise round the line "
        "through it along `axis`. `wind` "
        "draws the velocity towards its own. `curl` is a noise that swirls without bunching.",
        kRequired},
       {"strength", Value(),
        "The acceleration; for `curl` its root mean square. For `wind`, the share of the "
        "difference a second.",
        "1", "m/s² or 1/s"},
       {"position", Value(), "Attractor and vortex: the centre, in the emitter's frame.", "0", "m"},
       {"radius", Value(),
        "Attractor and vortex: the force falls evenly to nothing at this distance.", "", "m"},
       {"axis", Value(), "Vortex: in the emitter's frame. The default is +Y, or +Z in 2D."},
       {"pull", Value(), "Vortex: an acceleration towards the axis.", "0", "m/s²"},
       {"velocity", Value(), "Wind: three components.", "0", "m/s"},
       {"scale", Value(), "Curl: the size of a swirl.", "1", "m"},
       {"speed", Value(), "Curl: how often the swirls change.", "0.3", "1/s"}});
}

TypePtr WeatherType() {
  return Object(
      "Weather",
      "Rain or snow all round the camera, drawn by a shader with no particles. Where a game turns "
      "that off it is an ordinary "
      "emitter, and its `collide`, `kill` and events apply. It takes the place of `shape` and "
      "`init`; `look` gives the sprite and blend.",
      {{"area", Vector(Number(0.1, 1000), 3), "The box that is filled.", "[20, 14, 20]", "m"},
       {"count", Value(), "How many drops it holds.", "2000"},
       {"velocity", Value(), "Three components.", "[0, -8, 0]", "m/s"},
       {"variation", Number(0, 0.9), "Drops are up to this share faster or slower.", "0.2"},
       {"sway", Number(0), "How far drops swing from side to side, every four seconds.", "0", "m"},
       {"size", Value(), "One value, or width and height.", "0.05", "m"},
       {"color", Color(), "Multiplies the texture.", R"("#ffffff")"},
       {"streak", Bool(), "Lays each drop's width along the velocity.", "false"}});
}

TypePtr MotionType() {
  return Object(
      "Motion",
      "Each step: v = v × max(0, 1 − drag × dt) + jitter × dt; x += (v + w × a × dt) × dt; "
      "v += a × dt; then collision; then v ×= damping.",
      {{"acceleration", Value(), "Three components.", "0", "m/s²"},
       {"frame", Choice({"world", "birth"}),
        "Whether `acceleration` is along the world's axes, or the emitter's as they were at birth.",
        R"("world")"},
       {"forces", List(ForceType(), 0, 16), "Added to `acceleration`."},
       {"drag", Value(), "One value, or one for each axis.", "0", "1/s"},
       {"jitter", Value(), "An acceleration whose ranges are drawn on every step.", "0", "m/s²"},
       {"damping", Value(), "A factor for each step; one value, or one for each axis.", "1"},
       {"speedScale", Value(), "Scales the move without changing the velocity.", "1"},
       {"integrator", Choice({"euler", "midpoint"}), "w is 1 for `euler` and ½ for `midpoint`.",
        R"("euler")"},
       {"spinAcceleration", Value(), "Changes the spin.", "0", "°/s²"},
       {"spinDrag", Value(), "Slows the spin, as `drag` does the velocity.", "0", "1/s"},
       {"spin", Value(), "Sets the spin on every step.", "", "°/s"},
       {"angle", Value(), "Sets the angle on every step.", "", "°"},
       {"position", Value(),
        "Sets the position on every step, measured from where the emitter was at birth.", "",
        "m"}});
}

TypePtr CollideType() {
  return Object(
      "Collide", "Stops particles at the game's solid boxes. Without it they pass through.",
      {{"enabled", Value(), "It collides only on steps where this is not 0.", "1"},
       {"radius", Value(), "Half the edge of the particle's box.", "0.05", "m"},
       {"bounce", Value(), "The share of speed that comes back. Ranges are drawn for each hit.",
        "0"},
       {"reflect", Choice({"normal", "largestAxis"}),
        "Whether a bounce reverses the axis that hit, or the fastest one whatever was hit.",
        R"("normal")"},
       {"groundFriction", Value(), "A factor on horizontal speed for each step on the ground.",
        "1"},
       {"slideDrag", Value(), "Taken from the speed along each axis of a touched surface.", "0",
        "m/s²"},
       {"kill", Bool(), "It dies on its first hit.", "false"},
       {"objects", Bool(), "It also hits creatures and other objects.", "false"}});
}

TypePtr KillType() {
  return Object(
      "Kill", "Ends a particle before its time. Each is checked after the step's move.",
      {{"when", Value(), "It dies once this is not 0.", "0"},
       {"plane", Vector(Value(), 4),
        "[A, B, C, D]: it dies on crossing Ax + By + Cz + D = 0, measured from the emitter."},
       {"inside", Text(), "It dies in this medium of the game's, such as `water`."},
       {"outside", Text(), "It dies anywhere but in this medium."}});
}

std::vector<Field> SpriteFields() {
  static const TypePtr kFrames = Object(
      "Frames",
      "Animates a sprite. With no `grid`, `strip` or `step`, frames are consecutive slots. With no "
      "`index`, `fps`, `duration` or `loops`, they play once over life.",
      {{"grid", Vector(Integer(1, 8192), 2),
        "Columns and rows, read row by row from the top left."},
       {"strip", Vector(Number(0.001), 2),
        "One frame's width and height, as a ratio. Frames are stacked from the top."},
       {"step", Vector(Value(), 2), "How far `rect` moves for each frame, in its units."},
       {"count", Value(), "How many frames; by default all of the grid or strip."},
       {"index", Value(), "The frame, from 0; rounded down."},
       {"fps", Value(), "Frames a second.", "", "1/s"},
       {"duration", Value(), "The time for all frames.", "", "s"},
       {"loops", Value(), "How many times they play in one life."},
       {"loop", Bool(),
        "Wraps round instead of holding the last frame. True with `fps`, `duration` or `loops`."},
       {"reverse", Bool(), "Plays from the last frame to the first.", "false"}});
  static const TypePtr kTile =
      Object("Tile", "A block's or item's image, from the game. `texture` stands in without one.",
             {{"id", Value(), "The block or item.", kRequired},
              {"data", Value(), "Its variant.", "0"},
              {"face", Value(), "0 to 5: +Y, −Y, +X, −X, +Z, −Z.", "0"}});
  return {
      {"texture", Path(), "The image. Without one, a disc is drawn."},
      {"tile", kTile, "Takes the image from the game."},
      {"rect", Vector(Value(), 4), "The part to show: x, y, width, height.", "", "px"},
      {"texSize", Vector(Number(0.001), 2),
       "The size that `rect` is measured against, if not the image's.", "", "px"},
      {"slot", Value(), "The cell of `sheet` to show, counted row by row from 0."},
      {"sheet", Vector(Integer(1, 8192), 2), "Columns and rows of slots.", "[16, 16]"},
      {"frames", kFrames, "Animates it."},
      {"patch", Value(), "Shows a random square, with this share of the side."},
      {"surfacePatch", Value(),
       "Shows this many texels a side of the `surface` shape's texture, from where it was born."},
      {"filter", Choice({"nearest", "linear"}), "How texels are sampled.", R"("nearest")"},
      {"wrap", Bool(), "The image repeats outside its edges.", "false"},
      {"blend",
       Choice(
           {"opaque", "cutout", "multiply", "alpha", "premultiplied", "subtract", "screen", "add"}),
       "How it combines with what is behind it. A tile's default is `cutout`, unless the game says "
       "that it is translucent.",
       R"("alpha")"},
  };
}

TypePtr LookType() {
  std::vector<Field> sprite = SpriteFields();
  sprite.insert(sprite.end(),
                {{"weight", Value(), "How likely a particle is to get this sprite.", "1"},
                 {"alpha", Value(), "Multiplies the look's alpha.", "1"},
                 {"scale", Value(), "Multiplies the look's size; one value or two.", "1"}});
  const TypePtr light =
      Object("Light", "Takes the world's light: the brighter of sky and block, plus `glow`.",
             {{"lit", Bool(), "False draws at full brightness, as with no `light`.", "true"},
              {"glow", Value(), "Levels to add, out of 15.", "0"},
              {"emissive", Value(), "Mixes from that brightness (0) to full (1).", "0"}});
  const TypePtr ribbon = Object("Ribbon",
                                "Joins an instance's particles, in birth order, into a band as "
                                "wide as each of them. The sprite runs along it with life.",
                                {{"across", Value(),
                                  "The way its width lies, in the emitter's frame at birth. "
                                  "Without it, it turns to the eye."}});
  const TypePtr trail =
      Object("Trail",
             "A band along where each particle has been, as wide as it is high, in the middle "
             "column of its sprite.",
             {{"length", Number(0, 60),
               "How far back it goes, to the nearest whole step for each point.", "0.25", "s"},
              {"points", Integer(1, fx::kMaxTrailPoints),
               "How many places are remembered, at 12 bytes each.", "8"},
              {"endWidth", Number(0), "The share of the width that is left at its end.", "0"},
              {"endAlpha", Number(0, 1), "The same for alpha.", "0"},
              {"head", Bool(), "False draws the trail without the particle.", "true"}});
  std::vector<Field> fields{
      {"visible", Bool(), "False simulates it without drawing.", "true"},
      {"size", Value(), "Multiplies `init.size`; one value or two. Below 0 it is hidden.", "1"},
      {"color", Color(), "Multiplies the texture.", R"("#ffffff")"},
      {"alpha", Value(), "Multiplies the colour's alpha.", "1"},
      {"brightness", Value(), "Multiplies the colour's red, green and blue.", "1"},
      {"facing",
       Choice({"view", "viewUpright", "lookAt", "lookAtUpright", "lookAtDirection", "directionX",
               "directionY", "directionZ", "emitterXY", "emitterXZ", "emitterYZ"}),
       "`view` is parallel to the screen and `lookAt` turns to the eye; upright ones turn only "
       "about "
       "Y. `lookAtDirection` lays the quad's X along `direction` and rolls it to the eye. "
       "`directionX`, `Y` and `Z` lay that axis along it. The rest lie in a plane of the emitter.",
       R"("view")"},
      {"direction", Value(), "For the direction facings. The default is the way it last moved."},
      {"stretch", Value(),
       "Adds this much of a second's travel to the width, and makes the default facing "
       "`lookAtDirection`.",
       "", "s"},
      {"ribbon", ribbon, "Draws a band through the particles instead of quads."},
      {"trail", trail, "Draws a band behind each particle."},
      {"model", Path(),
       "Draws each particle as this model, standing on it, scaled by its width and turned about Y "
       "by its angle."},
      {"sort", Bool(),
       "Draws `alpha` and `premultiplied` quads from back to front. False is quicker.", "true"},
      {"light", light, "Makes it take the world's light."},
      {"sprites",
       List(Object("Sprite", "One of a pool. What it leaves out comes from the look.", sprite), 1,
            64),
       "A pool, from which each particle gets one at birth."},
      {"tag", Text(), "A name for the game's own renderer."},
  };
  const std::vector<Field> own = SpriteFields();
  fields.insert(fields.begin() + 5, own.begin(), own.end());
  return Object("Look", "How a particle is drawn. Nothing here changes its state.", fields);
}

TypePtr EmitterType() {
  return Object("Emitter", "One kind of particle. It costs only what its modules use.",
                {{"name", Text(),
                  "For events, `extends` and random numbers. Defaults to `emitter0` and so on."},
                 {"remove", Bool(), "Removes the base's emitter of this name.", "false"},
                 {"layer", Text(), "A budget shared with other emitters, which the game can cap."},
                 {"clock", ClockType(), "When it runs."},
                 {"spawn", SpawnType(), "How many are born."},
                 {"shape", ShapeType(), "Where."},
                 {"init", InitType(), "How they start."},
                 {"vars", VarsType(), "Variables."},
                 {"motion", MotionType(), "How they move."},
                 {"collide", CollideType(), "What stops them."},
                 {"kill", KillType(), "What ends them."},
                 {"look", LookType(), "How they are drawn."},
                 {"weather", WeatherType(), "Makes it rain or snow."},
                 {"events", List(EventType(), 0, 256), "What they cause."}});
}

TypePtr EffectType() {
  const TypePtr param = Object("Param", "A param with a range and help, which gets a slider.",
                               {{"default", Number(), "Its value until it is set.", "0"},
                                {"min", Number(), "The least that it can be set to."},
                                {"max", Number(), "The most."},
                                {"help", Text(), "What it does."}});
  const TypePtr preview = Object(
      "Preview", "How the editor and `render` show the effect. Games ignore it.",
      {{"stage", List(Choice({"ground", "blocks", "water"})), "What stands around it."},
       {"light", Number(0, 15), "The sky's light level.", "15"},
       {"height", Number(-1000, 1000), "Of the emitter.", "0", "m"},
       {"motion", Choice({"still", "circle", "shuttle"}), "How the emitter moves.", R"("still")"},
       {"time", Number(0, 600), "A telling instant, for thumbnails.", "", "s"}});
  return Object(
      "Effect", "A particle effect: one or more emitters that play together.",
      {{"version", Integer(1), "The format's version.", "1"},
       {"extends", Path(),
        "An effect to start from, or `emberbox:NAME` for a shipped one. Emitters merge by name, "
        "and "
        "their modules field by field."},
       {"description", Text(), "What it is."},
       {"tickRate", Number(1, fx::kMaxTickRate), "Steps a second.", "60", "1/s"},
       {"dimensions", Integer(2, 3), "With 2, shapes and random directions lie in the XY plane.",
        "3"},
       {"prewarm", Number(0, fx::kMaxPrewarm),
        "It starts as if it had played this long, unless it is a child effect.", "0", "s"},
       {"params", Map(OneOf({Number(), Bool(), param})),
        "Values that each instance can set, read as `v.NAME` or `q.NAME`."},
       {"curves", Map(Value()), "Values with a name, read as `v.NAME` wherever they are needed."},
       {"colors", Map(OneOf({Text(), List(Text(), 1, 256)})),
        "The colour table's entries, each a hex colour or a list of them. A game can replace "
        "them."},
       {"events", Map(Action()), "Actions with a name."},
       {"emitters", List(EmitterType(), 0, fx::kMaxEmitters), "The emitters."},
       {"preview", preview, "How to show it."}});
}

}  // namespace

const format::Type& EffectFormat() {
  static const TypePtr kType = EffectType();
  return *kType;
}

}  // namespace emberbox
