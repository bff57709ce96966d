#include "compiler_core/records/FocusedLines.h"

#include <algorithm>

namespace stairwell {
namespace {

std::vector<std::string_view> linesOf(std::string_view text) {
  std::vector<std::string_view> lines;
  for (size_t end = 0; (end = text.find('\n')) != std::string_view::npos;
       text.remove_prefix(end + 1))
    lines.push_back(text.substr(0, end));
  return lines;
}

/// LLVM makes many lines that come from no op. They go with the function if much of that is in
/// focus, and otherwise with the lines on both sides of them.
void fillIn(const records::StageText::Function &function, std::vector<bool> &shown) {
  constexpr int longestGap = 8;
  const auto begin = shown.begin() + function.first_line();
  const auto end = shown.begin() + function.last_line() + 1;
  if (5 * std::count(begin, end, true) > end - begin)
    return std::fill(begin, end, true);
  for (auto gap = std::find(std::find(begin, end, true), end, false); gap != end;) {
    const auto after = std::find(gap, end, true);
    if (after != end && after - gap <= longestGap)
      std::fill(gap, after, true);
    gap = std::find(after, end, false);
  }
}

} // namespace

bool isDirective(std::string_view line) { return line.starts_with("\t."); }

std::vector<bool> focusedLines(const records::StageText &text, records::Stage::Kind kind,
                               const records::Focus::InStage &focus) {
  std::vector<bool> shown(text.line_ops_size());
  const int count = shown.size();
  for (const records::Focus::Lines &range : focus.lines())
    for (int line = range.first(); line <= std::min(range.last(), count - 1); ++line)
      shown[line] = true;
  for (int line = 0; line < count; ++line)
    if (std::ranges::binary_search(focus.ops(), text.line_ops(line)))
      shown[line] = true;
  for (const records::StageText::Function &function : text.functions()) {
    if (kind == records::Stage::LLVM_IR || kind == records::Stage::ASSEMBLY)
      fillIn(function, shown);
    const auto end = shown.begin() + function.last_line() + 1;
    // In assembly its name is on the line after a directive.
    const int head =
        std::min(function.first_line() + (kind == records::Stage::ASSEMBLY), function.last_line());
    if (std::find(shown.begin() + function.first_line(), end, true) != end)
      shown[head] = shown[function.last_line()] = true;
  }
  if (kind == records::Stage::ASSEMBLY) {
    const std::vector<std::string_view> lines = linesOf(text.text());
    for (int line = 0; line < count; ++line)
      shown[line] = shown[line] && !isDirective(lines[line]);
  }
  return shown;
}

} // namespace stairwell
