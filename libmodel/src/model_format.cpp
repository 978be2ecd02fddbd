// Every field of a model file. docs/model-fields.md and schemas/model.schema.json are made from it.

#include <utility>

#include "emberbox/internal/easing.h"
#include "emberbox/internal/limits.h"
#include "emberbox/internal/model_io.h"

namespace emberbox {
namespace {

using namespace format;
using Fields = std::vector<Field>;

TypePtr Pair() { return Vector(Expression(), 2); }
TypePtr Triple() { return Vector(Expression(), 3); }
TypePtr OneOrThree() { return OneOf({Triple(), Expression()}); }
TypePtr TexSize() { return Vector(Expression(1, 65536), 2); }
TypePtr TexOffs() { return OneOf({Pair(), Text()}); }
TypePtr Interpolation() { return Choice({"step", "linear", "catmullRom", "catmullrom", "bezier"}); }
TypePtr Overrides() { return OneOf({List(Text()), Integer(0, 0xffff'ffff), Text()}); }

Field Remove() { return {"remove", Bool(), "Drops the base's entry of this name.", "false"}; }

Field Allow() {
  static const TypePtr type = Object(
      "Allow", "Warnings to silence here and in all that this holds. Each value is the reason.",
      {{"uvOutside", Text(), "A face's UVs leave the texture."},
       {"uvOverlap", Text(), "Faces share only some of their texels."},
       {"thinBox", Text(), "A size under 1 rounds down to no texels."},
       {"coplanar", Text(), "Faces overlap in one plane, and will flicker."},
       {"missingPart", Text(), "A clip names a part that does not exist."}});
  return {"allow", type, "Warnings to silence, each with its reason."};
}

TypePtr SettingType() {
  static const TypePtr type = OneOf(
      {Object("Setting", "A param or an input in full. A bare value stands for its `default`.",
              {{"type", Choice({"number", "integer", "bool"}),
                "What it holds. A `default` of true or false implies \"bool\"."},
               {"default", Expression(), "Its value until it is set. It may read other settings.",
                "0"},
               {"min", Number(), "Lower values are raised to this."},
               {"max", Number(), "Higher values are lowered to this."},
               {"help", Text(), "What it means, for the editor and `emberbox info`."}}),
       Expression()});
  return type;
}

TypePtr FacesType() {
  const TypePtr rectangle = Vector(Expression(), 4);
  const TypePtr face = OneOf(
      {Object("Face", "One face of a box. A bare list stands for its `uv`.",
              {{"uv", rectangle,
                "[u1, v1, u2, v2]: the top left and bottom right corners. Reversed values flip "
                "the image. Top and bottom have their back edge at v1 and -X at u1. Without it, "
                "the face keeps its place in the box's unwrap.",
                "", "texels"},
               {"rotation", Integer(-270, 270),
                "Turns the image by a multiple of 90: the face's corner i (top left, top right, "
                "bottom right, bottom left) takes the rectangle's corner i - rotation / 90.",
                "0", "degrees"},
               {"material", Text(), "In place of the box's."}}),
       rectangle});
  return Object("Faces", "Per-face UV. A face that is left out is not drawn.",
                {{"left", face, "+X, the creature's left. Blockbench's west."},
                 {"right", face, "-X. Blockbench's east."},
                 {"top", face, "-Y. Blockbench's up, turned by 180 degrees."},
                 {"bottom", face, "+Y. Blockbench's down, with u1 and u2 exchanged."},
                 {"front", face, "-Z. Blockbench's north."},
                 {"back", face, "+Z. Blockbench's south."}});
}

Fields BoxFields() {
  static const TypePtr faces = FacesType();
  return {
      {"name", Text(), "A label for people."},
      {"origin", Triple(), "The corner with the least x, y and z, from the part's pivot.",
       "[0, 0, 0]", "pixels"},
      {"size", Triple(), "Width, height and depth. 0 makes a plane; negative turns it inside out.",
       kRequired, "pixels"},
      {"grow", OneOrThree(), "Moves each face outwards, leaving the UVs as they are.", "0",
       "pixels"},
      {"rot", Triple(), "Turns the box about `pivot`: X first, then Y, then Z.", "[0, 0, 0]",
       "degrees"},
      {"pivot", Triple(), "What `rot` turns about, from the part's pivot. By default the centre.",
       "", "pixels"},
      {"texOffs", TexOffs(),
       "The top left of the unwrap, or a `mapTex` name. By default the part's.", "", "texels"},
      {"texSize", TexSize(), "In place of the part's.", "", "texels"},
      {"mirror", Expression(), "Mirrors the texture from left to right. By default the part's."},
      {"faceMask", Expression(0, 63),
       "The faces to make, summed: 1 +X, 2 -X, 4 top, 8 bottom, 16 front, 32 back. Under `mirror`, "
       "1 and 2 follow their rectangles to the other side.",
       "63"},
      {"humanoid", Expression(), "Flips the bottom face from front to back, as 64x32 skins need.",
       "false"},
      {"floorUv", Expression(), "Rounds the size down for the unwrap.", "true"},
      {"faces", faces, "UVs face by face, in place of the unwrap."},
      {"material", Text(), "By default its layer's, or else the part's."},
      {"layer", Text(), "Draws the box only while this layer is shown."},
      {"hiddenBy", List(Text()), "Layers that hide the box while they are shown."},
      {"visible", Expression(), "False leaves the box out.", "true"},
      Allow(),
  };
}

TypePtr BoxType() {
  static const TypePtr type =
      Object("Box", "A textured box. A setting that it reads is structural.", BoxFields());
  return type;
}

TypePtr SkinBoxType() {
  static const TypePtr type = [] {
    Fields fields = {
        {"part", Text(), "The part that it moves with.", kRequired},
        {"offset", Triple(), "Moves the box, and its pivot with it.", "[0, 0, 0]", "pixels"}};
    for (Field& field : BoxFields()) fields.push_back(std::move(field));
    return Object("SkinBox",
                  "A box that names its part. It takes nothing else from the part: no `texOffs`, "
                  "`texSize`, `mirror` or `material`.",
                  std::move(fields));
  }();
  return type;
}

TypePtr MeshType() {
  const TypePtr point = Vector(Number(), 3);
  const TypePtr polygon =
      Object("Polygon", "A triangle or a quad.",
             {{"vertices", List(Integer(0), 3, 4),
               "Indices into the mesh's vertices, anticlockwise seen from outside.", kRequired},
              {"uvs", List(Vector(Number(), 2), 3, 4), "One for each corner.", "", "texels"},
              {"normals", List(point, 3, 4), "One for each corner. Without them it is flat."},
              {"material", Text(), "In place of the mesh's."}});
  return Object("Mesh", "Free triangles and quads.",
                {{"name", Text(), "A label for people."},
                 {"vertices", List(point), "From the part's pivot.", kRequired, "pixels"},
                 {"faces", List(polygon), "Its polygons.", kRequired},
                 {"material", Text(), "By default its layer's, or else the part's."},
                 {"layer", Text(), "Draws the mesh only while this layer is shown."},
                 {"visible", Bool(), "False leaves the mesh out.", "true"},
                 Allow()});
}

TypePtr LocatorType() {
  return Object(
      "Locator", "A named frame on a part, for effects and carried things.",
      {{"name", Text(), "Unique in the model.", kRequired},
       {"pos", Triple(), "From the part's pivot.", "[0, 0, 0]", "pixels"},
       {"rot", Triple(), "X first, then Y, then Z.", "[0, 0, 0]", "degrees"},
       {"model", Path(),
        "A model to carry, standing on the locator. It hangs from a new part with the locator's "
        "name; its own parts, clips and materials are called LOCATOR/NAME. Inputs are shared."},
       {"params", Map(Expression()), "Values for the carried model's params."},
       {"scale", OneOrThree(), "The size of the carried model.", "1"},
       {"visible", Expression(), "Whether the carried model is drawn.", "true"},
       Remove()});
}

TypePtr RepeatType() {
  const TypePtr count = Expression(0, limits::kParts);
  return OneOf(
      {Object("Repeat", "Copies of a part and its children. A bare number stands for `count`.",
              {{"count", count, "How many. It is fixed when the file is loaded.", kRequired},
               {"index", Text(),
                "The name of the copy's number, from 0: `v.i` in expressions, and `{i}` in names, "
                "which otherwise get it at their end.",
                "\"i\""},
               {"chain", Bool(), "Makes each copy a child of the one before.", "false"}}),
       count});
}

TypePtr PartType() {
  static const TypePtr type = Object(
      "Part", "A joint, with the boxes that it moves. With `extends`, parts merge by name.",
      {{"name", Text(), "Unique in the model.", kRequired},
       {"parent", Text(), "Hangs it from this part, wherever it is written. \"\" is the top."},
       {"pos", Triple(), "Its pivot, from its parent's.", "[0, 0, 0]", "pixels"},
       {"rot", Triple(), "X first, then Y, then Z.", "[0, 0, 0]", "degrees"},
       {"scale", OneOrThree(), "About its pivot, children included.", "1"},
       {"texOffs", TexOffs(), "For its boxes: the top left of the unwrap, or a `mapTex` name.",
        "[0, 0]", "texels"},
       {"texSize", TexSize(), "For its boxes, in place of the material's.", "", "texels"},
       {"mirror", Expression(), "For its boxes: mirrors the texture from left to right.", "false"},
       {"material", Text(), "For its boxes.", "\"default\""},
       {"visible", Expression(), "False hides it and its children. Clips can change it.", "true"},
       {"neverRender", Expression(), "Hides it and its children, whatever clips say.", "false"},
       {"hideBoxes", Expression(), "Hides its own boxes, but not its children or skin boxes.",
        "false"},
       {"repeat", RepeatType(), "Makes several parts from this one."},
       {"boxes", List(BoxType()), "Its boxes. They replace the base's."},
       {"addBoxes", List(BoxType()), "More boxes, after the base's."},
       {"meshes", List(MeshType()), "Its free meshes. They replace the base's."},
       {"locators", List(LocatorType()), "Its locators. They merge with the base's by name."},
       {"children", List(Later(PartType)), "The parts that it carries."},
       {"remove", Bool(), "Drops the base's part of this name, and its children.", "false"},
       Allow()});
  return type;
}

TypePtr MaterialType() {
  return Object(
      "Material", "How faces are drawn. The one called \"default\" always exists.",
      {{"texture", Path(), "Its image. By default the file's."},
       {"textured", Bool(), "False draws `color` alone.", "true"},
       {"texSize", TexSize(), "The UV size of one frame. By default the file's.", "", "texels"},
       {"blend", Choice({"opaque", "cutout", "translucent", "additive"}),
        "How it covers what is behind. Materials are drawn in the order of these choices.",
        "\"cutout\""},
       {"order", Integer(-1000, 1000), "Among those of one `blend`, lower is drawn first.", "0"},
       {"emissive", Bool(), "Ignores light.", "false"},
       {"doubleSided", Bool(), "Draws back faces too. Inside-out boxes need false.", "true"},
       {"color", OneOf({Vector(Expression(), 4), Text()}),
        "Multiplies the texture: \"#rrggbb\", \"#rrggbbaa\" or four values from 0 to 1.",
        "[1, 1, 1, 1]"},
       {"frames", Integer(1, limits::kTextureSide),
        "The image is a strip of this many frames, top to bottom.", "1"},
       {"frameTime", Expression(0.001), "How long each frame shows.", "0.1", "seconds"},
       {"frame", Expression(), "Chooses the frame, from 0, in place of `frameTime`. It wraps."},
       {"scroll", Pair(), "Slides the texture, which then repeats.", "", "texels"},
       {"tag", Text(), "Passed to the game's renderer."}});
}

TypePtr LayerType() {
  return Object(
      "Layer", "Boxes that follow the pose and are shown or hidden together, such as armour.",
      {{"visible", Expression(), "Whether it is shown, unless the game says otherwise.", "true"},
       {"parts", List(Text()), "Parts whose own boxes it copies."},
       {"boxes", List(SkinBoxType()), "Boxes of its own."},
       {"grow", Expression(), "Added to the `grow` of all its boxes.", "0", "pixels"},
       {"material", Text(), "For all its boxes that name none, and for all copies."},
       {"armor", Bool(), "The override DontRenderArmour hides it.", "false"},
       Remove(),
       Allow()});
}

TypePtr SkinType() {
  return OneOf({Object("Skin", "Another look. A bare path stands for its `texture`.",
                       {{"texture", Path(), "In place of the file's texture."},
                        {"textures", Map(Path()), "In place of these materials' textures."},
                        {"params", Map(Expression()), "Params that it sets."},
                        {"animOverrides", Overrides(), "In place of the file's."},
                        Remove()}),
                Path()});
}

TypePtr KeyType() {
  const TypePtr numbers = OneOf({Vector(Number(), 3), Number()});
  const auto easings = vm::EasingNames();
  return Object(
      "Key",
      "A value at a time. The stretch between two keys is held if the first is \"step\", else "
      "eased "
      "if the first has `easing`, else Catmull-Rom if either is, else Bezier if either is, else "
      "linear.",
      {{"time", Expression(0), "It is fixed when the file is loaded.", kRequired, "seconds"},
       {"value", OneOrThree(), "Three values, or one for all three."},
       {"pre", OneOrThree(), "The value that the curve arrives at, if it jumps here."},
       {"post", OneOrThree(), "The value that the curve leaves from, if it jumps here."},
       {"interpolation", Interpolation(),
        "Catmull-Rom is uniform, and wraps round in a looping clip of three keys or more."},
       {"easing", Choice({easings.begin(), easings.end()}), "Eases the way to the next key."},
       {"leftTime", numbers, "The Bezier handle before the key, from the key.", "-0.1", "seconds"},
       {"leftValue", OneOrThree(), "Its value, from the key's.", "0"},
       {"rightTime", numbers, "The Bezier handle after the key, from the key.", "0.1", "seconds"},
       {"rightValue", OneOrThree(), "Its value, from the key's.", "0"}});
}

TypePtr ClipType() {
  const TypePtr keys = List(KeyType());
  const TypePtr vector = OneOf({Triple(), keys, Expression()});
  const TypePtr flag = OneOf({keys, Expression()});
  const TypePtr channels =
      Object("Channels",
             "What a clip does to one part. Each is a value or a list of keys. `this` is the "
             "channel so far: the rest pose and the clips before.",
             {{"pos", vector, "Added to the position.", "", "pixels"},
              {"rot", vector, "Added to the angles.", "", "degrees"},
              {"scale", vector, "Multiplies the scale."},
              {"visible", flag, "Replaces `visible` while the clip's weight is at least a half."},
              {"hideBoxes", flag, "Replaces `hideBoxes` in the same way."}});
  const TypePtr event = Object(
      "Event", "A moment on a clip's timeline, which the game is told of.",
      {{"time", Expression(0), "It is fixed when the file is loaded.", kRequired, "seconds"},
       {"name", Text(), "What happens: the name of the event, sound or effect."},
       {"type", Choice({"event", "sound", "particle"}), "What `name` names.", "\"event\""},
       {"locator", Text(), "Where it happens."},
       {"script", Script(), "Runs at that moment. The variables that it sets keep their values."}});
  return Object(
      "Animation", "A clip. With `extends`, one that has `parts` replaces the base's of its name.",
      {{"length", Expression(0), "By default its last key or event. At 0 it never ends.", "",
        "seconds"},
       {"loop", OneOf({Bool(), Choice({"once", "hold", "loop"})}),
        "At its end it stops (\"once\" or false), keeps its last pose, or starts again (true).",
        "\"once\""},
       {"auto", Bool(), "Plays without being asked.", "false"},
       {"weight", Expression(), "How much of it applies.", "1"},
       {"layer", Integer(-1000, 1000),
        "Lower layers are applied first. A cross-fade stays within its layer.", "0"},
       {"blend", Choice({"add", "replace"}),
        "\"replace\" starts the channels that it sets from the rest pose, undoing earlier clips.",
        "\"add\""},
       {"clock", Expression(),
        "Gives the clip's time. It may build on `q.anim_time` and `q.delta_time`.", "", "seconds"},
       {"startDelay", Expression(0), "The wait before it starts.", "0", "seconds"},
       {"loopDelay", Expression(0), "How long the last pose is kept between loops.", "0",
        "seconds"},
       {"interpolation", Interpolation(), "For keys that name none.", "\"linear\""},
       {"axes", Choice({"model", "bedrock", "blockbench"}),
        "The signs that its values and `this` have. \"bedrock\" negates y of `pos`; \"blockbench\" "
        "negates x and y of `pos` and `rot`.",
        "\"model\""},
       {"parts", Map(channels),
        "By part name. The name of a repeated part, as it is written, means every copy."},
       {"events", List(event), "Its timeline."},
       {"merge", Bool(), "Changes the base's clip channel by channel instead of replacing it.",
        "false"},
       Remove(),
       Allow()});
}

TypePtr YoungType() {
  return Object("Young", "How the model shrinks as the input `young` goes from 0 to 1.",
                {{"scale", Expression(0), "The size of the body, about the ground.", "0.5"},
                 {"head", List(Text()), "The parts that make the head.", "[\"head\"]"},
                 {"headScale", Expression(0), "The size of the head, about its pivot.", "1"},
                 {"headOffset", Triple(), "Moves the head from its place on the small body.",
                  "[0, 0, 0]", "pixels"}});
}

TypePtr AttachmentType() {
  return Object(
      "Attachment",
      "An effect that the model wears. It plays all the time, unless `when` or `clip` limits it or "
      "a clip's `particle` event names it, and then only that starts it.",
      {{"effect", Path(), "The effect's file, or \"emberbox:NAME\" for a shipped one."},
       {"locator", Text(), "Where it hangs. An event's own locator takes the place of this."},
       {"part", Text(), "Where it hangs, if not on a locator. By default the first part."},
       {"pos", Triple(), "From there.", "[0, 0, 0]", "pixels"},
       {"rot", Triple(),
        "X first, then Y, then Z. Unturned, the effect's +Z is the creature's front.", "[0, 0, 0]",
        "degrees"},
       {"scale", Expression(0), "The size of the effect.", "1"},
       {"params", Map(Expression()), "The effect's params, fed from the model on every step."},
       {"when", Expression(), "It emits only while this is not 0.", "1"},
       {"clip", Text(), "It emits only while this clip plays."},
       {"from", Expression(0), "The time within that clip at which it starts.", "0", "seconds"},
       {"to", Expression(0), "The time at which it stops. By default the clip's end.", "",
        "seconds"},
       Remove()});
}

TypePtr FileType() {
  return Object(
      "Model", "A box model. Its numbers may be Molang expressions in strings.",
      {{"version", Integer(1), "The version of the file format.", "1"},
       {"extends", Path(),
        "A model to start from: a file, or \"emberbox:NAME\" for a shipped one."},
       {"description", Text(), "What it is, for people."},
       {"modelVersion", Integer(0, 0x7fff'ffff), "A tag that is passed to the game.", "0"},
       {"params", Map(SettingType()), "Values that vary the model, read as `v.NAME`."},
       {"inputs", Map(SettingType()),
        "Values from the game, read as `q.NAME`. One that is not declared is a number, at first "
        "0."},
       {"variables", Map(Expression()),
        "Named formulas, read as `v.NAME`. Each holds until a script assigns to it, and "
        "`math.random` in it draws once for each instance."},
       {"prepare", Script(), "Runs before every pose. What it sets lasts for that pose."},
       {"update", Script(), "Runs at every step. The variables that it sets keep their values."},
       {"tickRate", Number(1, 1000), "Steps a second, for `update` and clocks.", "60"},
       {"texture", Path(), "The image. It may have more pixels than `texSize`."},
       {"texSize", TexSize(), "The size of the texture in UV units.", "[64, 32]", "texels"},
       {"mapTex", Map(Pair()), "Named values for `texOffs`.", "", "texels"},
       {"materials", Map(MaterialType()), "By name."},
       {"skins", Map(SkinType()), "Other looks, by name."},
       {"layers", Map(LayerType()), "By name; at most 32."},
       {"parts", List(PartType()), "The top of the part tree."},
       {"skinBoxes", List(SkinBoxType()),
        "Extra boxes, after the base's. They stay when their part's own boxes are hidden."},
       {"animOverrides", Overrides(),
        "Override bits, as a list of names or a bitmask: ArmsDown, ArmsOutFront, NoLegAnim, "
        "HasIdle, ForceAnim, SingleLegs, SingleArms, StatueOfLiberty, DontRenderArmour, NoBobbing, "
        "DisableRenderHead, DisableRenderArm0, DisableRenderArm1, DisableRenderTorso, "
        "DisableRenderLeg0, DisableRenderLeg1, DisableRenderHair.",
        "0"},
       {"alwaysOverrides", Overrides(),
        "The bits that apply even with custom animations off. By default DontRenderArmour and the "
        "seven that hide parts.",
        "130304"},
       {"young", YoungType(), "Gives the model a young form."},
       {"scale", Expression(0), "The size of the whole model, about the ground.", "1"},
       {"yOffset", Expression(), "Moves the whole model down.", "0", "pixels"},
       {"animations", Map(ClipType()), "Clips, by name."},
       {"effects", Map(AttachmentType()), "Attached effects, by name."},
       Allow()});
}

}  // namespace

const format::Type& ModelFormat() {
  static const TypePtr type = FileType();
  return *type;
}

}  // namespace emberbox
