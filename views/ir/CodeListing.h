#pragma once

#include "compiler_core/records/Stage.pb.h"
#include "compiler_core/records/StageText.pb.h"

#include <QRegularExpression>

#include <compare>
#include <string_view>
#include <vector>

namespace stairwell {

/// A place in a listing. Both count from 0, and the column counts bytes.
struct TextPosition {
  int line = 0;
  int column = 0;

  auto operator<=>(const TextPosition &) const = default;
};

/// The text of a stage, by line.
class CodeListing {
public:
  CodeListing(records::StageText text, records::Stage::Kind kind);

  const records::StageText &record() const { return text; }
  records::Stage::Kind kind() const { return language; }
  int lineCount() const { return static_cast<int>(starts.size()) - 1; }
  int longestLine() const { return longest; }
  /// Without its line feed.
  std::string_view line(int index) const { return between({index, 0}, {index + 1, -1}); }
  std::string_view between(TextPosition begin, TextPosition end) const;

  /// -1 if there is none.
  int opAt(int line) const { return line < text.line_ops_size() ? text.line_ops(line) : -1; }
  bool isConstant(int line) const {
    return std::ranges::binary_search(text.constant_lines(), line);
  }
  /// The first line of each of the ops that is printed, ascending.
  std::vector<int> linesOf(const std::vector<int> &ops) const;
  /// Whether the next line is indented further, so that this one can be folded.
  bool opensRegion(int index) const;
  /// The last line inside the region that `index` opens.
  int regionEnd(int index) const;

private:
  bool isInside(int index, size_t depth) const;

  records::StageText text;
  records::Stage::Kind language;
  std::vector<size_t> starts{0};
  int longest = 0;
};

/// The first and end byte of each match that is not empty.
std::vector<std::pair<int, int>> findInLine(std::string_view line,
                                            const QRegularExpression &pattern);

} // namespace stairwell
