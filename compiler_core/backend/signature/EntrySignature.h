#pragma once

#include "compiler_core/records/Tensor.pb.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/Error.h"

#include <optional>

namespace stairwell {

/// The function that `build-entry-point` adds.
inline constexpr llvm::StringLiteral entryPointName = "stairwell.entry";

/// On an allocation: the position of the output that it is, and whose buffer it therefore uses.
inline constexpr llvm::StringLiteral outputAttrName = "krnl.output";

/// UNDEFINED for an element type that no record holds.
records::ElementType recordedType(mlir::Type type, bool isUnsigned = false);

/// Describes one more input, by the type and attributes of an argument.
llvm::Error addInput(records::Signature &signature, mlir::Type type,
                     mlir::DictionaryAttr attributes);

/// What a function on tensors, memrefs or scalars takes and gives. A scalar has rank 0, the
/// pool is no input, and the outputs of a function that returns nothing are `writtenArguments`.
/// The error names an argument or result whose type cannot be passed.
llvm::Expected<records::Signature> entrySignatureOf(mlir::func::FuncOp function);

/// The positions of the memref arguments that a function may write.
llvm::SmallVector<unsigned> writtenArguments(mlir::func::FuncOp function);

/// Keeps a signature in the IR, as an attribute of the entry point.
void attachSignature(mlir::Operation *entryPoint, const records::Signature &signature);

/// The signature of a module's entry point; unset if it has none.
std::optional<records::Signature> attachedSignature(mlir::ModuleOp module);

} // namespace stairwell
