#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "document/document.h"

/// What can be done to an effect's list of emitters. Each change is one step of undo.
namespace emberbox::editor {

/// JSON that is written in the program, and so is known to parse.
[[nodiscard]] Json JsonOf(std::string_view text);

/// The emitter that the selection is in.
[[nodiscard]] std::optional<JsonPath> CurrentEmitter(const Document& document);

/// Something ready-made to start from.
struct Starter {
  std::string_view title;
  std::string_view json;
};
[[nodiscard]] std::span<const Starter> EmitterStarters();

/// Adds and selects them, under names that are free.
void AddEmitters(Document& document, std::span<const Json> emitters, const QString& label);
/// The selected emitters, whole.
[[nodiscard]] Json::Array SelectedEmitters(const Document& document);
void RemoveSelectedEmitters(Document& document);
/// As Definition::Rename, and what refers to an emitter, param, curve, colour or action follows.
bool RenameInEffect(Edit& edit, const JsonPath& path, const std::string& name);
void RenameEmitter(Document& document, const std::string& from, const std::string& to);
/// Towards the end of the list, or with a negative number the start.
void MoveEmitter(Document& document, const std::string& name, int places);

}  // namespace emberbox::editor
