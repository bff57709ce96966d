// What IrView does about the focus.

#include "views/ir/IrView.h"

#include "compiler_core/records/FocusedLines.h"

#include <QScrollBar>

namespace stairwell {
namespace {

/// The label of the loop in sight that holds no other and has most products; of several, the
/// deepest and then the longest. Or -1.
int innerLoopOf(const Rows &rows) {
  constexpr std::string_view mark = "Inner Loop Header: Depth=";
  const CodeListing &listing = *rows.listing(Right);
  std::tuple<int, int, int, int> best{0, 0, 0, 1};
  for (int line = 0, label = 0; line < listing.lineCount(); ++line) {
    label = listing.line(line).starts_with(".L") ? line : label;
    const size_t at = listing.line(line).find(mark);
    if (at == std::string_view::npos || !rows.isShown(line, Right))
      continue;
    int end = line + 1, products = 0;
    for (; end < listing.lineCount() && !listing.line(end).starts_with(".L") &&
           !listing.line(end).starts_with("# %bb");
         ++end)
      for (std::string_view name : {"\tvfm", "\tvmul", "\tmul", "\tvpmadd", "\tvpdp", "\tfml"})
        products += listing.line(end).starts_with(name);
    const int depth = std::atoi(listing.line(line).data() + at + mark.size());
    best = std::max(best, {products, depth, end - line, -label});
  }
  return -std::get<3>(best);
}

/// The left line that the first instructions from a right one came from; -1 if it is not known.
int originOf(const records::Diff &diff, int rightLine) {
  int leftBegin = 0;
  for (const records::Diff::Band &band : diff.bands()) {
    if (band.right_end() > rightLine && band.kind() == records::Diff::Band::BECAME)
      return leftBegin;
    leftBegin = band.left_end();
  }
  return -1;
}

} // namespace

std::vector<bool> IrView::shownLinesOf(const std::string &stage, const CodeListing *listing) const {
  if (!listing)
    return {};
  if (const records::Focus::InStage *focus = workbench.focus.in(stage))
    return focusedLines(listing->record(), listing->kind(), *focus);
  // What tells a debugger how to unwind is half of the text, and of no use to a reader.
  std::vector<bool> shown;
  if (listing->kind() == records::Stage::ASSEMBLY)
    for (int line = 0; line < listing->lineCount(); ++line)
      shown.push_back(!listing->line(line).starts_with("\t.cfi_"));
  return shown;
}

void IrView::showInnerLoop() {
  CodePane &code = pane(Right);
  if (!code.listing() || code.listing()->kind() != records::Stage::ASSEMBLY)
    return;
  const int label = innerLoopOf(code.rows());
  if (label < 0)
    return;
  code.scrollToLine(label);
  if (shown.diff && pane(Left).listing())
    pane(Left).scrollToLine(originOf(*shown.diff, label));
}

} // namespace stairwell
