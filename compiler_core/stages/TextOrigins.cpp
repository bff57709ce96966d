#include "compiler_core/stages/TextOrigins.h"

#include "compiler_core/stages/text/TextDiff.h"
#include "compiler_core/support/Lexer.h"
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace stairwell {

namespace {

/// A new op is compared with this many old ones on each side of its own share of the change.
constexpr int64_t reach = 16;
/// And by this many of its lines.
constexpr int32_t mostLinesCompared = 12;

std::vector<int32_t> rowsOfLines(const records::Diff &diff) {
  std::vector<int32_t> rows;
  for (auto [row, line] : enumerate(diff.right_lines()))
    if (line >= 0)
      rows.push_back(row);
  return rows;
}

records::Origins pairedBy(const records::Diff &diff, const PrintedStage &left,
                          const PrintedStage &right) {
  const std::vector<int32_t> rowOfLine = rowsOfLines(diff);
  records::Origins origins;
  for (int32_t line : right.record.first_lines()) {
    int32_t oldLine = line < 0 ? -1 : diff.left_lines(rowOfLine[line]);
    if (oldLine >= 0 && left.record.line_ops(oldLine) >= 0)
      origins.add_parents(left.record.line_ops(oldLine));
    origins.add_ends(origins.parents_size());
    origins.add_altered(line >= 0 && diff.changes(rowOfLine[line]) != records::Diff::SAME);
  }
  return origins;
}

/// Shapes, arguments and the stems of op names, since `stablehlo.add` becomes `arith.addf`.
DenseSet<StringRef> wordsOf(const PrintedStage &stage, int32_t op) {
  DenseSet<StringRef> words;
  const int32_t first = stage.record.first_lines(op);
  const int32_t last = std::min(stage.record.last_lines(op), first + mostLinesCompared);
  for (int32_t line = first; line <= last; ++line)
    for (Lexer lexer(stage.scanned().line(line)); !lexer.rest().empty();)
      if (StringRef word = lexer.next().text; word.starts_with("%arg") || word.starts_with("@"))
        words.insert(word);
      else if (word.size() > 1 && isAlnum(word.front()))
        words.insert(isAlpha(word.front()) && word.contains('.')
                         ? word.rsplit('.').second.take_front(3)
                         : word);
  return words;
}

int32_t opStartingAt(const PrintedStage &stage, int32_t line) {
  const int32_t op = line < 0 ? -1 : stage.record.line_ops(line);
  return op >= 0 && stage.record.first_lines(op) == line ? op : -1;
}

void pairByLikeness(const PrintedStage &left, ArrayRef<int32_t> oldOps, const PrintedStage &right,
                    ArrayRef<int32_t> newOps, std::vector<int32_t> &parents) {
  const auto oldWords = map_to_vector<0>(oldOps, [&](int32_t op) { return wordsOf(left, op); });
  for (auto [position, op] : enumerate(newOps)) {
    const DenseSet<StringRef> words = wordsOf(right, op);
    const int64_t share = position * oldOps.size() / newOps.size();
    std::pair<int64_t, int64_t> best{-1, 0};
    for (int64_t other = std::max<int64_t>(share - reach, 0);
         other < std::min(share + reach, std::ssize(oldOps)); ++other) {
      const std::pair<int64_t, int64_t> likeness{
          count_if(words, [&](StringRef word) { return oldWords[other].contains(word); }),
          -std::abs(other - share)};
      if (likeness > best) {
        best = likeness;
        parents[op] = oldOps[other];
      }
    }
  }
}

StringRef kindOf(const PrintedStage &stage, int32_t op) {
  return stage.scanned().opName(stage.record.first_lines(op));
}

bool isSameKind(const PrintedStage &left, int32_t old, const PrintedStage &right, int32_t made) {
  return kindOf(left, old) == kindOf(right, made);
}

/// An op that goes in one place and comes in another. Gives the new ones.
DenseSet<int32_t> pairMovedOps(const records::Diff &diff, const PrintedStage &left,
                               const PrintedStage &right, std::vector<int32_t> &parents) {
  DenseMap<StringRef, std::pair<std::vector<int32_t>, std::vector<int32_t>>> byKind;
  for (auto [from, to] : zip(diff.left_lines(), diff.right_lines())) {
    const int32_t old = opStartingAt(left, from), made = opStartingAt(right, to);
    if (old >= 0 && made >= 0 && isSameKind(left, old, right, made))
      continue;
    if (old >= 0)
      byKind[kindOf(left, old)].first.push_back(old);
    if (made >= 0)
      byKind[kindOf(right, made)].second.push_back(made);
  }
  // Inlining copies the ops of a function that stays.
  if (any_of(byKind,
             [](auto &kind) { return kind.first.ends_with("call") && !kind.second.first.empty(); }))
    for (int32_t op = 0; op < left.record.first_lines_size(); ++op)
      if (auto kind =
              left.record.first_lines(op) < 0 ? byKind.end() : byKind.find(kindOf(left, op));
          kind != byKind.end())
        kind->second.first.push_back(op);
  DenseSet<int32_t> moved;
  for (const auto &[oldOps, newOps] : make_second_range(byKind))
    if (!oldOps.empty()) {
      pairByLikeness(left, oldOps, right, newOps, parents);
      moved.insert_range(newOps);
    }
  return moved;
}

} // namespace

ArrayRef<int32_t> parentsOf(const records::Origins &origins, int32_t op) {
  if (op < 0 || op >= origins.ends_size())
    return {};
  const int32_t *all = origins.parents().data();
  return {all + (op == 0 ? 0 : origins.ends(op - 1)), all + origins.ends(op)};
}

records::Origins originsByDiff(const PrintedStage &left, const PrintedStage &right) {
  return pairedBy(diffTexts(left.scanned(), right.scanned()), left, right);
}

records::Origins guessOrigins(const PrintedStage &left, const PrintedStage &right) {
  const records::Diff diff = diffTexts(left.scanned(), right.scanned());
  records::Origins origins = pairedBy(diff, left, right);
  std::vector<int32_t> parents(origins.ends_size(), -1), oldOps, newOps;
  for (int32_t op = 0; op < origins.ends_size(); ++op)
    for (int32_t parent : parentsOf(origins, op))
      parents[op] = parent;
  const DenseSet<int32_t> moved = pairMovedOps(diff, left, right, parents);
  DenseSet<int32_t> movedFrom;
  for (int32_t op : moved)
    movedFrom.insert(parents[op]);
  for (int row = 0; row <= diff.changes_size(); ++row) {
    if (row == diff.changes_size() || diff.changes(row) == records::Diff::SAME) {
      // A closing bracket is the same by chance.
      if (row == diff.changes_size() || opStartingAt(right, diff.right_lines(row)) >= 0)
        pairByLikeness(left, std::exchange(oldOps, {}), right, std::exchange(newOps, {}), parents);
      continue;
    }
    const int32_t old = opStartingAt(left, diff.left_lines(row));
    const int32_t made = opStartingAt(right, diff.right_lines(row));
    if (old >= 0 && made >= 0 && isSameKind(left, old, right, made))
      continue;
    if (old >= 0 && !movedFrom.contains(old))
      oldOps.push_back(old);
    if (made >= 0 && !moved.contains(made))
      newOps.push_back(made);
  }
  origins.clear_parents();
  for (auto [op, parent] : enumerate(parents)) {
    if (parent >= 0)
      origins.add_parents(parent);
    origins.set_ends(op, origins.parents_size());
  }
  return origins;
}

records::Origins originsByTrace(const PrintedStage &left, const PrintedStage &right,
                                const records::ToolTrace &trace) {
  const records::Origins paired = originsByDiff(left, right);
  records::Origins origins;
  SmallVector<int32_t> parents;
  for (auto [op, line] : enumerate(right.record.first_lines())) {
    // An op that is not printed goes with the one before it.
    if (line >= 0)
      parents.clear();
    if (auto traced = lower_bound(trace.lines(), line);
        traced != trace.lines().end() && *traced == line) {
      const int position = traced - trace.lines().begin();
      for (int at = position ? trace.ends(position - 1) : 0; at < trace.ends(position); ++at)
        if (int32_t from = trace.from(at);
            from < left.record.line_ops_size() && left.record.line_ops(from) >= 0)
          parents.push_back(left.record.line_ops(from));
    }
    // A pass may drop locations, but a line that is the same is still the same op.
    if (parents.empty() && !paired.altered(op))
      append_range(parents, parentsOf(paired, op));
    sort(parents);
    parents.erase(unique(parents), parents.end());
    origins.mutable_parents()->Add(parents.begin(), parents.end());
    origins.add_ends(origins.parents_size());
    origins.add_altered(paired.altered(op) || parents.size() > 1);
  }
  return origins;
}

} // namespace stairwell
