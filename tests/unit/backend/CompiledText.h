#pragma once

#include "compiler_core/backend/jit/Executable.h"
#include "compiler_core/session/Registry.h"
#include "compiler_core/support/ir/OwnedModule.h"

#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"

#include <gmock/gmock.h>

#include <cstring>
#include <stdexcept>

namespace stairwell {

template <typename T>
records::Tensor tensorOf(records::ElementType type, std::vector<int64_t> shape,
                         const std::vector<T> &values) {
  records::Tensor tensor;
  tensor.set_type(type);
  tensor.mutable_shape()->Add(shape.begin(), shape.end());
  tensor.set_data(values.data(), values.size() * sizeof(T));
  return tensor;
}

inline records::Tensor floats(std::vector<int64_t> shape, const std::vector<float> &values) {
  return tensorOf(records::FLOAT32, std::move(shape), values);
}

inline records::Tensor integer(int64_t value) {
  return tensorOf<int64_t>(records::INT64, {}, {value});
}

template <typename T = float>
std::vector<T> valuesOf(const records::Tensor &tensor) {
  const T *first = reinterpret_cast<const T *>(tensor.data().data());
  return {first, first + tensor.data().size() / sizeof(T)};
}

/// MLIR text on buffers, taken through the last passes of the pipeline.
class CompiledText {
public:
  explicit CompiledText(const std::string &text) : context(mlir::MLIRContext::Threading::DISABLED) {
    mlir::DialectRegistry registry;
    allDialects().appendTo(registry);
    context.appendDialectRegistry(registry);
    module = mlir::parseSourceString<mlir::ModuleOp>(text, &context);
    mlir::PassManager passes(&context);
    if (!module ||
        mlir::failed(mlir::parsePassPipeline(
            "func.func(convert-krnl-to-affine),build-entry-point,lower-affine,"
            "func.func(thread-loops{least-work=0}),convert-krnl-to-llvm",
            passes)) ||
        mlir::failed(passes.run(*module)))
      throw std::runtime_error("could not lower:\n" + text);
  }

  mlir::ModuleOp lowered() { return *module; }

  Executable &executable() {
    if (!compiled)
      compiled = orThrow(Executable::compile(*module));
    return *compiled;
  }

  std::vector<records::Tensor> run(const std::vector<records::Tensor> &inputs) {
    return orThrow(executable().run(inputs));
  }

  /// The message of a run that fails; empty if it does not.
  std::string failure(const std::vector<records::Tensor> &inputs) {
    return llvm::toString(executable().run(inputs).takeError());
  }

  template <typename T>
  static T orThrow(llvm::Expected<T> result) {
    if (!result)
      throw std::runtime_error(llvm::toString(result.takeError()));
    return std::move(*result);
  }

private:
  mlir::MLIRContext context;
  mlir::OwningOpRef<mlir::ModuleOp> module;
  std::unique_ptr<Executable> compiled;
};

} // namespace stairwell
