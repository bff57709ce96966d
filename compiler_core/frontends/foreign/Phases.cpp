#include "compiler_core/frontends/foreign/Phases.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace stairwell {
namespace {

/// For each stage, the first word of its pass's name that is not the compiler's own. Empty for a
/// general pass, such as `cse`, and for one that has run before, as for another function.
std::vector<StringRef> familiesOf(ArrayRef<RecordedStage> stages) {
  StringMap<size_t> passes, firstWords;
  for (const RecordedStage &stage : stages)
    if (++passes[stage.pass] == 1)
      ++firstWords[StringRef(stage.pass).split('-').first];
  std::vector<StringRef> families;
  StringMap<size_t> runs;
  for (const RecordedStage &stage : stages) {
    auto [family, rest] = StringRef(stage.pass).split('-');
    if (2 * firstWords.lookup(family) > passes.size())
      std::tie(family, rest) = rest.split('-');
    const bool isGeneral = rest.empty() || is_contained({"convert", "lower", "before"}, family);
    families.push_back(isGeneral || ++runs[stage.pass] > 1 ? "" : family);
  }
  return families;
}

} // namespace

// The labelling that most passes agree with, where each change of phase must earn its keep.
void findPhases(MutableArrayRef<RecordedStage> stages) {
  constexpr int costOfChange = 3;
  const std::vector<StringRef> families = familiesOf(stages);
  struct Run {
    StringRef family;
    size_t start;
    /// A position in `runs`; -1 for none.
    int before;
  };
  struct Path {
    int score = 0;
    int run = -1;
  };
  std::vector<Run> runs;
  MapVector<StringRef, Path> paths;
  Path best;
  for (auto [position, family] : enumerate(families)) {
    if (family.empty())
      continue;
    auto [entry, isNew] = paths.try_emplace(family);
    Path &path = entry->second;
    if (isNew || path.score < best.score - costOfChange) {
      const bool isFirst = best.score <= costOfChange;
      runs.push_back({family, isFirst ? 0 : position, isFirst ? -1 : best.run});
      path = {isFirst ? 0 : best.score - costOfChange, static_cast<int>(runs.size()) - 1};
    }
    if (++path.score > best.score)
      best = path;
  }
  if (best.run < 0 || runs[best.run].before < 0)
    return;
  size_t end = stages.size();
  for (int run = best.run; run >= 0; end = runs[run].start, run = runs[run].before)
    for (size_t position = runs[run].start; position < end; ++position)
      stages[position].phase = runs[run].family.str();
}

} // namespace stairwell
