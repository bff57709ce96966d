#include "compiler_core/kernel/ir/FormulaBuilder.h"
#include "compiler_core/kernel/schedule/GuardTable.h"
#include "compiler_core/kernel/transforms/Packing.h"
#include "compiler_core/kernel/transforms/Panels.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace stairwell::kernel {
namespace {

constexpr auto fusible = arith::FastMathFlags::contract;
/// More than all that a pixel's squares can lose by underflow.
constexpr float leastSquares = 1e-33f;

/// The kernels that take the place of one convolution.
class WinogradKernels {
public:
  WinogradKernels(const Formula &formula, const Product &product, Winograd algorithm,
                  const StridedConstant &weights, Packing &packing, PatternRewriter &rewriter)
      : formula(formula), product(product), convolution(*Convolution3x3::of(product, formula)),
        algorithm(algorithm), weights(weights), packing(packing), rewriter(rewriter),
        outside(product.dot->getLoc(), rewriter), channels(formula.extents[product.depth[2]]),
        filters(formula.extents[product.column]) {
    for (std::optional<unsigned> dim : convolution.pixel)
      pixels.push_back(dim ? formula.extents[*dim] : outside.getIndexAttr(1));
    tiles = eachSide(pixels, [&](AffineExpr size) { return size.ceilDiv(algorithm.tile); });
  }

  FormulaOp build(const GuardTable &table) {
    findImage();
    ValueRange sums =
        sumWindows(measurePixels(constant(table.scales, weights.shape[2], ".scales")));
    Value products = multiply(transformPatches());
    int64_t columns = weights.shape[3];
    return transformBack(
        products, {image, packTaps(outside, weights), sums[0], sums[1],
                   constant(table.rows, {std::ssize(table.rows) / columns, columns}, ".guard")});
  }

private:
  /// Changes the height and the width of [batch, height, width].
  Extents eachSide(Extents sizes, function_ref<AffineExpr(AffineExpr)> change) {
    Symbols symbols;
    for (OpFoldResult &size : llvm::drop_begin(sizes)) {
      AffineExpr changed = change(symbols.of(size));
      size = computeSize(outside, changed, symbols);
    }
    return sizes;
  }

  Value constant(ArrayRef<float> values, ArrayRef<int64_t> shape, StringRef suffix) {
    return weights.derive(outside, shape, suffix, [&](MutableArrayRef<char> bytes) {
      std::memcpy(bytes.data(), values.data(), bytes.size());
    });
  }

  FormulaOp finish(FormulaBuilder &kernel, const Twine &label) {
    FormulaOp made = kernel.finish(outside, label);
    packing.hasFailed |= failed(packing.scheduler.schedule(made));
    return made;
  }

  /// The left operand as [batch, height, width, channels], copied unless it is so already.
  void findImage() {
    const Place &left = formula.placeOf(product.left);
    auto [down, across] = convolution.axes;
    imageSizes = {pixels[0], left.sizes[down], left.sizes[across], channels};
    image = ReadOp(product.left).getTensor();

    FormulaBuilder copy(outside.getLoc());
    Place to = copy.addAxes(imageSizes);
    Indices dims(formula.extents.size(), copy.getAffineConstantExpr(0));
    if (convolution.pixel[0])
      dims[*convolution.pixel[0]] = to.indices[0];
    dims[product.depth[2]] = to.indices[3];
    Place from = copy.translate(left, formula, dims);
    from.indices[down] = to.indices[1];
    from.indices[across] = to.indices[2];
    if (from.indices == to.indices && isEqualConstantIntOrValueArray(from.sizes, to.sizes))
      return;
    copy.addResult(copy.read(image, from), to.indices);
    image = finish(copy, "Transpose").getResult(0);
  }

  /// The sums of scaled magnitudes and of their squares over the channels of each padded pixel.
  FormulaOp measurePixels(Value scales) {
    FormulaBuilder kernel(outside.getLoc());
    Indices at =
        kernel
            .addAxes(eachSide(tiles, [&](AffineExpr count) { return count * algorithm.tile + 2; }))
            .indices;
    AffineExpr channel = kernel.addDim(channels);
    Place pixel{{at[1] - convolution.pads[0], at[2] - convolution.pads[1]},
                {imageSizes[1], imageSizes[2]}};
    Value element =
        kernel.read(image, {{at[0], pixel.indices[0], pixel.indices[1], channel}, imageSizes});
    Value scaled =
        arith::MulFOp::create(kernel, element, kernel.read(scales, {{channel}, {channels}}));
    SmallVector<Value> terms{math::AbsFOp::create(kernel, scaled),
                             arith::MulFOp::create(kernel, scaled, scaled, fusible)};
    ValueRange sums =
        FoldOp::create(kernel, ValueRange(terms).getTypes(), arith::AtomicRMWKind::addf, terms,
                       kernel.dimensions(channel), kernel.inside(pixel))
            .getResults();
    Value zero = arith::ConstantOp::create(kernel, kernel.getF32FloatAttr(0));
    Value least = arith::ConstantOp::create(kernel, kernel.getF32FloatAttr(leastSquares));
    Value hasAny = arith::CmpFOp::create(kernel, arith::CmpFPredicate::OLT, zero, sums[0]);
    kernel.addResult(sums[0], at);
    kernel.addResult(arith::AddFOp::create(kernel, sums[1],
                                           arith::SelectOp::create(kernel, hasAny, least, zero)),
                     at);
    return finish(kernel, "WinogradNorms");
  }

  ValueRange sumWindows(FormulaOp pixelSums) {
    FormulaBuilder kernel(outside.getLoc());
    Indices at =
        kernel.addAxes(eachSide(tiles, [&](AffineExpr count) { return count * algorithm.tile; }))
            .indices;
    Extents sizes = sizesOf(pixelSums);
    auto sumOfThree = [&](function_ref<Value(int64_t)> term) -> Value {
      Value first = term(0), two = arith::AddFOp::create(kernel, first, term(1));
      return arith::AddFOp::create(kernel, two, term(2));
    };
    for (Value plane : pixelSums.getResults())
      kernel.addResult(sumOfThree([&](int64_t row) {
                         return sumOfThree([&](int64_t column) {
                           return kernel.read(plane, {{at[0], at[1] + row, at[2] + column}, sizes});
                         });
                       }),
                       at);
    return finish(kernel, "WinogradNorms").getResults();
  }

  Extents transformedSizes(OpFoldResult last) {
    return {outside.getIndexAttr(algorithm.side() * algorithm.side()), tiles[0], tiles[1], tiles[2],
            last};
  }

  Value transformPatches() {
    FormulaBuilder kernel(outside.getLoc());
    Indices at = llvm::map_to_vector<4>(transformedSizes(channels),
                                        [&](OpFoldResult size) { return kernel.addDim(size); });
    kernel.addResult(WinogradInputOp::create(
                         kernel, kernel.getF32Type(), image, kernel.dimensions(at), algorithm.tile,
                         ArrayRef{algorithm.near, algorithm.far}, convolution.pads),
                     at);
    return finish(kernel, "WinogradInput").getResult(0);
  }

  /// The filters are transformed and packed in one go, so the schedule is chosen for a stand-in.
  Value multiply(Value patches) {
    FormulaBuilder kernel(outside.getLoc());
    Extents sizes = transformedSizes(channels);
    Indices at = kernel.addAxes(ArrayRef(sizes).drop_back()).indices, result = at;
    AffineExpr filter = result.emplace_back(kernel.addDim(filters));
    AffineExpr channel = at.emplace_back(kernel.addDim(channels));
    auto type = RankedTensorType::get({constantOf(sizes[0]), weights.shape[2], weights.shape[3]},
                                      kernel.getF32Type());
    Value standIn = UnrealizedConversionCastOp::create(outside, type, ValueRange()).getResult(0);
    Value left = kernel.read(patches, {at, sizes});
    Value right = kernel.read(standIn, {{at[0], channel, filter}, staticSizesOf(standIn)});
    kernel.addResult(DotOp::create(kernel, left.getType(), StringAttr(), left, right,
                                   kernel.dimensions(channel), Value()),
                     result);
    FormulaOp made = finish(kernel, "MatMul");

    Formula matrices(made);
    ScheduleAttr schedule = made.getScheduleAttr();
    int64_t width =
        schedule && Schedule::of(schedule).isProduct() ? schedule.getTile()[1] : weights.shape[3];
    ImplicitLocOpBuilder before(outside.getLoc(), made, outside.getListener());
    Value panels = packWinogradFilters(before, weights, algorithm, width);
    usePanels(llvm::cantFail(Product::of(matrices)), matrices, panels, staticSizesOf(panels),
              rewriter);
    return made.getResult(0);
  }

  FormulaOp transformBack(Value products, ValueRange guard) {
    FormulaOp op = formula.op;
    FormulaBuilder kernel(op.getLoc());
    Indices dims(formula.extents.size(), kernel.getAffineConstantExpr(0)), at;
    for (auto [dim, size] : llvm::zip(convolution.pixel, pixels)) {
      at.push_back(kernel.addDim(size));
      if (dim)
        dims[*dim] = at.back();
    }
    at.push_back(dims[product.column] = kernel.addDim(filters));
    IRMapping known;
    known.map(product.dot->getResult(0),
              WinogradOutputOp::create(
                  kernel, outside.getLoc(), kernel.getF32Type(), products, kernel.dimensions(at),
                  algorithm.tile, ArrayRef{algorithm.near, algorithm.far}, convolution.pads, guard)
                  .getResult());
    for (auto [number, value] : llvm::enumerate(kernel.copy(op.getYielded(), formula, dims, known)))
      kernel.addResult(value, kernel.translate(formula.resultPlace(number), formula, dims).indices,
                       getElementTypeOrSelf(op.getResult(number)));
    FormulaOp made = finish(kernel, "WinogradOutput" + op.getLabel().split("Conv").second);
    for (auto [result, type] : llvm::zip(made->getResults(), op.getResultTypes()))
      result.setType(type);
    return made;
  }

  const Formula &formula;
  const Product &product;
  Convolution3x3 convolution;
  Winograd algorithm;
  const StridedConstant &weights;
  Packing &packing;
  PatternRewriter &rewriter;
  ImplicitLocOpBuilder outside;
  OpFoldResult channels, filters;
  /// [batch, height, width] of the result, and the same in tiles.
  Extents pixels, tiles;
  Value image;
  Extents imageSizes;
};

struct ConvolveByWinograd : OpRewritePattern<FormulaOp> {
  ConvolveByWinograd(MLIRContext *context, Packing &packing) : Base(context), packing(packing) {}

  LogicalResult matchAndRewrite(FormulaOp op, PatternRewriter &rewriter) const override {
    Schedule schedule = Schedule::of(op.getScheduleAttr());
    if (schedule.algorithm != Algorithm::Winograd)
      return failure();
    Formula formula(op);
    Product product = llvm::cantFail(Product::of(formula));
    std::optional<StridedConstant> weights = StridedConstant::ofRight(product, formula);
    std::optional<GuardTable> table =
        weights ? GuardTable::of(*weights, schedule.tile[0]) : std::nullopt;
    if (!table) {
      packing.hasFailed = true;
      return emitError(op.getLoc(), "Winograd's algorithm needs finite weights that are constants");
    }
    rewriter.replaceOp(
        op, WinogradKernels(formula, product, {schedule.tile[0]}, *weights, packing, rewriter)
                .build(*table));
    if (weights->holder->use_empty())
      rewriter.eraseOp(weights->holder);
    return success();
  }

  Packing &packing;
};

} // namespace

void addWinogradPattern(RewritePatternSet &patterns, Packing &packing) {
  patterns.add<ConvolveByWinograd>(patterns.getContext(), packing);
}

} // namespace stairwell::kernel
