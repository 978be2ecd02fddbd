#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "compile/definition.h"
#include "compile/formulas.h"
#include "compile/lint.h"
#include "compile/name_table.h"
#include "emberbox/internal/format.h"
#include "emberbox/internal/load_context.h"
#include "emberbox/internal/model_io.h"
#include "records.h"

/// What the steps of compiling a model share. compile_model.cpp gives their order.
namespace emberbox::model {

using format::Record;

/// A definition that goes into the model: the file itself, or a model that a locator carries.
struct Unit {
  Definition definition;
  std::string prefix;  ///< Before the names of what it adds.
  std::uint32_t key = 0;
  Allowed allowed;

  std::uint32_t holder = kNoIndex;  ///< The part that carries it.
  const Json* locator = nullptr;
  Site carrier;
  std::filesystem::path path;

  NameTable variables;  ///< Symbols that are read as `v.NAME`.
  NameTable queries;    ///< Symbols of its own that are read as `q.NAME`.
  NameTable materials;
  NameTable layers;
  NameTable map_tex;                                         ///< Among the members of its `mapTex`.
  std::map<std::string, std::vector<std::uint32_t>> copies;  ///< By a repeated part's written name.
  std::vector<std::uint32_t> parts;
  std::uint32_t texture = kNoIndex;  ///< The file's.
  float texture_aspect = 0;

  [[nodiscard]] Record file() const;
  [[nodiscard]] Site site() { return {this, {}, key}; }
  [[nodiscard]] bool carried() const { return holder != kNoIndex; }
};

/// Where a compiled part came from.
struct PartSource {
  const Json* fields = nullptr;
  Unit* unit = nullptr;
  std::vector<Local> locals;
  std::uint32_t key = 0;
  Allowed allowed;
  std::array<vm::Node, Joint::kChannels> rest;  ///< Nodes of Build::rest.

  [[nodiscard]] Record record() const;
  [[nodiscard]] Site site() const { return {unit, locals, key}; }
};

struct Build {
  explicit Build(LoadContext& load_context)
      : context(load_context), diagnostics(load_context.diagnostics()) {}

  LoadContext& context;
  Diagnostics& diagnostics;

  Tables<Owned> tables;
  std::vector<vm::Program> programs{1};
  std::vector<TexturePtr> textures;
  EffectLinker linker;
  std::vector<std::shared_ptr<const Effect>> effects;

  // Deques, since their items are pointed at.
  std::deque<Unit> units;
  std::deque<PartSource> parts;
  std::deque<Json> made_up;
  std::deque<Symbol> symbols;
  NameTable inputs;
  std::vector<std::string> declared_inputs;
  NameTable part_names;
  NameTable locator_names;
  std::vector<Record> materials;  ///< Parallel to the tables, as are the next two.
  std::vector<Record> layers;
  std::vector<ShapeSource> shapes;

  Formulas fixed{*this, Formulas::Mode::kFixed};
  Formulas shape{*this, Formulas::Mode::kShape};
  Formulas defaults{*this, Formulas::Mode::kDefaults};
  Formulas rest{*this, Formulas::Mode::kRows};
  std::vector<vm::Node> shape_results;
  bool keeps_all_boxes = false;  ///< Not only those that vary.

  Range AddText(std::string_view text);
  std::uint32_t AddRow() { return tables.header.rows++; }
  std::uint32_t AddTexture(const Json& reference);

  /// A number that geometry is made from. The settings that it reads become structural.
  Number ShapeNumber(const Json& value, const Site& site, std::size_t axis = 0);
  /// The field `name`, as `numbers.size()` shape numbers.
  void ShapeNumbers(const Record& record, std::string_view name, const Site& site,
                    std::span<Number> numbers);
  /// A number that cannot change after loading.
  float FixedNumber(const Json& value, const Site& site, std::size_t axis = 0);

  /// The part of `unit` that has this name, or all the copies of a repeated one.
  [[nodiscard]] std::vector<std::uint32_t> FindParts(const Unit& unit,
                                                     const std::string& name) const;
  /// As FindParts, in any letter case, with an error unless it exists or was removed.
  std::vector<std::uint32_t> RequireParts(const Unit& unit, const Json& name);

  /// Counts `value` as compiled once more. False, with an error, once repeats and carried models
  /// have multiplied the file past what loads quickly.
  bool Repeat(const Json& value);
  /// Set by a limit, after whose error nothing more should be compiled.
  bool refused = false;
  void Refuse(const Span& place, std::string message);

 private:
  std::map<const Texture*, std::uint32_t> texture_indices_;
  std::map<std::uint32_t, std::uint32_t> result_of_node_;
  std::size_t repeated_ = 0;
};

/// The type of the objects that `field` holds, as such, in a list or map, or among alternatives.
[[nodiscard]] const format::Type& ObjectTypeOf(const format::Type& parent, std::string_view field);
/// The same for a field of the file.
[[nodiscard]] const format::Type& FileFieldType(std::string_view field);

// compile_model.cpp
/// Runs every step. False after an error.
[[nodiscard]] bool RunBuild(Build& build, Json definition);

// settings.cpp
void DeclareSymbols(Build& build, Unit& unit);
/// Returns the symbol. With a place, it warns if the name looks like a slip.
std::uint32_t AddUndeclaredInput(Build& build, const std::string& name,
                                 const std::optional<Span>& place);
[[nodiscard]] std::uint32_t ReadOverrides(Build& build, const Json& value, const Site& site);
void FinishSettings(Build& build);

// materials.cpp
void LoadMainTexture(Build& build, Unit& unit);
void DeclareMaterials(Build& build, Unit& unit);
void DeclareLayers(Build& build, Unit& unit);
void CompileSkins(Build& build);
/// Ranks the materials, and adds what changes about them and the layers to the `finish` program.
void FinishMaterials(Build& build, Formulas& finish);

// parts.cpp
/// Adds the unit's parts and locators, and a unit, yet to be read, for each model that they carry.
void ExpandParts(Build& build, Unit& unit);

// shapes.cpp
void CompileShapes(Build& build);

// attachments.cpp
/// After the clips. Conditions and params become part of the `finish` program.
void CompileAttachments(Build& build, Formulas& finish);

// clips.cpp
void CompileClips(Build& build);

}  // namespace emberbox::model
