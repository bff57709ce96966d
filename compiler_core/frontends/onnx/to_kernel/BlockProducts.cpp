#include "compiler_core/frontends/onnx/ir/Scalars.h"
#include "compiler_core/frontends/onnx/ir/WordOps.h"
#include "compiler_core/frontends/onnx/to_kernel/KernelDraft.h"
#include "compiler_core/kernel/microkernels/Microkernels.h"

using namespace mlir;

namespace stairwell::onnx {
namespace {

constexpr int64_t wordBits = 32;

/// The code at `position` of a word, as f32.
Value codeIn(Value word, Value position, int64_t bits, StringRef encoding, KernelDraft &draft) {
  auto number = [&](int64_t value) { return arith::ConstantIntOp::create(draft, value, wordBits); };
  // With its highest bit flipped, a centred code is a signed one.
  if (encoding == "centred")
    word = arith::XOrIOp::create(
        draft, word, number(APInt::getSplat(wordBits, APInt::getSignMask(bits)).getSExtValue()));
  Value below = arith::MulIOp::create(
      draft, arith::IndexCastOp::create(draft, word.getType(), position), number(bits));
  Value rest = number(wordBits - bits);
  Value atTop = arith::ShLIOp::create(draft, word, arith::SubIOp::create(draft, rest, below));
  Value code = encoding == "unsigned" ? Value(arith::ShRUIOp::create(draft, atTop, rest))
                                      : Value(arith::ShRSIOp::create(draft, atTop, rest));
  return arith::SIToFPOp::create(draft, draft.getF32Type(), code);
}

/// Bytes and halves are widened only once they are read.
Value parameterAt(Value tensor, ArrayRef<AffineExpr> indices, KernelDraft &draft) {
  Type stored = draft.shapes.elementTypeOf(tensor), f32 = draft.getF32Type();
  if (stored.getIntOrFloatBitWidth() >= wordBits || stored.isInteger(1))
    return draft.load(draft.graph.cast(tensor, f32), indices);
  Value element = draft.load(tensor, indices);
  if (isa<FloatType>(stored))
    return arith::ExtFOp::create(draft, f32, element);
  return stored.isUnsignedInteger() ? Value(arith::UIToFPOp::create(draft, f32, element))
                                    : Value(arith::SIToFPOp::create(draft, f32, element));
}

struct BlockMatMulToKernel : KernelPattern<BlockMatMulOp> {
  using KernelPattern::KernelPattern;

  Value draw(BlockMatMulOp op, KernelDraft &draft) const override {
    ArrayRef<Size> codes = shapes.shapeOf(op.getCodes());
    int64_t perWord = wordBits / op.getBits();
    ProductIndices at{.result = draft.axesFor(shapes.shapeOf(op.getA()).drop_back())};
    at.left = at.result;
    at.result.push_back(at.column = draft.addDim(draft.extentOf(codes[0])));
    for (Size size : {codes[1], codes[2], Size(perWord)})
      at.depth.push_back(draft.addDim(draft.extentOf(size)));
    AffineExpr block = at.depth[0], word = at.depth[1], position = at.depth[2];
    at.left.push_back((block * codes[2].extent() + word) * perWord + position);

    Value weight =
        codeIn(draft.load(op.getCodes(), {at.column, block, word}),
               draft.dimensions(position).front(), op.getBits(), op.getEncoding(), draft);
    if (!isAbsent(op.getZeros()))
      weight = arith::SubFOp::create(draft, weight,
                                     parameterAt(op.getZeros(), {at.column, block}, draft));
    weight = arith::MulFOp::create(draft, weight,
                                   parameterAt(op.getScales(), {at.column, block}, draft));
    return draft.give(at.multiply(draft, op.getA(), weight), at.result);
  }
};

struct NibbleMatMulToKernel : KernelPattern<NibbleMatMulOp> {
  using KernelPattern::KernelPattern;

  Value draw(NibbleMatMulOp op, KernelDraft &draft) const override {
    ArrayRef<Size> codes = shapes.shapeOf(op.getCodes());
    auto addDim = [&](Size size) { return draft.addDim(draft.extentOf(size)); };
    // In this order, a panel stays in the cache while it visits the rows.
    AffineExpr panel = addDim(codes[0]);
    kernel::Indices row = draft.axesFor(shapes.shapeOf(op.getA()).drop_back(2));
    AffineExpr column = addDim(codes[3]), block = addDim(codes[1]), word = addDim(codes[2]);
    auto ofRow = [&](Value tensor, AffineExpr last) {
      kernel::Indices at = row;
      at.append({block, last});
      return draft.load(tensor, at);
    };
    auto number = [&](int64_t value) {
      return arith::ConstantIntOp::create(draft, value, wordBits);
    };
    auto dot = [&](Value nibbles, AffineExpr at) -> Value {
      Value weights = arith::AndIOp::create(draft, nibbles, number(0x0F0F0F0F));
      return kernel::DotOp::create(draft, weights.getType(),
                                   draft.getStringAttr(kernel::modestByteWords), weights,
                                   ofRow(op.getA(), at), draft.dimensions(word), Value());
    };
    Value both = draft.load(op.getCodes(), {panel, block, word, column});
    Value low = dot(both, word);
    Value high = dot(arith::ShRUIOp::create(draft, both, number(4)), word + codes[2].extent());

    Type f32 = draft.getF32Type();
    auto times = [&](Value a, Value b) {
      return arith::MulFOp::create(draft, a, b, arith::FastMathFlags::contract);
    };
    Value sum = arith::SIToFPOp::create(draft, f32, arith::AddIOp::create(draft, low, high));
    Value zero = isAbsent(op.getZeros())
                     ? arith::ConstantOp::create(draft, draft.getF32FloatAttr(8))
                     : parameterAt(op.getZeros(), {panel, block, column}, draft);
    sum = arith::SubFOp::create(draft, sum, times(zero, ofRow(op.getASums(), draft.of(0))));
    Value scale = parameterAt(op.getScales(), {panel, block, column}, draft);
    Value term = times(sum, times(scale, ofRow(op.getAScales(), draft.of(0))));
    row.push_back(panel * codes[3].extent() + column);
    return draft.give(kernel::FoldOp::create(draft, f32, arith::AtomicRMWKind::addf, term,
                                             draft.dimensions(block), Value())
                          .getResult(0),
                      row);
  }
};

} // namespace

void addBlockProductPattern(GraphRewrite &rewrite, KernelMaking &making) {
  rewrite.add<BlockMatMulToKernel, NibbleMatMulToKernel>(making);
}

} // namespace stairwell::onnx
