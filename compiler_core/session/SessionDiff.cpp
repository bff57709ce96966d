#include "compiler_core/session/Session.h"
#include "compiler_core/stages/text/LineageDiff.h"
#include "compiler_core/stages/text/TextDiff.h"
#include "compiler_core/support/errors/Files.h"

using namespace llvm;

namespace stairwell {

Expected<records::Diff> Session::diff(const records::DiffRequest &request) {
  auto leftText = reader.print(request.left());
  if (!leftText)
    return leftText.takeError();
  auto rightText = reader.print(request.right());
  if (!rightText)
    return rightText.takeError();
  records::Diff diff = diffTexts((*leftText)->scanned(), (*rightText)->scanned());
  diff.set_left(request.left());
  diff.set_right(request.right());
  markMinorLines((*leftText)->scanned(), (*rightText)->scanned(), diff);

  const records::StoredStage &left = *store.find(request.left());
  const records::StoredStage &right = *store.find(request.right());
  bool isInsisted = request.alignment() == records::DiffRequest::BY_LINEAGE;
  if (request.alignment() == records::DiffRequest::BY_TEXT ||
      (!isInsisted && left.stage().kind() == right.stage().kind() && !isMostlyRewritten(diff)))
    return diff;

  const records::StoredStage *origin =
      right.origin().empty() ? nullptr : store.find(right.origin());
  bool isOrigin = origin && origin->stage().content() == left.stage().content();
  // LLVM IR and assembly all come from the last stage in MLIR.
  bool isSibling =
      origin && left.origin() == right.origin() && left.stage().kind() != records::Stage::MLIR;
  if (!isOrigin && !isSibling) {
    if (isInsisted)
      return badInput("only a stage and the one before it can be aligned by lineage");
    return diff;
  }
  DenseMap<int32_t, int32_t> firstChildren;
  if (isSibling) {
    const records::Origins &ofLeft = lineage.originsOf(left);
    for (int32_t op = 0; op < ofLeft.ends_size(); ++op)
      for (int32_t parent : parentsOf(ofLeft, op))
        firstChildren.try_emplace(parent, op);
  }
  const records::Origins &origins = lineage.originsOf(right);
  auto sourcesOf = [&](int32_t op) {
    SmallVector<int32_t, 4> sources;
    for (int32_t parent : origins.ends().empty() ? ArrayRef(op) : parentsOf(origins, op))
      if (!isSibling || firstChildren.contains(parent))
        sources.push_back(isSibling ? firstChildren.at(parent) : parent);
    return sources;
  };
  alignByLineage(**leftText, **rightText, sourcesOf, diff);
  return diff;
}

} // namespace stairwell
