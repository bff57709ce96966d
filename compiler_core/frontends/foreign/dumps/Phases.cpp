#include "compiler_core/frontends/foreign/dumps/Phases.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace stairwell {
namespace {

/// For each stage, the first word of its pass's name that is not the compiler's own. Empty for a
/// general pass, such as `cse`, and for one that has run before, as for another function.
std::vector<StringRef> familiesOf(ArrayRef<std::string> stagePasses) {
  StringMap<size_t> passes, firstWords;
  for (StringRef pass : stagePasses)
    if (++passes[pass] == 1)
      ++firstWords[pass.split('-').first];
  std::vector<StringRef> families;
  StringMap<size_t> runs;
  for (StringRef pass : stagePasses) {
    auto [family, rest] = pass.split('-');
    if (2 * firstWords.lookup(family) > passes.size())
      std::tie(family, rest) = rest.split('-');
    const bool isGeneral = rest.empty() || is_contained({"convert", "lower", "before"}, family);
    families.push_back(isGeneral || ++runs[pass] > 1 ? "" : family);
  }
  return families;
}

} // namespace

// The labelling that most passes agree with, where each change of phase must earn its keep.
std::vector<records::Opened::Phase> findPhases(ArrayRef<std::string> stagePasses) {
  constexpr int costOfChange = 3;
  const std::vector<StringRef> families = familiesOf(stagePasses);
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
  std::vector<records::Opened::Phase> phases;
  if (best.run < 0 || runs[best.run].before < 0)
    return phases;
  for (int run = best.run; run >= 0; run = runs[run].before) {
    phases.emplace_back().set_first(runs[run].start);
    phases.back().set_name(runs[run].family.str());
  }
  std::ranges::reverse(phases);
  return phases;
}

} // namespace stairwell
