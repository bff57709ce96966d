#include "compiler_core/engine/Edits.h"

#include "compiler_core/engine/DefaultPipelines.h"
#include "compiler_core/engine/edits/EditMerge.h"
#include "compiler_core/frontends/legacy/released/ReleasedWeights.h"
#include "compiler_core/frontends/mlir/MlirFile.h"
#include "compiler_core/records/RecipeEdits.h"
#include "compiler_core/stages/text/StagePrinter.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/ir/Blobs.h"
#include "compiler_core/support/ir/Diagnostics.h"
#include "compiler_core/support/ir/NodeNames.h"
#include "compiler_core/support/ir/Weights.h"

#include "compiler_core/stages/TextOrigins.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Verifier.h"
#include "llvm/Support/xxhash.h"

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

/// In an order that is the same for every parse of one text.
SetVector<DenseResourceElementsAttr> weightsIn(ModuleOp module) {
  SetVector<DenseResourceElementsAttr> weights;
  module->walk([&](Operation *op) {
    op->getAttrDictionary().walk([&](DenseResourceElementsAttr weight) { weights.insert(weight); });
  });
  return weights;
}

/// Only those that the IR before the edit lacks too may be without values.
llvm::Error checkWeightsBound(ModuleOp edited, ModuleOp before) {
  llvm::StringSet<> known;
  for (DenseResourceElementsAttr weight : weightsIn(before))
    known.insert(weight.getRawHandle().getKey());
  for (DenseResourceElementsAttr weight : weightsIn(edited))
    if (!weight.getRawHandle().getBlob() && !known.contains(weight.getRawHandle().getKey()))
      return badInput("the edit names the weight '{0}', which the IR before it does not have",
                      weight.getRawHandle().getKey());
  return llvm::Error::success();
}

std::vector<uint64_t> nodeKeysOf(const OpIds &ids) {
  std::vector<uint64_t> keys;
  DenseMap<Location, uint32_t> known;
  for (Operation *op : ids.ops()) {
    auto [key, isNew] = known.try_emplace(op->getLoc());
    if (isNew)
      for (StringRef node : nodeNames(op->getLoc()))
        key->second += llvm::xxh3_64bits(node);
    keys.push_back(key->second);
  }
  return keys;
}

/// A module whose weights are those that have their keys in `context`.
llvm::Expected<OwningOpRef<ModuleOp>> parseBeside(StringRef text, MLIRContext &context) {
  // The parser renames each key that the context has, so a parse apart must tell what they were.
  llvm::Expected<OwnedModule> apart = parseText(text);
  if (!apart)
    return apart.takeError();
  DiagnosticCollector diagnostics(context);
  OwningOpRef<ModuleOp> module = llvm::cantFail(MlirFile::fromContents(text, "")).parse(context);
  if (!module)
    return diagnostics.takeError("the text cannot be parsed");

  auto &blobs = DenseResourceElementsHandle::getManagerInterface(&context).getBlobManager();
  DenseMap<Attribute, Attribute> meant;
  for (auto [renamed, written] : llvm::zip_equal(weightsIn(*module), weightsIn(apart->get())))
    if (!written.getRawHandle().getBlob())
      meant[renamed] = DenseResourceElementsAttr::get(
          renamed.getType(),
          DenseResourceElementsHandle(blobs.lookup(written.getRawHandle().getKey()),
                                      renamed.getRawHandle().getDialect()));
  AttrTypeReplacer replacer;
  replacer.addReplacement(
      [&](DenseResourceElementsAttr weight) { return meant.lookup_or(weight, weight); });
  replacer.recursivelyReplaceElementsIn(*module);
  return module;
}

/// Printing leaves out attributes that have their default values, and numbers the operands of an
/// affine map anew. A module equals the parse of its own text only once it has followed suit.
void respellAsPrinted(ModuleOp module) {
  OpIds ids(module);
  auto parsed = llvm::expectedToOptional(parseBeside(printStage(ids).text(), *module.getContext()));
  if (!parsed)
    return;
  OpIds twins(**parsed);
  if (twins.size() != ids.size())
    return;
  IRMapping own;
  for (auto [op, twin] : llvm::zip(ids.ops(), twins.ops())) {
    if (op->getName() != twin->getName())
      return;
    own.map(twin->getResults(), op->getResults());
    for (auto [region, twinRegion] : llvm::zip(op->getRegions(), twin->getRegions()))
      for (auto [block, twinBlock] : llvm::zip(region, twinRegion))
        own.map(twinBlock.getArguments(), block.getArguments());
  }
  for (auto [op, twin] : llvm::zip(ids.ops(), twins.ops())) {
    if (op->getPropertiesStorageSize() == 0)
      continue;
    op->copyProperties(twin->getPropertiesStorage());
    op->setOperands(
        llvm::map_to_vector(twin->getOperands(), [&](Value value) { return own.lookup(value); }));
  }
}

llvm::Error conflictAt(Location place, const Twine &reason) {
  DiagnosticCollector diagnostics(*place.getContext(), "edit");
  emitError(place) << "the edit no longer fits the IR before it: " << reason;
  return diagnostics.takeError("");
}

} // namespace

records::Pipeline stepsOf(const records::Recipe &recipe, ArrayRef<std::string> workLeft) {
  if (!recipe.follows_level())
    return pipelineOf(recipe, workLeft);
  records::Recipe plain;
  plain.set_level(recipe.level());
  return carryEdits(recipe.pipeline(), pipelineOf(plain, workLeft));
}

llvm::Expected<records::EditBase> editBaseOf(StringRef stage, StageReader &reader) {
  auto printed = reader.print(stage);
  if (!printed)
    return printed.takeError();
  auto loaded = reader.load(stage);
  if (!loaded)
    return loaded.takeError();
  records::EditBase base;
  base.set_text((*printed)->record.text());
  auto word = [](uint64_t key) { return llvm::utohexstr(key); };
  base.set_nodes(llvm::join(llvm::map_range(nodeKeysOf((*loaded)->ids), word), " "));
  return base;
}

llvm::Error applyEditAgain(ModuleOp module, const records::Step &edit) {
  MLIRContext &context = *module.getContext();
  Location nowhere = UnknownLoc::get(&context);
  auto edited = parseBeside(edit.edited_text(), context);
  if (!edited)
    return edited.takeError();
  auto base = llvm::expectedToOptional(parseBeside(edit.base().text(), context));
  if (!base)
    return conflictAt(nowhere, "what it was made on is not known");
  std::vector<uint64_t> baseNodes;
  for (StringRef word : llvm::split(edit.base().nodes(), ' '))
    word.getAsInteger(16, baseNodes.emplace_back());

  respellAsPrinted(module);
  const OpKeys baseKeys(**base, baseNodes);
  // A base without nodes is compared with a module without them.
  const bool hasNodes = std::ssize(baseNodes) == baseKeys.ids.size();
  if (std::optional<EditConflict> conflict =
          mergeEdit(baseKeys, OpKeys(**edited, {}),
                    OpKeys(module, hasNodes ? nodeKeysOf(OpIds(module)) : std::vector<uint64_t>())))
    return conflictAt(conflict->place, conflict->reason);
  outlineLargeConstants(module);
  llvm::Error flaw = checkWeightSizes(module);
  if (DiagnosticCollector diagnostics(context); !flaw && failed(verify(module)))
    flaw = diagnostics.takeError("it does not verify");
  return flaw ? conflictAt(nowhere, toDiagnostics(std::move(flaw)).front().message())
              : llvm::Error::success();
}

llvm::Expected<OwnedModule> parseEdit(StringRef text, StringRef stage, Store &store) {
  llvm::Expected<OwnedModule> module = parseText(text);
  if (!module)
    return module;
  if (stage.empty())
    return module;
  auto bind = [&] { return store.bindWeights(stage, module->context()); };
  if (llvm::Error error = bindWithReleasedWeights(weightsIn(module->get()).getArrayRef(), bind))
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
  if (llvm::Error error = checkWeightsBound(module->get(), (*old)->module.get()))
    return error;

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
