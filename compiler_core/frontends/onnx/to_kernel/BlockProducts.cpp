#include "compiler_core/frontends/onnx/ir/Scalars.h"
#include "compiler_core/frontends/onnx/ir/WordOps.h"
#include "compiler_core/frontends/onnx/to_kernel/KernelDraft.h"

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

} // namespace

void addBlockProductPattern(GraphRewrite &rewrite, KernelMaking &making) {
  rewrite.add<BlockMatMulToKernel>(making);
}

} // namespace stairwell::onnx
