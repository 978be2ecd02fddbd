#include "storage.h"

#include <bit>
#include <cstring>
#include <type_traits>

#include "emberbox/internal/program_io.h"
#include "model_generated.h"

namespace emberbox::model {
namespace {

static_assert(std::endian::native == std::endian::little, "Tables are used in place.");

namespace stored = fb::model;

template <typename Stored, typename Record>
concept SameLayout = sizeof(Stored) == sizeof(Record) && alignof(Record) == 4 &&
                     std::is_trivially_copyable_v<Record>;

template <typename Stored, SameLayout<Stored> Record>
auto Write(flatbuffers::FlatBufferBuilder& builder, const std::vector<Record>& records) {
  Stored* target = nullptr;
  const auto offset = builder.CreateUninitializedVectorOfStructs(records.size(), &target);
  if (!records.empty()) {
    std::memcpy(static_cast<void*>(target), records.data(), records.size() * sizeof(Record));
  }
  return offset;
}

template <typename Stored, typename Record>
  requires SameLayout<std::remove_pointer_t<Stored>, Record>
void View(const flatbuffers::Vector<Stored>* vector, std::span<const Record>& records) {
  if (vector != nullptr)
    records = {reinterpret_cast<const Record*>(vector->Data()), vector->size()};
}

}  // namespace

Blob WriteTables(const Tables<Owned>& tables, std::span<const vm::Program> programs) {
  // Geometry is most of a large model; room for it saves growing and copying.
  const Geometry<Owned>& geometry = tables.geometry;
  const std::size_t bulk = std::span(geometry.vertices).size_bytes() +
                           std::span(geometry.indices).size_bytes() +
                           std::span(geometry.faces).size_bytes();
  flatbuffers::FlatBufferBuilder b(bulk + bulk / 8 + 4096);
  b.TrackMinAlign(8);
  std::vector<flatbuffers::Offset<fb::Program>> packed;
  for (const vm::Program& program : programs) {
    packed.push_back(fb::Program::Pack(b, vm::StoreProgram(program).get()));
  }
  // One statement each: the order in which arguments are evaluated would reach the bytes.
  const auto program_list = b.CreateVector(packed);
  const auto text = b.CreateString(std::string(tables.text.begin(), tables.text.end()));
  const auto joints = Write<stored::Joint>(b, tables.joints);
  const auto locators = Write<stored::Locator>(b, tables.locators);
  const auto layers = Write<stored::Layer>(b, tables.layers);
  const auto map_tex = Write<stored::MapTex>(b, tables.map_tex);
  const auto settings = Write<stored::Setting>(b, tables.settings);
  const auto kept_rows = b.CreateVector(tables.kept_rows);
  const auto materials = Write<stored::Material>(b, tables.materials);
  const auto skins = Write<stored::Skin>(b, tables.skins);
  const auto skin_textures = b.CreateVector(tables.skin_textures);
  const auto skin_values = Write<stored::SkinValue>(b, tables.skin_values);
  const auto clips = Write<stored::Clip>(b, tables.clips);
  const auto tracks = Write<stored::Track>(b, tables.tracks);
  const auto keys = Write<stored::TrackKey>(b, tables.keys);
  const auto events = Write<stored::Event>(b, tables.events);
  const auto boxes = Write<stored::Box>(b, tables.boxes);
  const auto bones = Write<stored::Bone>(b, geometry.bones);
  const auto shapes = Write<stored::Shape>(b, geometry.shapes);
  const auto vertices = Write<stored::Vertex>(b, geometry.vertices);
  const auto indices = b.CreateVector(geometry.indices);
  const auto faces = Write<stored::Face>(b, geometry.faces);
  const auto ranges = Write<stored::MeshRange>(b, geometry.ranges);
  const auto attachments = Write<stored::Attachment>(b, tables.attachments);
  const auto signals = Write<stored::Signal>(b, tables.signals);
  const auto header = std::bit_cast<stored::Header>(tables.header);
  stored::FinishModelBuffer(
      b, stored::CreateModel(b, &header, text, program_list, joints, locators, layers, map_tex,
                             settings, kept_rows, materials, skins, skin_textures, skin_values,
                             clips, tracks, keys, events, boxes, bones, shapes, vertices, indices,
                             faces, ranges, attachments, signals));
  const auto buffer = std::make_shared<const flatbuffers::DetachedBuffer>(b.Release());
  return {{buffer->data(), buffer->size()}, buffer};
}

Result<> ReadTables(ByteView bytes, Tables<Viewed>& tables, std::vector<vm::Program>& programs) {
  if (bytes.size() < 8 || bytes.size() >= FLATBUFFERS_MAX_BUFFER_SIZE) {
    return Failure("its size is wrong");
  }
  flatbuffers::Verifier verifier(bytes.data(), bytes.size());
  if (!stored::VerifyModelBuffer(verifier)) return Failure("its structure is broken");
  const stored::Model& model = *stored::GetModel(bytes.data());

  std::memcpy(static_cast<void*>(&tables.header), model.header(), sizeof(Header));
  tables.text = {model.text()->data(), model.text()->size()};
  View(model.joints(), tables.joints);
  View(model.locators(), tables.locators);
  View(model.layers(), tables.layers);
  View(model.map_tex(), tables.map_tex);
  View(model.settings(), tables.settings);
  View(model.kept_rows(), tables.kept_rows);
  View(model.materials(), tables.materials);
  View(model.skins(), tables.skins);
  View(model.skin_textures(), tables.skin_textures);
  View(model.skin_values(), tables.skin_values);
  View(model.clips(), tables.clips);
  View(model.tracks(), tables.tracks);
  View(model.keys(), tables.keys);
  View(model.events(), tables.events);
  View(model.boxes(), tables.boxes);
  View(model.attachments(), tables.attachments);
  View(model.signals(), tables.signals);
  View(model.bones(), tables.geometry.bones);
  View(model.shapes(), tables.geometry.shapes);
  View(model.vertices(), tables.geometry.vertices);
  View(model.indices(), tables.geometry.indices);
  View(model.faces(), tables.geometry.faces);
  View(model.ranges(), tables.geometry.ranges);

  // Entries may point at the same bytes, so a small buffer could unpack to a huge one.
  std::size_t unpacked = 0;
  programs.reserve(model.programs()->size());
  for (const fb::Program* stored_program : *model.programs()) {
    auto program = vm::OpenProgram(stored_program);
    if (!program) return Failure(std::move(program.error()));
    unpacked += program->code.size() + program->constants.size() + program->tables.size() +
                program->table_data.size() + program->slots.size();
    if (unpacked > bytes.size()) return Failure("its programs overlap");
    programs.push_back(std::move(*program));
  }
  return {};
}

}  // namespace emberbox::model
