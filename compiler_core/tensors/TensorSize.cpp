#include "compiler_core/tensors/TensorSize.h"

#include "compiler_core/records/TensorValues.h"
#include "compiler_core/support/errors/Files.h"

#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace stairwell {

Expected<int64_t> checkedByteCount(records::ElementType type, ArrayRef<int64_t> shape) {
  int64_t bytes = elementSize(type);
  if (bytes == 0)
    return badInput("the element type is not supported");
  if (shape.size() > largestTensorRank)
    return badInput("a rank of {0} is over the limit of {1}", shape.size(), largestTensorRank);
  for (int64_t size : shape) {
    if (size < 0)
      return badInput("the shape has the negative size {0}", size);
    if (MulOverflow(bytes, std::max<int64_t>(size, 1), bytes))
      return badInput("the shape {0} is too large to count", shapeText(shape));
  }
  return is_contained(shape, 0) ? 0 : bytes;
}

Expected<records::Tensor> allocateTensor(records::ElementType type, ArrayRef<int64_t> shape) {
  Expected<int64_t> bytes = checkedByteCount(type, shape);
  if (!bytes)
    return bytes.takeError();
  if (*bytes > INT32_MAX)
    return badInput("{0} {1} takes {2} bytes, over the limit of 2 GB for one tensor",
                    typeName(type), shapeText(shape), *bytes);
  return zeroTensor(type, shape);
}

} // namespace stairwell
