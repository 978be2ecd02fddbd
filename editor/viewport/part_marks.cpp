#include "viewport/part_marks.h"

#include "document/definition.h"

namespace emberbox::editor {

std::vector<bool> FlagParts(const PartSet& marked, const Definition& definition,
                            const Model& model) {
  std::vector<bool> flags;
  if (marked.empty()) return flags;
  flags.reserve(model.parts().size());
  for (const Part& part : model.parts()) {
    flags.push_back((part.parent != kNoIndex && flags[part.parent]) ||
                    marked.contains(definition.WrittenName(part.name)));
  }
  return flags;
}

}  // namespace emberbox::editor
