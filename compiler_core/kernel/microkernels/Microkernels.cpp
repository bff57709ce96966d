#include "compiler_core/kernel/microkernels/Microkernels.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace stairwell::kernel {
namespace {

using krnl::Target;

Value addFloatProducts(ImplicitLocOpBuilder &builder, Value left, Value right, Value sums,
                       const Target &target) {
  if (target.hasFma && isa<VectorType>(sums.getType()))
    return vector::FMAOp::create(builder, left, right, sums);
  return arith::AddFOp::create(builder, arith::MulFOp::create(builder, left, right), sums);
}

Value addIntegerProducts(ImplicitLocOpBuilder &builder, Value left, Value right, Value sums,
                         const Target &) {
  return arith::AddIOp::create(builder, arith::MulIOp::create(builder, left, right), sums);
}

/// One instruction if the target has it, and shifts if not.
Value addByteProducts(ImplicitLocOpBuilder &builder, Value left, Value right, Value sums,
                      const Target &target) {
  auto type = dyn_cast<VectorType>(sums.getType());
  if (target.hasByteDotProduct && type && type.getNumElements() * 4 == target.vectorBytes) {
    auto bytes = VectorType::get(target.vectorBytes, builder.getI8Type());
    SmallVector<Value> operands{sums, vector::BitCastOp::create(builder, bytes, left),
                                vector::BitCastOp::create(builder, bytes, right)};
    StringAttr name =
        builder.getStringAttr("llvm.x86.avx512.vpdpbusd." + Twine(8 * target.vectorBytes));
    return LLVM::CallIntrinsicOp::create(builder, type, name, operands).getResult(0);
  }
  auto bits = [&](int64_t count) {
    return createScalarOrSplatConstant(builder, builder.getLoc(), sums.getType(), count);
  };
  Value topByte = bits(24);
  for (int64_t above : {0, 8, 16, 24}) {
    auto atTop = [&](Value word) { return arith::ShLIOp::create(builder, word, bits(above)); };
    Value unsignedByte = arith::ShRUIOp::create(builder, atTop(left), topByte);
    Value signedByte = arith::ShRSIOp::create(builder, atTop(right), topByte);
    sums = addIntegerProducts(builder, unsignedByte, signedByte, sums, target);
  }
  return sums;
}

Value addHalfProducts(ImplicitLocOpBuilder &builder, Value left, Value right, Value sums,
                      const Target &target) {
  auto type = dyn_cast<VectorType>(sums.getType());
  if (target.hasHalfDotProduct && type && type.getNumElements() * 4 == target.vectorBytes) {
    auto halves = VectorType::get(target.vectorBytes / 2, builder.getI16Type());
    SmallVector<Value> operands{vector::BitCastOp::create(builder, halves, left),
                                vector::BitCastOp::create(builder, halves, right)};
    StringAttr name =
        builder.getStringAttr(target.vectorBytes == 64   ? "llvm.x86.avx512.pmaddw.d.512"
                              : target.vectorBytes == 32 ? "llvm.x86.avx2.pmadd.wd"
                                                         : "llvm.x86.sse2.pmadd.wd");
    return arith::AddIOp::create(
        builder, LLVM::CallIntrinsicOp::create(builder, type, name, operands).getResult(0), sums);
  }
  Value half = createScalarOrSplatConstant(builder, builder.getLoc(), sums.getType(), int64_t{16});
  auto high = [&](Value word) { return arith::ShRSIOp::create(builder, word, half); };
  auto low = [&](Value word) { return high(arith::ShLIOp::create(builder, word, half)); };
  sums = addIntegerProducts(builder, low(left), low(right), sums, target);
  return addIntegerProducts(builder, high(left), high(right), sums, target);
}

bool hasBytePairProduct(const Target &target) {
  return target.hasHalfDotProduct && target.vectorBytes >= 32;
}

/// Before VNNI, x86 multiplies bytes only into pairs' sums of 16 bits, which saturate.
Value addModestByteProducts(ImplicitLocOpBuilder &builder, Value left, Value right, Value sums,
                            const Target &target) {
  auto type = dyn_cast<VectorType>(sums.getType());
  if (target.hasByteDotProduct || !hasBytePairProduct(target) || !type ||
      type.getNumElements() * 4 != target.vectorBytes)
    return addByteProducts(builder, left, right, sums, target);
  auto bytes = VectorType::get(target.vectorBytes, builder.getI8Type());
  SmallVector<Value> operands{vector::BitCastOp::create(builder, bytes, left),
                              vector::BitCastOp::create(builder, bytes, right)};
  StringAttr name = builder.getStringAttr(
      target.vectorBytes == 64 ? "llvm.x86.avx512.pmaddubs.w.512" : "llvm.x86.avx2.pmadd.ub.sw");
  Value pairs =
      LLVM::CallIntrinsicOp::create(
          builder, VectorType::get(target.vectorBytes / 2, builder.getI16Type()), name, operands)
          .getResult(0);
  Value ones = createScalarOrSplatConstant(builder, builder.getLoc(), type, int64_t{0x10001});
  return addHalfProducts(builder, vector::BitCastOp::create(builder, type, pairs), ones, sums,
                         target);
}

template <typename Float>
Type floats(MLIRContext *context) {
  return Float::get(context);
}

template <unsigned bits>
Type integers(MLIRContext *context) {
  return IntegerType::get(context, bits);
}

bool anywhere(const Target &) { return true; }
bool convertsHalves(const Target &target) { return target.convertsHalves; }
bool hasHalfDotProduct(const Target &target) { return target.hasHalfDotProduct; }
bool hasByteDotProduct(const Target &target) { return target.hasByteDotProduct; }

constexpr Microkernel::TypeIn f16 = floats<Float16Type>, bf16 = floats<BFloat16Type>,
                              f32 = floats<Float32Type>, f64 = floats<Float64Type>,
                              i32 = integers<32>, i64 = integers<64>;

constexpr Microkernel table[] = {
    {"f32_f16", f32, f16, false, convertsHalves, addFloatProducts},
    {"f32_bf16", f32, bf16, false, anywhere, addFloatProducts},
    {"f32", f32, f32, false, anywhere, addFloatProducts},
    {"f64", f64, f64, false, anywhere, addFloatProducts},
    {byteWords, i32, i32, true, hasByteDotProduct, addByteProducts},
    {modestByteWords, i32, i32, true, hasBytePairProduct, addModestByteProducts},
    {halfWords, i32, i32, true, hasHalfDotProduct, addHalfProducts},
    {"i32", i32, i32, false, anywhere, addIntegerProducts},
    {"i64", i64, i64, false, anywhere, addIntegerProducts},
};

} // namespace

ArrayRef<Microkernel> Microkernel::all() { return table; }

const Microkernel *Microkernel::named(StringRef name) {
  const Microkernel *found = std::ranges::find(table, name, &Microkernel::name);
  return found == std::end(table) ? nullptr : found;
}

} // namespace stairwell::kernel
