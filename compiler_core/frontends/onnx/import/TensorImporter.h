#pragma once

#include "compiler_core/frontends/onnx/import/ExternalData.h"
#include "compiler_core/frontends/onnx/import/ModelFile.h"
#include "compiler_core/frontends/onnx/import/OnnxImport.h"

namespace stairwell {

/// Makes attributes of a model's tensors: an ElementsAttr or, where the element type cannot be
/// compiled, only a TypeAttr. Errors name the tensor.
class TensorImporter {
public:
  TensorImporter(const ModelFile &file, mlir::MLIRContext &context,
                 std::vector<MappedWeight> &mappedWeights)
      : file(file), externalData(file.path), context(context), mappedWeights(mappedWeights) {}

  llvm::Expected<mlir::Attribute> import(const ::onnx::TensorProto &tensor, llvm::StringRef name);
  llvm::Expected<mlir::Attribute> import(const ::onnx::SparseTensorProto &tensor,
                                         llvm::StringRef name);

  std::vector<std::string> dataFiles() const { return externalData.paths(); }

private:
  llvm::Expected<mlir::Attribute> once(const google::protobuf::MessageLite &tensor,
                                       llvm::StringRef name,
                                       llvm::function_ref<llvm::Expected<mlir::Attribute>()> make);
  llvm::Expected<mlir::RankedTensorType>
  typeOf(int64_t elementType, const google::protobuf::RepeatedField<int64_t> &sizes);
  llvm::Expected<mlir::Attribute> importDense(const ::onnx::TensorProto &tensor,
                                              llvm::StringRef name);
  llvm::Expected<mlir::Attribute> importExternal(const ::onnx::TensorProto &tensor,
                                                 mlir::RankedTensorType type, llvm::StringRef name);
  llvm::Expected<mlir::Attribute> importSparse(const ::onnx::SparseTensorProto &tensor,
                                               llvm::StringRef name);

  const ModelFile &file;
  ExternalData externalData;
  mlir::MLIRContext &context;
  std::vector<MappedWeight> &mappedWeights;
  /// A function's tensors are asked for at each of its calls.
  llvm::DenseMap<const google::protobuf::MessageLite *, mlir::Attribute> imported;
  int64_t sparseElements = 0;
};

} // namespace stairwell
