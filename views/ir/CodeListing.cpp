#include "views/ir/CodeListing.h"

#include <algorithm>

namespace stairwell {
namespace {

/// The greatest of all for a blank line.
size_t indentOf(std::string_view line) { return line.find_first_not_of(" \t"); }

bool isBlockLabel(std::string_view line) {
  line.remove_prefix(std::min(indentOf(line), line.size()));
  return line.starts_with('^') || line.substr(0, line.find(' ')).ends_with(':');
}

} // namespace

CodeListing::CodeListing(records::StageText stageText, records::Stage::Kind kind)
    : text(std::move(stageText)), language(kind) {
  const std::string &bytes = text.text();
  for (size_t end = bytes.find('\n'); end != std::string::npos; end = bytes.find('\n', end + 1)) {
    longest = std::max<int>(longest, end - starts.back());
    starts.push_back(end + 1);
  }
}

std::string_view CodeListing::between(TextPosition begin, TextPosition end) const {
  size_t first = starts[begin.line] + begin.column;
  return std::string_view(text.text()).substr(first, starts[end.line] + end.column - first);
}

std::vector<int> CodeListing::linesOf(const std::vector<int> &ops) const {
  std::vector<int> lines;
  for (int op : ops)
    if (op >= 0 && op < text.first_lines_size() && text.first_lines(op) >= 0)
      lines.push_back(text.first_lines(op));
  std::ranges::sort(lines);
  return lines;
}

bool CodeListing::isInside(int index, size_t depth) const {
  return index < lineCount() && indentOf(line(index)) > depth;
}

bool CodeListing::opensRegion(int index) const {
  if (index + 1 >= lineCount() || line(index + 1).empty())
    return false;
  return isInside(index + 1, indentOf(line(index))) ||
         (line(index).ends_with('{') && isBlockLabel(line(index + 1)));
}

int CodeListing::regionEnd(int index) const {
  size_t depth = indentOf(line(index));
  // Labels stand as far out as the op that holds them.
  bool holdsBlocks = line(index).ends_with('{');
  int last = index;
  while (isInside(last + 1, depth) ||
         (holdsBlocks && last + 1 < lineCount() && isBlockLabel(line(last + 1))))
    ++last;
  return last;
}

std::vector<std::pair<int, int>> findInLine(std::string_view line,
                                            const QRegularExpression &pattern) {
  QString text = QString::fromUtf8(line);
  auto bytesBefore = [&](qsizetype index) -> int {
    return text.size() == std::ssize(line) ? index : text.left(index).toUtf8().size();
  };
  std::vector<std::pair<int, int>> found;
  for (const QRegularExpressionMatch &match : pattern.globalMatch(text))
    if (match.capturedLength() > 0)
      found.emplace_back(bytesBefore(match.capturedStart()),
                         std::min<int>(bytesBefore(match.capturedEnd()), line.size()));
  return found;
}

} // namespace stairwell
