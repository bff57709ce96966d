#include "compiler_core/backend/signature/BareBuffers.h"

#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"

using namespace mlir;

namespace stairwell {
namespace {

UnrealizedConversionCastOp asBareBuffer(Operation *op) {
  auto cast = dyn_cast_if_present<UnrealizedConversionCastOp>(op);
  bool bare =
      cast && cast.getNumResults() == 1 && cast.getNumOperands() > 0 &&
      canBeBare(cast.getType(0)) && isa<LLVM::LLVMPointerType>(cast.getOperand(0).getType()) &&
      llvm::cast<MemRefType>(cast.getType(0)).getNumDynamicDims() + 1 == cast.getNumOperands();
  return bare ? cast : nullptr;
}

Value word(OpBuilder &builder, Location loc, int64_t value) {
  return LLVM::ConstantOp::create(builder, loc, builder.getI64Type(), value);
}

Value convert(OpBuilder &builder, Location loc, Type type, Value value) {
  return UnrealizedConversionCastOp::create(builder, loc, type, value).getResult(0);
}

/// Written out, since an LLVMTypeConverter is costly to make for one type.
Type descriptorType(MemRefType type) {
  MLIRContext *context = type.getContext();
  Type pointer = LLVM::LLVMPointerType::get(context), index = IntegerType::get(context, 64);
  SmallVector<Type> fields{pointer, pointer, index};
  if (type.getRank() > 0)
    fields.append(2, LLVM::LLVMArrayType::get(index, type.getRank()));
  return LLVM::LLVMStructType::getLiteral(context, fields);
}

Value buildDescriptor(UnrealizedConversionCastOp bare) {
  OpBuilder builder(bare);
  Location loc = bare.getLoc();
  auto type = cast<MemRefType>(bare.getType(0));
  auto descriptor = MemRefDescriptor::poison(builder, loc, descriptorType(type));
  descriptor.setAllocatedPtr(builder, loc, bare.getOperand(0));
  descriptor.setAlignedPtr(builder, loc, bare.getOperand(0));
  descriptor.setConstantOffset(builder, loc, 0);
  unsigned nextSize = bare.getNumOperands();
  int64_t staticStride = 1;
  Value dynamicStride;
  for (int64_t axis = type.getRank() - 1; axis >= 0; --axis) {
    Value size = type.isDynamicDim(axis)
                     ? convert(builder, loc, builder.getI64Type(), bare.getOperand(--nextSize))
                     : word(builder, loc, type.getDimSize(axis));
    Value stride = dynamicStride ? dynamicStride : word(builder, loc, staticStride);
    descriptor.setSize(builder, loc, axis, size);
    descriptor.setStride(builder, loc, axis, stride);
    if (axis > 0 && (dynamicStride || type.isDynamicDim(axis)))
      dynamicStride = LLVM::MulOp::create(builder, loc, stride, size);
    else if (axis > 0)
      staticStride *= type.getDimSize(axis);
  }
  return convert(builder, loc, type, descriptor);
}

} // namespace

bool canBeBare(Type type) {
  auto buffer = dyn_cast<MemRefType>(type);
  return buffer && buffer.getLayout().isIdentity() && !buffer.getMemorySpace() &&
         !isa<BaseMemRefType>(buffer.getElementType());
}

Value bufferAt(OpBuilder &builder, Location loc, MemRefType type, Value address,
               ValueRange dynamicSizes) {
  SmallVector<Value> parts{address};
  llvm::append_range(parts, dynamicSizes);
  return UnrealizedConversionCastOp::create(builder, loc, type, parts).getResult(0);
}

Value addressOf(OpBuilder &builder, Location loc, Value buffer) {
  if (auto bare = asBareBuffer(buffer.getDefiningOp()))
    return bare.getOperand(0);
  Type type = descriptorType(cast<MemRefType>(buffer.getType()));
  return MemRefDescriptor(convert(builder, loc, type, buffer)).alignedPtr(builder, loc);
}

SmallVector<Value> dynamicSizesOf(OpBuilder &builder, Location loc, Value buffer) {
  if (auto bare = asBareBuffer(buffer.getDefiningOp()))
    return bare.getOperands().drop_front();
  SmallVector<Value> sizes;
  for (auto [axis, size] : llvm::enumerate(cast<MemRefType>(buffer.getType()).getShape()))
    if (ShapedType::isDynamic(size))
      sizes.push_back(builder.createOrFold<memref::DimOp>(loc, buffer, axis));
  return sizes;
}

Value bytesOf(OpBuilder &builder, Location loc, MemRefType type, ValueRange dynamicSizes) {
  uint64_t staticBytes = llvm::PowerOf2Ceil(DataLayout().getTypeSize(type.getElementType()));
  for (int64_t size : type.getShape())
    if (ShapedType::isStatic(size))
      staticBytes = llvm::SaturatingMultiply<uint64_t>(staticBytes, size);
  Value bytes = word(builder, loc, staticBytes);
  Type product = LLVM::LLVMStructType::getLiteral(builder.getContext(),
                                                  {bytes.getType(), builder.getI1Type()});
  for (Value size : dynamicSizes) {
    Value both = LLVM::UMulWithOverflowOp::create(
        builder, loc, product, bytes,
        arith::IndexCastOp::create(builder, loc, bytes.getType(), size));
    Value overflowed = LLVM::ExtractValueOp::create(builder, loc, both, 1);
    Value exact = LLVM::ExtractValueOp::create(builder, loc, both, 0);
    bytes = LLVM::SelectOp::create(builder, loc, overflowed, word(builder, loc, -1), exact);
  }
  return bytes;
}

void buildDescriptors(ModuleOp module) {
  module.walk([](Operation *op) {
    if (auto bare = asBareBuffer(op)) {
      if (!bare.use_empty())
        bare.getResult(0).replaceAllUsesWith(buildDescriptor(bare));
      bare.erase();
    }
  });
}

} // namespace stairwell
