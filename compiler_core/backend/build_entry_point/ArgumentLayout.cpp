#include "compiler_core/backend/build_entry_point/ArgumentLayout.h"

#include "compiler_core/backend/signature/BareBuffers.h"
#include "compiler_core/loops/ir/KrnlOps.h"
#include "compiler_core/support/ir/Weights.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace stairwell {
namespace {

class LayoutCopy {
public:
  LayoutCopy(ImplicitLocOpBuilder &builder, Value input)
      : builder(builder), input(input),
        sizes(memref::getMixedSizes(builder, builder.getLoc(), input)) {}

  /// Axes with a dynamic stride go outside all that the static strides span.
  Value allocate(MemRefType type, int64_t alignment) {
    auto [staticStrides, staticOffset] = type.getStridesAndOffset();
    SmallVector<OpFoldResult> strides = getAsIndexOpFoldResult(type.getContext(), staticStrides);
    Value before = index(0), span = index(1);
    for (auto [size, stride] : llvm::zip(sizes, staticStrides)) {
      if (ShapedType::isDynamic(stride))
        continue;
      Value steps = fold<arith::SubIOp>(atLeastOne(size), index(1));
      Value reach = fold<arith::MulIOp>(steps, index(std::abs(stride)));
      span = fold<arith::AddIOp>(span, reach);
      before = stride < 0 ? fold<arith::AddIOp>(before, reach) : before;
    }
    for (int64_t axis : llvm::reverse(llvm::seq(type.getRank()))) {
      if (ShapedType::isDynamic(staticStrides[axis])) {
        strides[axis] = span;
        span = fold<arith::MulIOp>(span, atLeastOne(sizes[axis]));
      }
    }

    // In elements: the allocation starts at 0, the memref's base is at `first - offset`.
    int64_t bytes = elementBytes(type.getElementType());
    Value unit = index(std::max<int64_t>(alignment / bytes, 1));
    Value offset = ShapedType::isDynamic(staticOffset) ? before : index(staticOffset);
    Value first = fold<arith::MulIOp>(
        fold<arith::CeilDivUIOp>(fold<arith::MaxSIOp>(before, offset), unit), unit);
    Value count = fold<arith::AddIOp>(fold<arith::SubIOp>(first, before), span);
    auto flat = MemRefType::get({ShapedType::kDynamic}, type.getElementType());
    Value storage =
        memref::AllocOp::create(builder, flat, count, builder.getI64IntegerAttr(alignment));
    Value shift = fold<arith::MulIOp>(fold<arith::SubIOp>(first, offset), index(bytes));
    Value start = addressOf(builder, builder.getLoc(), storage);
    Value base = LLVM::GEPOp::create(
        builder, start.getType(), builder.getI8Type(), start,
        ValueRange{builder.createOrFold<arith::IndexCastOp>(builder.getI64Type(), shift)});
    return memref::ReinterpretCastOp::create(
        builder, type, bufferAt(builder, builder.getLoc(), flat, base, count),
        ShapedType::isDynamic(staticOffset) ? OpFoldResult(offset)
                                            : builder.getIndexAttr(staticOffset),
        sizes, strides);
  }

  /// Reading back is exact where reasoning about strides is not: a stride of 0 suits equal rows.
  Value holdsInput(Value copy) {
    auto compare = [&](OpBuilder &, Location, ValueRange at, ValueRange soFar) {
      Value same =
          arith::CmpIOp::create(builder, arith::CmpIPredicate::eq, bits(input, at), bits(copy, at));
      return scf::ValueVector{arith::AndIOp::create(builder, soFar[0], same)};
    };
    Value yes = arith::ConstantIntOp::create(builder, 1, 1);
    SmallVector<Value> zeros(sizes.size(), index(0)), ones(sizes.size(), index(1));
    SmallVector<Value> ends = getValueOrCreateConstantIndexOp(builder, builder.getLoc(), sizes);
    return scf::buildLoopNest(builder, builder.getLoc(), zeros, ends, ones, yes, compare)
        .results.front();
  }

private:
  Value bits(Value buffer, ValueRange at) {
    Value element = memref::LoadOp::create(builder, buffer, at);
    auto real = dyn_cast<FloatType>(element.getType());
    return real
               ? arith::BitcastOp::create(builder, builder.getIntegerType(real.getWidth()), element)
               : element;
  }

  Value atLeastOne(OpFoldResult size) {
    return fold<arith::MaxSIOp>(getValueOrCreateConstantIndexOp(builder, builder.getLoc(), size),
                                index(1));
  }
  template <typename Op>
  Value fold(Value left, Value right) {
    return builder.createOrFold<Op>(left, right);
  }
  Value index(int64_t value) { return arith::ConstantIndexOp::create(builder, value); }

  ImplicitLocOpBuilder &builder;
  Value input;
  SmallVector<OpFoldResult> sizes;
};

} // namespace

int64_t assumedAlignment(ModuleOp module) {
  int64_t most = 1;
  auto count = [&](Attribute bytes) {
    if (auto known = dyn_cast_if_present<IntegerAttr>(bytes))
      most = std::max(most, known.getInt());
  };
  module.walk([&](Operation *op) {
    if (auto function = dyn_cast<FunctionOpInterface>(op))
      for (unsigned position : llvm::seq(function.getNumArguments()))
        count(function.getArgAttr(position, LLVM::LLVMDialect::getAlignAttrName()));
    // An op that takes no buffer, such as an allocation, gives an alignment and relies on none.
    else if (llvm::any_of(op->getOperandTypes(),
                          llvm::IsaPred<BaseMemRefType, LLVM::LLVMPointerType>))
      count(op->getAttr("alignment"));
  });
  return most;
}

bool isPassedInPlace(MemRefType type, int64_t alignment) {
  auto [strides, offset] = type.getStridesAndOffset();
  auto rowMajor = MemRefType::get(type.getShape(), type.getElementType()).getStridesAndOffset();
  auto admits = [](int64_t asked, int64_t given) {
    return ShapedType::isDynamic(asked) || asked == given;
  };
  return alignment <= elementBytes(type.getElementType()) && admits(offset, 0) &&
         llvm::equal(strides, rowMajor.first, admits);
}

Value copyIntoLayout(ImplicitLocOpBuilder builder, Value input, MemRefType type, int64_t alignment,
                     const Twine &overlapMessage) {
  LayoutCopy layout(builder, input);
  Value copy = layout.allocate(type, alignment);
  memref::CopyOp::create(builder, input, copy);
  if (!type.getLayout().isIdentity())
    krnl::RequireOp::create(builder, layout.holdsInput(copy), overlapMessage.str());
  return copy;
}

} // namespace stairwell
