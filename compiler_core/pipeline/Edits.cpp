#include "compiler_core/pipeline/Edits.h"

#include "compiler_core/analysis/text/StagePrinter.h"
#include "compiler_core/analysis/text/TextDiff.h"
#include "compiler_core/dialects/NodeNames.h"
#include "compiler_core/dialects/Weights.h"
#include "compiler_core/pipeline/Blobs.h"
#include "compiler_core/pipeline/Diagnostics.h"
#include "compiler_core/pipeline/Source.h"

using namespace mlir;

namespace stairwell {
namespace {

/// An edit can change a weight's type, but not how many bytes it has.
llvm::Error checkWeightSizes(ModuleOp module) {
  DiagnosticCollector diagnostics(*module.getContext());
  WalkResult result = module->walk([](Operation *op) {
    return op->getAttrDictionary().walk([&](DenseResourceElementsAttr weight) {
      const AsmResourceBlob *blob = weight.getRawHandle().getBlob();
      if (!blob || ConstantBytes(weight))
        return WalkResult::advance();
      op->emitError() << "the weight '" << weight.getRawHandle().getKey() << "' has "
                      << blob->getData().size() << " bytes, which is not the size of "
                      << weight.getType();
      return WalkResult::interrupt();
    });
  });
  return result.wasInterrupted() ? diagnostics.takeError("") : llvm::Error::success();
}

} // namespace

records::Origins originsByDiff(const PrintedStage &left, const PrintedStage &right) {
  records::Diff diff = diffTexts(left.scanned(), right.scanned());
  std::vector<int32_t> rowOfLine;
  for (auto [row, line] : llvm::enumerate(diff.right_lines()))
    if (line >= 0)
      rowOfLine.push_back(row);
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

llvm::Expected<OwnedModule> parseEdit(StringRef text, StringRef stage, Store &store) {
  llvm::Expected<OwnedModule> module = parseText(text);
  if (!module)
    return module;
  if (llvm::Error error = store.bindWeights(stage, module->context()))
    return error;
  if (llvm::Error error = checkWeightSizes(module->get()))
    return error;
  return module;
}

llvm::Expected<Edit> readEdit(StringRef text, StringRef stage, Store &store, StageReader &reader) {
  llvm::Expected<OwnedModule> module = parseEdit(text, stage, store);
  if (!module)
    return module.takeError();
  outlineLargeConstants(module->get());
  auto oldText = reader.print(stage);
  if (!oldText)
    return oldText.takeError();
  auto old = reader.load(stage);
  if (!old)
    return old.takeError();

  OpIds ids(module->get());
  records::Origins paired = originsByDiff(**oldText, PrintedStage(printStage(ids), Syntax::Mlir));
  records::Origins origins;
  std::vector<int32_t> parents;
  MLIRContext *context = &module->context();
  for (auto [id, op] : llvm::enumerate(ids.ops())) {
    int32_t begin = id == 0 ? 0 : paired.ends(id - 1);
    bool isPaired = begin < paired.ends(id);
    parents.push_back(isPaired  ? paired.parents(begin)
                      : id == 0 ? 0
                                : parents[ids.idOf(op->getParentOp())]);
    origins.add_parents(parents.back());
    origins.add_ends(origins.parents_size());
    origins.add_altered(paired.altered(id));

    SmallVector<Location> nodes;
    for (StringRef node : nodeNames((*old)->ids.op(parents.back())->getLoc()))
      nodes.push_back(NameLoc::get(StringAttr::get(context, node)));
    if (!nodes.empty())
      op->setLoc(FusedLoc::get(context, nodes));
  }
  return Edit{std::move(*module), std::move(origins)};
}

} // namespace stairwell
