#include "document/json_path.h"

#include <algorithm>

namespace emberbox::editor {

std::string_view JsonPath::key(std::size_t i) const {
  return i < size() ? std::string_view(steps_[i].key) : std::string_view();
}

JsonPath JsonPath::First(std::size_t count) const {
  JsonPath first;
  first.steps_.assign(begin(), begin() + static_cast<std::ptrdiff_t>(std::min(count, size())));
  return first;
}

bool JsonPath::StartsWith(const JsonPath& prefix) const {
  return prefix.size() <= size() && std::equal(prefix.begin(), prefix.end(), begin());
}

std::string JsonPath::ToString() const {
  std::string text;
  for (const PathStep& step : steps_) {
    if (step.is_index()) {
      text.append("[").append(std::to_string(step.index)).append("]");
    } else {
      text.append(text.empty() ? "" : ".").append(step.key);
    }
  }
  return text;
}

}  // namespace emberbox::editor
