#include "compiler_core/engine/edits/TextMerge.h"

#include "compiler_core/stages/text/TextDiff.h"
#include "compiler_core/support/ir/Diagnostics.h"

using namespace llvm;

namespace stairwell {

namespace {

/// The lines and names of one text that another has too.
struct Pairs {
  /// On a changed line, a typist keeps the spelling of a name, and a printer keeps its place.
  Pairs(const ScannedText &left, const ScannedText &right, bool wasTyped)
      : diff(diffTexts(left, right)) {
    for (auto [from, to, change] : zip(diff.left_lines(), diff.right_lines(), diff.changes())) {
      if (from < 0 || to < 0)
        continue;
      lines[from] = to;
      if (change == records::Diff::SAME)
        sameLines.insert(from);
      for (auto [old, now] : zip(left.namesIn(from), right.namesIn(to)))
        if (change == records::Diff::SAME ||
            (wasTyped ? left.spelling(old) == right.spelling(now)
                      : left.isDefinition(old) && right.isDefinition(now)))
          names.try_emplace(old.entity, &now);
    }
  }

  records::Diff diff;
  DenseMap<int32_t, int32_t> lines;
  DenseSet<int32_t> sameLines;
  DenseMap<int32_t, const ScannedText::Name *> names;
};

} // namespace

Error editConflict(int line, const Twine &reason) {
  records::Diagnostic conflict = makeDiagnostic(
      records::Diagnostic::ERROR, "the edit no longer fits the IR before it: " + reason);
  conflict.set_pass("edit");
  conflict.set_line(line);
  conflict.set_column(line > 0);
  return make_error<DiagnosedError>(std::vector{conflict});
}

Expected<std::string> mergeTextEdit(StringRef baseText, StringRef editedText,
                                    StringRef currentText) {
  if (baseText.empty())
    return editConflict(0, "what it was made on is not known");
  const ScannedText base(baseText, Syntax::Mlir), edited(editedText, Syntax::Mlir),
      current(currentText, Syntax::Mlir);
  const Pairs undone(edited, base, /*wasTyped=*/true), moved(base, current, /*wasTyped=*/false);

  auto respell = [&](int32_t line) -> Expected<std::string> {
    std::string text = edited.line(line).str();
    for (const ScannedText::Name &name : reverse(edited.namesIn(line))) {
      if (!edited.isArbitrary(name))
        continue;
      const ScannedText::Name *old = undone.names.lookup(name.entity);
      const ScannedText::Name *now = old ? moved.names.lookup(old->entity) : nullptr;
      if (old && !now)
        return editConflict(line + 1, edited.spelling(name) + " is gone");
      text.replace(name.begin, name.end - name.begin,
                   now ? current.spelling(*now).str()
                       : (edited.spelling(name).take_front() + "edit" + Twine(name.entity)).str());
    }
    return text + "\n";
  };

  std::string merged;
  int32_t next = 0, lastEdited = 0;
  auto copyUpTo = [&](int32_t end) {
    for (; next < end; ++next)
      merged.append(current.line(next)).push_back('\n');
  };
  const records::Diff &edit = undone.diff;
  // Where a new line goes: before the next line of the base that is still there.
  std::vector<int32_t> places(edit.changes_size() + 1, current.lineCount());
  for (int row = edit.changes_size(); row-- > 0;)
    places[row] = moved.lines.lookup_or(edit.right_lines(row), places[row + 1]);
  for (auto [line, old, change, place] :
       zip(edit.left_lines(), edit.right_lines(), edit.changes(), places)) {
    lastEdited = std::max(lastEdited, line);
    if (change == records::Diff::SAME)
      continue;
    if (old >= 0 && !moved.sameLines.contains(old))
      return editConflict(lastEdited + 1, "the op that it changes is gone, or has changed too");
    copyUpTo(place);
    next += old >= 0;
    if (line < 0)
      continue;
    Expected<std::string> text = respell(line);
    if (!text)
      return text;
    merged += *text;
  }
  copyUpTo(current.lineCount());
  return merged;
}

} // namespace stairwell
