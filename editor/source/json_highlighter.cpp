#include "source/json_highlighter.h"

#include <algorithm>

#include "shell/theme.h"

namespace emberbox::editor {
namespace {

constexpr QColor kKey{140, 200, 250};
constexpr QColor kString{170, 214, 150};
constexpr QColor kNumber{245, 176, 110};
constexpr QColor kWord{206, 160, 240};
constexpr QColor kComment{122, 131, 150};

enum State { kPlain = -1, kInComment, kInString };

}  // namespace

void JsonHighlighter::highlightBlock(const QString& text) {
  const auto size = static_cast<int>(text.size());
  int state = previousBlockState();
  setFormat(0, size, theme::kDimText);
  for (int at = 0; at < size;) {
    const int start = at;
    const QStringView rest = QStringView(text).sliced(at);
    if (state == kInComment || (state == kPlain && rest.startsWith(u"/*"))) {
      const auto end = static_cast<int>(text.indexOf("*/", at + (state == kPlain ? 2 : 0)));
      state = end < 0 ? kInComment : kPlain;
      at = end < 0 ? size : end + 2;
      setFormat(start, at - start, kComment);
    } else if (state == kInString || text[at] == '"') {
      at += state == kPlain ? 1 : 0;
      while (at < size && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
      state = at >= size ? kInString : kPlain;
      int next = at = std::min(at + 1, size);
      while (next < size && text[next].isSpace()) ++next;
      setFormat(start, at - start, next < size && text[next] == ':' ? kKey : kString);
    } else if (rest.startsWith(u"//")) {
      setFormat(start, (at = size) - start, kComment);
    } else if (text[at].isLetterOrNumber() || text[at] == '-') {
      while (at < size && (text[at].isLetterOrNumber() || QStringView(u"+-.").contains(text[at])))
        ++at;
      setFormat(start, at - start, text[start].isLetter() ? kWord : kNumber);
    } else {
      ++at;
    }
  }
  setCurrentBlockState(state);
}

}  // namespace emberbox::editor
