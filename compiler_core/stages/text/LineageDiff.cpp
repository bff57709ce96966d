// Each line on the right points at the last line on the left that it came from. The longest run of
// lines whose pointers never go back is the backbone, and its lines that point at one place are one
// band. Code that has moved far is left out of it, and stands beside nothing.

#include "compiler_core/stages/text/LineageDiff.h"

using namespace llvm;

namespace stairwell {
namespace {

using Band = records::Diff::Band;

bool isMinor(const ScannedText &text, int32_t line) {
  if (text.line(line).starts_with("#"))
    return true;
  std::string name = text.opName(line).rsplit('.').second.lower();
  return is_contained({"constant", "const", "global", "novalue", "alloc", "alloca", "dealloc",
                       "getref", "empty", "undef", "poison", "addressof", "mlir.zero"},
                      name);
}

/// Its region is a formula, and not code whose lines each become something.
bool isOneStatement(StringRef op) {
  return op == "kernel.formula" || op.starts_with("linalg.") || op.starts_with("lmhlo.");
}

struct Side {
  Side(const PrintedStage &stage, ArrayRef<int32_t> minorLines)
      : text(stage.record), minor(stage.scanned().lineCount()), starts(minor.size()),
        ends(minor.size()) {
    for (int32_t line : minorLines)
      minor[line] = true;
    for (int32_t line = 0; line < size();) {
      int32_t op = text.line_ops(line);
      bool isWhole = op >= 0 && isOneStatement(stage.scanned().opName(line));
      int32_t start = line, end = 1 + (isWhole ? std::max(line, text.last_lines(op)) : line);
      for (; line < end; ++line)
        std::tie(starts[line], ends[line]) = std::pair(start, end);
    }
  }

  int32_t size() const { return minor.size(); }

  const records::StageText &text;
  std::vector<bool> minor;
  /// The lines of the statement that each line is in.
  std::vector<int32_t> starts, ends;
};

struct Link {
  int32_t right;
  /// Ascending.
  SmallVector<int32_t, 2> lefts;
};

std::vector<Link> linksOf(const Side &left, const Side &right, SourcesOf sourcesOf) {
  std::vector<Link> links;
  for (int32_t line = 0; line < right.size(); line = right.ends[line]) {
    int32_t op = right.text.line_ops(line);
    if (op < 0 || right.minor[line])
      continue;
    bool closes = line != right.text.first_lines(op);
    if (closes && line != right.text.last_lines(op))
      continue;
    Link link{line, {}};
    for (int32_t source : sourcesOf(op)) {
      int32_t first = source < left.text.first_lines_size() ? left.text.first_lines(source) : -1;
      if (first >= 0 && !left.minor[first])
        link.lefts.push_back(left.starts[closes ? left.text.last_lines(source) : first]);
    }
    sort(link.lefts);
    if (!link.lefts.empty())
      links.push_back(std::move(link));
  }
  return links;
}

std::vector<const Link *> backboneOf(ArrayRef<Link> links) {
  std::vector<const Link *> tails, before(links.size());
  for (auto [position, link] : enumerate(links)) {
    auto tail = upper_bound(tails, link.lefts.back(),
                            [](int32_t line, const Link *own) { return line < own->lefts.back(); });
    before[position] = tail == tails.begin() ? nullptr : tail[-1];
    (tail == tails.end() ? tails.emplace_back() : *tail) = &link;
  }
  std::vector<const Link *> backbone;
  for (const Link *link = tails.empty() ? nullptr : tails.back(); link;
       link = before[link - links.data()])
    backbone.push_back(link);
  std::ranges::reverse(backbone);
  return backbone;
}

ArrayRef<int32_t> toArray(const google::protobuf::RepeatedField<int32_t> &lines) {
  return {lines.data(), static_cast<size_t>(lines.size())};
}

} // namespace

void markMinorLines(const ScannedText &left, const ScannedText &right, records::Diff &diff) {
  for (int32_t line = 0; line < left.lineCount(); ++line)
    if (isMinor(left, line))
      diff.add_left_minor(line);
  for (int32_t line = 0; line < right.lineCount(); ++line)
    if (isMinor(right, line))
      diff.add_right_minor(line);
}

bool isMostlyRewritten(const records::Diff &diff) {
  int64_t paired = 0, removed = 0;
  for (auto [left, right] : zip(diff.left_lines(), diff.right_lines()))
    if (left >= 0 && !binary_search(diff.left_minor(), left))
      ++(right >= 0 ? paired : removed);
  return removed > paired;
}

void alignByLineage(const PrintedStage &leftStage, const PrintedStage &rightStage,
                    SourcesOf sourcesOf, records::Diff &diff) {
  Side left(leftStage, toArray(diff.left_minor())), right(rightStage, toArray(diff.right_minor()));
  std::vector<int32_t> twins(left.size(), -1);
  for (auto [from, to, change] : zip(diff.left_lines(), diff.right_lines(), diff.changes()))
    if (change == records::Diff::SAME)
      twins[from] = to;
  diff.clear_left_lines();
  diff.clear_right_lines();
  diff.clear_changes();
  diff.clear_left_marks();
  diff.clear_right_marks();

  int32_t leftAt = 0, rightAt = 0;
  auto addUpTo = [&](int32_t leftEnd, int32_t rightEnd, Band::Kind kind) {
    if (leftEnd == leftAt && rightEnd == rightAt)
      return;
    bool isSame = leftEnd - leftAt == rightEnd - rightAt &&
                  equal(ArrayRef(twins).slice(leftAt, leftEnd - leftAt), seq(rightAt, rightEnd));
    Band &band = *diff.add_bands();
    band.set_kind(isSame ? Band::SAME : kind);
    band.set_left_end(leftAt = leftEnd);
    band.set_right_end(rightAt = rightEnd);
  };
  std::vector<Link> links = linksOf(left, right, sourcesOf);
  std::vector<const Link *> backbone = backboneOf(links);
  for (auto first = backbone.begin(), end = first; first != backbone.end(); first = end) {
    int32_t source = (*first)->lefts.back(), leftBegin = source;
    for (; end != backbone.end() && (*end)->lefts.back() == source; ++end)
      leftBegin = std::min(leftBegin, *lower_bound((*end)->lefts, leftAt));
    addUpTo(leftBegin, (*first)->right, Band::APART);
    addUpTo(left.ends[source], right.ends[end[-1]->right], Band::BECAME);
  }
  addUpTo(left.size(), right.size(), Band::APART);
}

} // namespace stairwell
