#pragma once

#include <QStringList>

#include "document/document.h"

namespace emberbox::editor {

/// The variables, queries and functions that an expression in this document can use.
[[nodiscard]] QStringList ExpressionNames(const Document& document);

/// What a text at `path` may refer to, such as the model's materials; empty if it is free text.
[[nodiscard]] QStringList Referents(const Document& document, const JsonPath& path);

}  // namespace emberbox::editor
