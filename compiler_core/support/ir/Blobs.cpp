#include "compiler_core/support/ir/Blobs.h"

#include "compiler_core/support/ir/Weights.h"

using namespace mlir;

namespace stairwell {
namespace {

/// Upstream folders read inline constants only, so theirs stay inline unless they would swamp the
/// text.
constexpr int64_t largestUpstreamConstantBytes = 16384;

} // namespace

std::vector<Blob *> blobsOf(MLIRContext &context) {
  DialectResourceBlobManager &all =
      DenseResourceElementsHandle::getManagerInterface(&context).getBlobManager();
  std::vector<StringRef> keys;
  all.getBlobMap([&](const llvm::StringMap<Blob> &map) { llvm::append_range(keys, map.keys()); });
  llvm::sort(keys);
  std::vector<Blob *> blobs;
  for (StringRef key : keys)
    blobs.push_back(all.lookup(key));
  return blobs;
}

void BlobSweeper::sweep(ModuleOp module) {
  std::vector<Blob *> blobs = blobsOf(*module.getContext());
  if (std::exchange(knownBlobs, blobs.size()) == blobs.size())
    return;
  DenseSet<const Blob *> used;
  AttrTypeWalker walker;
  walker.addWalk([&](DenseResourceElementsAttr constant) {
    used.insert(constant.getRawHandle().getResource());
  });
  module->walk([&](Operation *op) {
    walker.walk(op->getAttrDictionary());
    if (Attribute properties = op->isRegistered() ? nullptr : op->getPropertiesAsAttribute())
      walker.walk(properties);
  });
  for (Blob *blob : blobs)
    if (!used.contains(blob))
      blob->setBlob({});
}

void outlineLargeConstants(ModuleOp module) {
  DenseMap<Attribute, Attribute> blobOf;
  module->walk([&](Operation *op) {
    bool isOwn = llvm::is_contained({"onnx", "krnl"}, op->getName().getDialectNamespace());
    for (StringRef name : {"value", "values", "initial_value"}) {
      auto dense = op->getAttrOfType<DenseIntOrFPElementsAttr>(name);
      if (!dense || dense.isSplat() || !isa<RankedTensorType>(dense.getType()) ||
          !dense.getElementType().isIntOrFloat() ||
          std::ssize(dense.getRawData()) <=
              (isOwn ? largestInlineConstantBytes : largestUpstreamConstantBytes))
        continue;
      Attribute &blob = blobOf[dense];
      if (!blob)
        blob = makeConstant(dense.getType(), "constant", [&](MutableArrayRef<char> bytes) {
          llvm::copy(ConstantBytes(dense).as(), bytes.begin());
        });
      op->setAttr(name, blob);
    }
  });
}

} // namespace stairwell
