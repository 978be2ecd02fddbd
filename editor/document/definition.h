#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "document/json_path.h"
#include "emberbox/internal/format.h"
#include "emberbox/internal/json.h"
#include "emberbox/pack.h"

namespace emberbox::editor {

/// Where a value comes from.
enum class Provenance : std::uint8_t {
  kDefault,    ///< No file gives it.
  kInherited,  ///< A base does.
  kOwn,        ///< This file does, and no base.
  kOverride,   ///< This file, in place of a base.
};

/// What the format says of a place. Both are null for a key that it does not know.
struct FieldInfo {
  const format::Type* type = nullptr;
  const format::Field* field = nullptr;  ///< The nearest field at or above the place.
};

/// A part of a model as it is written, before `repeat`.
struct WrittenPart {
  std::string name;
  std::string parent;  ///< Empty at the top.
};

struct Bases;

/// One file's JSON over those of its bases. It reads as the merged whole, and a change lands in the
/// file's own JSON as the smallest override that has that effect. A change ends the life of every
/// reference that was read before it, so copy what you need first.
class Definition {
 public:
  Definition(AssetKind kind, Json own, std::shared_ptr<const Bases> bases = {});

  [[nodiscard]] AssetKind kind() const { return kind_; }
  [[nodiscard]] const Json& own() const { return own_; }
  [[nodiscard]] const std::shared_ptr<const Bases>& bases() const { return bases_; }

  /// The value as written here or in a base, or null. A part's `boxes` include its `addBoxes`; for
  /// its parent and children use parts(). A shorthand reads as what it stands for: with
  /// `"scale": 2`, {…, "scale", 1} is 2, and with `"reach": 3`, {"params", "reach", "default"}
  /// is 3.
  [[nodiscard]] const Json& Get(const JsonPath& path) const;
  /// The same, or else the format's default.
  [[nodiscard]] const Json& Value(const JsonPath& path) const;
  [[nodiscard]] bool Has(const JsonPath& path) const { return !Get(path).is_null(); }
  /// What the bases alone say, or null. Its paths lead from this file.
  [[nodiscard]] const Json& Inherited(const JsonPath& path) const;
  [[nodiscard]] Provenance ProvenanceOf(const JsonPath& path) const;
  [[nodiscard]] FieldInfo Describe(const JsonPath& path) const;

  /// In the order of the files. Removed parts are left out.
  [[nodiscard]] std::span<const WrittenPart> parts() const;
  /// The written part that a compiled one is, or is a copy of: "leg{i}" for "leg3". Else empty.
  [[nodiscard]] std::string WrittenName(std::string_view compiled) const;
  /// The keys of an object, or the names in a list; an emitter with none has the loader's.
  [[nodiscard]] std::vector<std::string> Names(const JsonPath& path) const;
  /// `wanted`, or that with a number, so that Names(path) lacks it.
  [[nodiscard]] std::string FreeName(const JsonPath& path, std::string_view wanted) const;

  /// The file's own value, or null: its span is the place in the text.
  [[nodiscard]] const Json* FindOwn(const JsonPath& path) const;
  /// The innermost place that holds this byte of the text.
  [[nodiscard]] JsonPath PathAt(std::uint32_t offset) const;
  /// The base that gives Inherited(path); empty if none does.
  [[nodiscard]] std::filesystem::path BaseFileOf(const JsonPath& path) const;
  /// The whole as one file that extends nothing.
  [[nodiscard]] Json Flattened() const;

  /// Makes whatever leads to `path`, from the base's value or the default. What is equal to what
  /// was there keeps its spelling and comments. A named item that does not exist is added last.
  void Set(const JsonPath& path, Json value);
  /// Adds an item to a list, before `index` or last. A part goes at the top: see Reparent.
  void Insert(const JsonPath& list, Json item, std::size_t index = PathStep::kNone);
  /// Takes a value away. For an inherited part, locator, emitter, clip and the like it writes
  /// `remove`. False if the format has no way to drop what is inherited here.
  bool Remove(const JsonPath& path);
  /// Drops the file's own value, and so goes back to the base's or the default.
  void Revert(const JsonPath& path);
  /// Moves an item within its list, to end up at `index`. False if a base decides the order.
  bool Move(const JsonPath& item, std::size_t index);
  /// Changes a key or an item's name in place, but not what refers to it. False if it is inherited,
  /// or the name is taken.
  bool Rename(const JsonPath& path, const std::string& name);
  /// Hangs a part from another, or with "" from the top, before its sibling `before` or last. Its
  /// text moves with its comments; an inherited one gets a `parent`. No field is adjusted.
  void Reparent(const std::string& part, const std::string& parent, const std::string& before = {});
  /// For changes that the above cannot express, such as renaming references throughout.
  [[nodiscard]] Json& MutableOwn();
  /// A place where a change was not made, because no file can override what a base has there.
  [[nodiscard]] const std::optional<JsonPath>& blocked() const { return blocked_; }

 private:
  struct Index;

  enum class Layer : bool { kMerged, kBases };
  struct Reading {
    const Json* given;
    const Json* value;  // That, or the default.
    FieldInfo info;
  };

  [[nodiscard]] Index& index() const;
  [[nodiscard]] bool InPart(const JsonPath& path) const;
  /// A top-level field or a part, merged.
  [[nodiscard]] const Json& Root(const JsonPath& root) const;
  [[nodiscard]] Reading Read(const JsonPath& path, Layer layer) const;
  /// Whether a base has this container, and the file's own is laid over it.
  [[nodiscard]] bool Merges(const JsonPath& path) const;
  /// With `addBoxes` and the indices that the file itself uses. Nothing for a base's item in a list
  /// that files only add to.
  [[nodiscard]] std::optional<JsonPath> OwnPath(JsonPath path) const;

  [[nodiscard]] Json* Mutable(const JsonPath& path);
  /// The list that an own part is written in.
  [[nodiscard]] Json& ListOf(const std::string& part);
  /// The file's own value, made if need be without changing what the whole means.
  Json* Reach(const JsonPath& path);
  [[nodiscard]] Json Starter(const JsonPath& path, const PathStep* next) const;
  /// Spells out a shorthand, so that `step` can be taken.
  void Open(Json& value, const JsonPath& path, const PathStep& step) const;
  Json& Add(Json& container, const JsonPath& path, const PathStep& step) const;
  void SetOverBase(const JsonPath& path, const Json& value);
  /// Makes the clip that holds `path` wholly the file's own.
  void DetachClip(const JsonPath& path);
  void EraseOwn(const JsonPath& path);
  /// Forgets what a change at `path` outdates.
  void Touch(const JsonPath& path);

  AssetKind kind_;
  Json own_;
  std::shared_ptr<const Bases> bases_;
  std::optional<JsonPath> blocked_;
  std::set<std::string> removing_;  // Parents may go round in a circle.
  struct Cache {
    Cache() = default;
    Cache(const Cache& /*other*/) noexcept {}  // It points into the original.
    Cache& operator=(const Cache& other) {
      if (this != &other) index.reset();
      return *this;
    }
    std::shared_ptr<Index> index;
  };
  mutable Cache cache_;
};

}  // namespace emberbox::editor
