// A tree says where an op is by its folders. A log does not, so there it is inferred: a pass keeps
// a function's signature more often than not, runs equally often on each function, and leaves much
// of the text as it was. Order alone would not do, since MLIR runs passes on several threads.

#include "compiler_core/frontends/foreign/dumps/Namesakes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace stairwell {
namespace {

/// The number of words that only one of the two has.
int64_t distanceBetween(const PrintedOp &first, const PrintedOp &second) {
  std::string texts[2];
  first.print(texts[0]);
  second.print(texts[1]);
  DenseMap<StringRef, int64_t> surplus;
  for (auto [text, sign] : zip(texts, std::array{1, -1})) {
    SmallVector<StringRef> words;
    SplitString(text, words);
    for (StringRef word : words)
      surplus[word] += sign;
  }
  int64_t distance = 0;
  for (int64_t count : make_second_range(surplus))
    distance += std::abs(count);
  return distance;
}

/// What is between the brackets that follow the symbol.
StringRef argumentsOf(const PrintedOp &op) {
  auto first = find_if(op.lines, [&](StringRef line) { return line.contains(op.symbol); });
  return first == op.lines.end() ? "" : first->split('(').second.split(')').first;
}

} // namespace

void NamesakeChooser::turnTo(ArrayRef<HeadedDump> next) {
  dumps = next;
  allRuns.clear();
  runsOfDump.clear();
  size_t stretch = 0;
  for (const HeadedDump &dump : dumps) {
    PrintedOp head = PrintedOp::headOf(dump.text);
    stretch += head.isModule();
    Runs &runs = allRuns[{stretch, dump.header.pass, dump.header.before, head.symbol}];
    ++runs.total;
    runsOfDump.push_back(&runs);
  }
}

size_t NamesakeChooser::chooseInTree(StringRef folder, const PrintedOp &op,
                                     ArrayRef<DumpedProgram::Place> namesakes) {
  if (!hasSeenModule) {
    std::vector<StringRef> &known = folders[op.key()];
    if (!is_contained(known, folder))
      known.push_back(folder);
    return find(known, folder) - known.begin();
  }
  // A folder is named after its op and then its symbol.
  auto fit = [path = folder.str() + "/"](const DumpedProgram::Place &place) {
    size_t at = 0;
    for (StringRef symbol : place.within)
      if ((at = path.find(("_" + symbol + "/").str(), at)) == std::string::npos)
        return int64_t{-1};
    return static_cast<int64_t>(join(place.within, "/").size());
  };
  return std::ranges::max_element(namesakes, {}, fit) - namesakes.begin();
}

size_t NamesakeChooser::choose(size_t position, const PrintedOp &op,
                               ArrayRef<DumpedProgram::Place> namesakes) {
  hasSeenModule |= op.isModule() && namesakes.empty();
  if (!dumps[position].folder.empty() && !op.isModule())
    return chooseInTree(dumps[position].folder, op, namesakes);
  if (namesakes.size() <= 1)
    return 0;
  Runs &runs = *runsOfDump[position];
  const size_t share = divideCeil(runs.total, namesakes.size());
  auto doubts = map_to_vector(seq(namesakes.size()), [&](size_t index) {
    const PrintedOp &other = *namesakes[index].op;
    return std::tuple(other.name != op.name, argumentsOf(other) != argumentsOf(op),
                      runs.byNamesake.lookup(index) >= share, distanceBetween(other, op));
  });
  const size_t chosen = min_element(doubts) - doubts.begin();
  ++runs.byNamesake[chosen];
  return chosen;
}

} // namespace stairwell
