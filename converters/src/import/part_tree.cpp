#include "import/part_tree.h"

#include <algorithm>
#include <string>
#include <utility>

namespace emberbox::converters {
namespace {

constexpr int kDeepestNesting = 64;

class Nester {
 public:
  explicit Nester(std::vector<FlatPart> parts)
      : parts_(std::move(parts)), children_(parts_.size()) {
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      const std::optional<std::size_t> parent = parts_[i].parent;
      (parent ? children_[*parent] : tops_).push_back(i);
    }
  }

  Json Nest() {
    Json::Array nested;
    // Take() adds to the list.
    while (nested.size() < tops_.size()) nested.push_back(Take(tops_[nested.size()], 0));
    return nested;
  }

 private:
  Json Take(std::size_t index, int depth) {
    Json part = std::move(parts_[index].part);
    Json children;
    for (const std::size_t child : children_[index]) {
      if (depth < kDeepestNesting) {
        children.Push(Take(child, depth + 1));
      } else {
        parts_[child].part.Set("parent", part["name"]);
        tops_.push_back(child);
      }
    }
    if (!children.is_null()) part.Set("children", std::move(children));
    return part;
  }

  std::vector<FlatPart> parts_;
  std::vector<std::vector<std::size_t>> children_;
  std::vector<std::size_t> tops_;
};

}  // namespace

Json NestParts(std::vector<FlatPart> parts) { return Nester(std::move(parts)).Nest(); }

}  // namespace emberbox::converters
