// A transposed convolution or a pixel shuffle splits axes, transposes the pieces and merges them.
// As one formula, that fuses with what follows, and keeps the rows that bands need.

#include "compiler_core/frontends/onnx/ir/Geometry.h"
#include "compiler_core/frontends/onnx/ir/MovementOps.h"
#include "compiler_core/frontends/onnx/ir/ViewOps.h"
#include "compiler_core/frontends/onnx/to_kernel/KernelDraft.h"

using namespace mlir;

namespace stairwell::onnx {
namespace {

/// Each run of so many elements or more repays the divisions that find it.
constexpr int64_t shortestRun = 8;

/// For each axis of `coarse`, the axes of `fine` that make it up. All but the first are constant.
using Pieces = SmallVector<ArrayRef<Size>>;

std::optional<Pieces> piecesOf(ArrayRef<Size> coarse, ArrayRef<Size> fine) {
  Pieces pieces;
  for (Size size : coarse) {
    size_t count = 1;
    while (count < fine.size() && product(fine.take_front(count)) != size &&
           fine[count].constant() > 0)
      ++count;
    if (fine.empty() || product(fine.take_front(count)) != size)
      return std::nullopt;
    pieces.push_back(fine.take_front(count));
    fine = fine.drop_front(count);
  }
  return fine.empty() ? std::optional(pieces) : std::nullopt;
}

kernel::Indices splitIndices(ArrayRef<AffineExpr> coarse, const Pieces &pieces) {
  kernel::Indices fine;
  for (auto [index, sizes] : llvm::zip(coarse, pieces))
    for (auto [position, size] : llvm::enumerate(sizes)) {
      const AffineExpr own = index.floorDiv(*product(sizes.drop_front(position + 1)).constant());
      const bool wraps = size == 1 || product(sizes.take_front(position)) != 1;
      fine.push_back(wraps ? own % *size.constant() : own);
    }
  return fine;
}

kernel::Indices mergeIndices(ArrayRef<AffineExpr> fine, const Pieces &pieces) {
  kernel::Indices coarse;
  for (ArrayRef<Size> sizes : pieces) {
    AffineExpr &index = coarse.emplace_back(fine.consume_front());
    for (Size size : sizes.drop_front())
      index = index * *size.constant() + fine.consume_front();
  }
  return coarse;
}

struct InterleavingToKernel : KernelPattern<ReshapeOp> {
  using KernelPattern::KernelPattern;

  Value draw(ReshapeOp merge, KernelDraft &draft) const override {
    auto transpose = merge.getData().getDefiningOp<TransposeOp>();
    auto split = transpose ? transpose.getData().getDefiningOp<ReshapeOp>() : nullptr;
    if (!split || !transpose->hasOneUse())
      return nullptr;
    const ArrayRef<Size> shape = shapes.shapeOf(merge->getResult(0));
    const ArrayRef<Size> fine = shapes.shapeOf(transpose.getOutput());
    const std::optional<Pieces> merged = piecesOf(shape, fine);
    const std::optional<Pieces> parted =
        piecesOf(shapes.shapeOf(split.getData()), shapes.shapeOf(transpose.getData()));
    const auto permutation = permutationOf(transpose, fine.size());
    if (!merged || !parted || shape.empty() || merged->back().size() > 1 ||
        permutation.back() + 1 != std::ssize(fine) || shape.back().constant() < shortestRun)
      return nullptr;
    const kernel::Indices at = draft.axesFor(shape);
    kernel::Indices from(fine.size());
    for (auto [index, axis] : llvm::zip(splitIndices(at, *merged), permutation))
      from[axis] = index;
    return draft.give(draft.element(split.getData(), mergeIndices(from, *parted)), at, {},
                      "Interleave");
  }
};

} // namespace

void addInterleavingPattern(GraphRewrite &rewrite, KernelMaking &making) {
  rewrite.add<InterleavingToKernel>(making);
}

} // namespace stairwell::onnx
