#include "compiler_core/support/ir/Weights.h"

#include "compiler_core/support/ir/WeightPages.h"

#include "mlir/IR/AsmState.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/DialectResourceBlobManager.h"

#include <cstring>

using namespace mlir;

namespace stairwell {
namespace {

constexpr size_t blobAlignment = 64;

} // namespace

std::string blobKey(StringRef name) {
  std::string key = name.empty() || !llvm::isAlpha(name.front()) ? "w" : "";
  for (char character : name.take_front(120))
    key += llvm::isAlnum(character) || character == '.' ? character : '_';
  return key;
}

int64_t elementBytes(Type elementType) {
  if (auto vector = dyn_cast<VectorType>(elementType))
    return vector.getNumElements() * elementBytes(vector.getElementType());
  if (auto complex = dyn_cast<ComplexType>(elementType))
    return 2 * elementBytes(complex.getElementType());
  if (!elementType.isIntOrFloat())
    return sizeof(int64_t);
  return llvm::PowerOf2Ceil(llvm::divideCeil(elementType.getIntOrFloatBitWidth(), 8));
}

ElementsAttr makeConstant(ShapedType type, StringRef name,
                          function_ref<void(MutableArrayRef<char>)> fill) {
  int64_t size = type.getNumElements() * elementBytes(type.getElementType());
  if (size > largestInlineConstantBytes) {
    AsmResourceBlob blob = HeapAsmResourceBlob::allocate(size, blobAlignment);
    std::memset(blob.getMutableData().data(), 0, size);
    fill(blob.getMutableData());
    blob = WeightSpill::take(std::move(blob));
    noteWeightWork(size);
    return DenseResourceElementsAttr::get(type, blobKey(name), std::move(blob));
  }
  std::vector<char> bytes(size);
  fill(bytes);
  if (type.getElementType().isInteger(1))
    return DenseElementsAttr::get(type, SmallVector<bool>(bytes.begin(), bytes.end()));
  // MLIR takes for granted that the unused bits are zeros.
  if (type.getElementType().isInteger(4))
    for (char &byte : bytes)
      byte &= 0xF;
  return DenseElementsAttr::getFromRawBuffer(type, bytes);
}

ConstantBytes::ConstantBytes(ElementsAttr constant) {
  int64_t size = constant.getNumElements() * elementBytes(constant.getElementType());
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(constant)) {
    if (const AsmResourceBlob *blob = resource.getRawHandle().getBlob())
      bytes = blob->getData();
    int64_t alignment = llvm::MinAlign(elementBytes(constant.getElementType()), sizeof(int64_t));
    isAligned = llvm::isAddrAligned(llvm::Align(alignment), bytes.data());
  } else if (auto dense = dyn_cast<DenseIntOrFPElementsAttr>(constant)) {
    if (dense.getElementType().isInteger(1)) {
      llvm::append_range(copy, dense.getValues<bool>());
      bytes = copy;
    } else if (dense.isSplat()) {
      for (int64_t index = 0; index < dense.getNumElements(); ++index)
        llvm::append_range(copy, dense.getRawData());
      bytes = copy;
    } else {
      bytes = dense.getRawData();
    }
  }
  available = std::ssize(bytes) == size;
}

const char *ConstantBytes::alignedStart() const {
  if (isAligned)
    return bytes.data();
  std::call_once(aligning, [this] { copy.assign(bytes.begin(), bytes.end()); });
  return copy.data();
}

StringRef constantName(ElementsAttr constant) {
  auto resource = dyn_cast<DenseResourceElementsAttr>(constant);
  return resource ? resource.getRawHandle().getKey() : "constant";
}

} // namespace stairwell
