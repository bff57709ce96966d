#include "compiler_core/frontends/onnx/ir/Window.h"

#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"

using namespace mlir;

namespace stairwell::onnx {
namespace {

void padToSame(WindowAxis &axis, bool extraAtEnd) {
  axis.output = ceilDiv(axis.input, axis.stride);
  Size total = maxOf((axis.output - 1) * axis.stride + axis.span() - axis.input, 0);
  axis.padBegin = floorDiv(extraAtEnd ? total : total + 1, 2);
  axis.padEnd = total - axis.padBegin;
}

void countWindows(WindowAxis &axis, bool roundUp) {
  Size room = axis.input + axis.padBegin + axis.padEnd - axis.span();
  axis.output = (roundUp ? ceilDiv(room, axis.stride) : floorDiv(room, axis.stride)) + 1;
  // No window starts in the padding at the end.
  if (roundUp && isLessEqual(axis.padEnd + axis.stride, axis.span()) != 1)
    axis.output =
        axis.output - isLessEqual(axis.input + axis.padBegin, (axis.output - 1) * axis.stride);
}

} // namespace

bool WindowAxis::mayOverrun() const {
  return isLessEqual((output - 1) * stride + span() - padBegin, input) != 1;
}

FailureOr<SmallVector<WindowAxis>> resolveWindow(Operation *op, ArrayRef<Size> input,
                                                 ArrayRef<Size> kernel) {
  size_t rank = input.size();
  SmallVector<int64_t> strides = integersAttribute(op, "strides", rank, 1);
  SmallVector<int64_t> dilations = integersAttribute(op, "dilations", rank, 1);
  SmallVector<int64_t> pads = integersAttribute(op, "pads", 2 * rank, 0);
  if (kernel.size() != rank || strides.size() != rank || dilations.size() != rank ||
      pads.size() != 2 * rank)
    return emitNodeError(op) << "the kernel, strides, dilations and pads do not all fit " << rank
                             << " spatial axes";
  auto within = [](ArrayRef<int64_t> values, int64_t lowest) {
    return llvm::all_of(values,
                        [&](int64_t value) { return value >= lowest && value <= INT32_MAX; });
  };
  if (!within(strides, 1) || !within(dilations, 1) || !within(pads, 0) ||
      llvm::any_of(kernel, [](Size size) {
        return isLessEqual(size, 0) == 1 || size.constant() > INT32_MAX;
      }))
    return emitNodeError(op) << "the kernel, strides and dilations must be positive, pads not "
                                "negative, and all below 2^31";
  auto autoPad = op->getAttrOfType<StringAttr>("auto_pad");
  StringRef mode = autoPad && !autoPad.empty() ? autoPad.getValue() : "NOTSET";
  if (!llvm::is_contained({"NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER"}, mode))
    return emitNodeError(op) << "unknown auto_pad \"" << mode << "\"";
  auto ceilMode = op->getAttrOfType<IntegerAttr>("ceil_mode");

  SmallVector<WindowAxis> window;
  for (size_t index = 0; index < rank; ++index) {
    WindowAxis axis{.input = input[index],
                    .kernel = kernel[index],
                    .stride = strides[index],
                    .dilation = dilations[index]};
    if (mode == "NOTSET") {
      axis.padBegin = pads[index];
      axis.padEnd = pads[rank + index];
    }
    if (mode.starts_with("SAME"))
      padToSame(axis, mode == "SAME_UPPER");
    else
      countWindows(axis, mode == "NOTSET" && ceilMode && !ceilMode.getValue().isZero());
    window.push_back(axis);
  }
  return window;
}

SmallVector<WindowAxis> windowOf(Operation *op, Shapes &shapes) {
  SmallVector<int64_t> given = integersAttribute(op, "kernel_shape");
  Shape kernel = given.empty() ? Shape(shapes.shapeOf(op->getOperand(1)).drop_front(2))
                               : Shape(given.begin(), given.end());
  return *resolveWindow(op, shapes.shapeOf(op->getOperand(0)).drop_front(2), kernel);
}

} // namespace stairwell::onnx
