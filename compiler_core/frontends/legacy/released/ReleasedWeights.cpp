#include "compiler_core/frontends/legacy/released/ReleasedWeights.h"

#include "compiler_core/kernel/transforms/Panels.h"

#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/DialectResourceBlobManager.h"

using namespace mlir;

namespace stairwell {
namespace {

/// 0.1.0 called Winograd's filters `KEY.packed`, and evaluated them at the points 1 and 2.
/// They are [points, 1, 1, panels, channels, width].
struct ReleasedFilters {
  DenseResourceElementsAttr packed;
  DenseResourceElementsHandle source;

  static std::optional<ReleasedFilters> of(DenseResourceElementsAttr weight) {
    ArrayRef<int64_t> shape = weight.getType().getShape();
    auto [key, suffix] = weight.getRawHandle().getKey().rsplit('.');
    if (!suffix.starts_with("packed") || weight.getRawHandle().getBlob() || shape.size() != 6 ||
        (shape[0] != 16 && shape[0] != 36) || shape[1] != 1 || shape[2] != 1 || weight.empty() ||
        !weight.getElementType().isF32())
      return std::nullopt;
    auto &blobs = DenseResourceElementsHandle::getManagerInterface(weight.getContext());
    auto *known = blobs.getBlobManager().lookup(key);
    return ReleasedFilters{
        weight, known ? DenseResourceElementsHandle(known, weight.getRawHandle().getDialect())
                      : blobs.insert(key)};
  }

  /// Does nothing unless the source is a convolution's [filters, channels, 3, 3].
  void remake() {
    ArrayRef<int64_t> shape = packed.getType().getShape();
    int64_t channels = shape[4], width = shape[5];
    int64_t bytes = source.getBlob() ? std::ssize(source.getBlob()->getData()) : 0;
    int64_t filters = bytes / (9 * channels * int64_t{sizeof(float)});
    if (llvm::divideCeilSigned(filters, width) != shape[3])
      return;
    kernel::StridedConstant taps{
        DenseResourceElementsAttr::get(packed.getType().clone({filters, channels, 3, 3}), source),
        {3, 3, channels, filters},
        {3, 1, 9, 9 * channels}};
    AsmResourceBlob blob = HeapAsmResourceBlob::allocate(packed.size() * sizeof(float), 64);
    llvm::fill(blob.getMutableData(), 0);
    transformFilters(taps, {shape[0] == 16 ? 2 : 4, 1, 2}, width, blob.getMutableData());
    packed.getRawHandle().getResource()->setBlob(std::move(blob));
  }
};

} // namespace

llvm::Error bindWithReleasedWeights(ArrayRef<DenseResourceElementsAttr> weights,
                                    function_ref<llvm::Error()> bind) {
  SmallVector<ReleasedFilters> released;
  for (DenseResourceElementsAttr weight : weights)
    if (std::optional<ReleasedFilters> filters = ReleasedFilters::of(weight))
      released.push_back(*filters);
  if (llvm::Error error = bind())
    return error;
  for (ReleasedFilters &filters : released)
    filters.remake();
  return llvm::Error::success();
}

} // namespace stairwell
