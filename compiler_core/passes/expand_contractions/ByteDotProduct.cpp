#include "compiler_core/passes/expand_contractions/ByteDotProduct.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace stairwell {

Value addByteProducts(ImplicitLocOpBuilder &builder, Value left, Value right, Value sums,
                      const krnl::Target &target) {
  auto type = cast<VectorType>(sums.getType());
  if (target.hasByteDotProduct && type.getNumElements() * 4 == target.vectorBytes) {
    auto bytes = VectorType::get(target.vectorBytes, builder.getI8Type());
    SmallVector<Value> operands{sums, vector::BitCastOp::create(builder, bytes, left),
                                vector::BitCastOp::create(builder, bytes, right)};
    StringAttr name =
        builder.getStringAttr("llvm.x86.avx512.vpdpbusd." + Twine(8 * target.vectorBytes));
    return LLVM::CallIntrinsicOp::create(builder, type, name, operands).getResult(0);
  }
  auto bits = [&](int32_t count) -> Value {
    return arith::ConstantOp::create(builder, DenseElementsAttr::get(type, count));
  };
  Value topByte = bits(24);
  for (int32_t above : {0, 8, 16, 24}) {
    auto atTop = [&](Value word) { return arith::ShLIOp::create(builder, word, bits(above)); };
    Value unsignedByte = arith::ShRUIOp::create(builder, atTop(left), topByte);
    Value signedByte = arith::ShRSIOp::create(builder, atTop(right), topByte);
    sums = arith::AddIOp::create(builder, sums,
                                 arith::MulIOp::create(builder, unsignedByte, signedByte));
  }
  return sums;
}

} // namespace stairwell
