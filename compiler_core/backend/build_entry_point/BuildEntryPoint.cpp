// The entry point's C type, and the runtime functions that it calls, are in
// execution/runtime/Run.h.

#include "compiler_core/backend/build_entry_point/ArgumentLayout.h"
#include "compiler_core/backend/signature/BareBuffers.h"
#include "compiler_core/backend/signature/EntrySignature.h"
#include "compiler_core/loops/ir/KrnlOps.h"
#include "compiler_core/loops/ir/Target.h"
#include "compiler_core/memory/pooling/PoolCheck.h"
#include "compiler_core/records/TensorValues.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Pass/Pass.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace stairwell {

#define GEN_PASS_DECL_BUILDENTRYPOINT
#define GEN_PASS_DEF_BUILDENTRYPOINT
#include "compiler_core/backend/build_entry_point/Pass.h.inc"

namespace {

/// The words of a StairwellInput.
enum InputField { Data, Shape, Rank, ElementType, FieldCount };

MemRefType contiguousType(Type type) {
  if (auto buffer = dyn_cast<MemRefType>(type))
    return MemRefType::get(buffer.getShape(), buffer.getElementType());
  return MemRefType::get({}, type);
}

/// Lets each result that is an allocation of its own be computed in the caller's buffer.
void markOutputs(func::FuncOp function) {
  auto end = dyn_cast<func::ReturnOp>(function.front().getTerminator());
  if (!end || !function.symbolKnownUseEmpty(function->getParentOp()))
    return;
  for (auto [position, result] : llvm::enumerate(end.getOperands())) {
    Operation *source = result.getDefiningOp();
    while (isa_and_present<krnl::ViewOp, memref::CastOp, memref::ExpandShapeOp,
                           memref::CollapseShapeOp>(source))
      source = source->getOperand(0).getDefiningOp();
    if (isa_and_present<memref::AllocOp>(source) && !source->hasAttr(outputAttrName) &&
        llvm::none_of(source->getUsers(), llvm::IsaPred<memref::ExtractAlignedPointerAsIndexOp>) &&
        cast<memref::AllocOp>(source).getAlignment().value_or(0) <= bufferAlignment)
      source->setAttr(outputAttrName, Builder(source).getI64IntegerAttr(position));
  }
}

class EntryBuilder {
public:
  EntryBuilder(func::FuncOp function, const records::Signature &signature)
      : function(function), signature(signature), loc(function.getLoc()),
        builder(OpBuilder::atBlockEnd(function->getBlock())), word(builder.getI64Type()),
        pointer(builder.getType<LLVM::LLVMPointerType>()) {}

  LogicalResult build() {
    int64_t alignment = assumedAlignment(function->getParentOfType<ModuleOp>());
    if (alignment == 1)
      markOutputs(function);
    setOutput = func::FuncOp::create(builder, loc, "stairwellSetOutput",
                                     builder.getFunctionType({word, pointer, word}, {}));
    setOutput.setPrivate();
    entry = func::FuncOp::create(builder, loc, entryPointName,
                                 builder.getFunctionType({pointer, pointer}, {}));
    attachSignature(entry, signature);
    builder.setInsertionPointToEnd(entry.addEntryBlock());

    SmallVector<Value> arguments;
    for (int position = 0; position < signature.inputs_size(); ++position)
      arguments.push_back(readInput(position));
    SmallVector<Value> outputs;
    SmallVector<unsigned> written = writtenArguments(function);
    for (auto [position, argument] : llvm::enumerate(arguments)) {
      bool isWritten = llvm::binary_search(written, position);
      bool isOutput = isWritten && function.getNumResults() == 0;
      auto type = dyn_cast<MemRefType>(function.getArgumentTypes()[position]);
      if (type && type.isStrided() && !type.getMemorySpace() && !isPassedInPlace(type, alignment))
        argument = copyIntoLayout({loc, builder}, argument, type, alignment,
                                  llvm::formatv("input '{0}' does not fit the strides of {1}",
                                                signature.inputs(position).name(), type));
      else if (isWritten)
        argument = copyOf(argument, isOutput ? std::optional(outputs.size()) : std::nullopt,
                          !function.getArgAttr(position, krnl::overwrittenAttrName));
      if (isOutput)
        outputs.push_back(argument);
    }
    for (auto [argument, type] : llvm::zip(arguments, function.getArgumentTypes()))
      if (failed(adapt(argument, type)))
        return failure();
    if (arguments.size() < function.getNumArguments() && failed(appendPool(arguments)))
      return failure();

    llvm::append_range(outputs,
                       func::CallOp::create(builder, loc, function, arguments).getResults());
    for (auto [position, output] : llvm::enumerate(outputs))
      writeOutput(position, output);
    func::ReturnOp::create(builder, loc);
    return success();
  }

private:
  Value constant(int64_t value) { return arith::ConstantIntOp::create(builder, loc, value, 64); }

  Value wordAt(Value base, int32_t position) {
    return LLVM::GEPOp::create(builder, loc, pointer, word, base, ArrayRef<LLVM::GEPArg>{position});
  }

  void require(arith::CmpIPredicate predicate, Value left, Value right, const Twine &message) {
    krnl::RequireOp::create(
        builder, loc, arith::CmpIOp::create(builder, loc, predicate, left, right), message.str());
  }

  Value readInput(int position) {
    const records::TensorSpec &spec = signature.inputs(position);
    auto field = [&](InputField field, Type type) -> Value {
      return LLVM::LoadOp::create(builder, loc, type,
                                  wordAt(entry.getArgument(0), position * FieldCount + field));
    };
    std::string expected = llvm::formatv("input '{0}' must be {1}", spec.name(), describe(spec));
    constexpr auto equal = arith::CmpIPredicate::eq;
    require(equal, field(ElementType, word), constant(spec.type()),
            expected + ", but has another element type");
    require(equal, field(Rank, word), constant(spec.shape_size()),
            expected + ", but has another rank");

    Value shape = field(Shape, pointer);
    SmallVector<Value> dynamicSizes;
    for (int axis = 0; axis < spec.shape_size(); ++axis) {
      Value size = LLVM::LoadOp::create(builder, loc, word, wordAt(shape, axis));
      if (spec.shape(axis) >= 0) {
        require(equal, size, constant(spec.shape(axis)),
                expected + ", but differs in axis " + Twine(axis));
        continue;
      }
      require(arith::CmpIPredicate::sge, size, constant(0), expected + ", but has a negative size");
      if (const std::string &name = spec.size_names(axis); !name.empty())
        requireAgreement(name, size, llvm::formatv("axis {0} of input '{1}'", axis, spec.name()));
      dynamicSizes.push_back(
          arith::IndexCastOp::create(builder, loc, builder.getIndexType(), size));
    }
    return bufferAt(builder, loc, contiguousType(function.getArgumentTypes()[position]),
                    field(Data, pointer), dynamicSizes);
  }

  void requireAgreement(StringRef name, Value size, const std::string &place) {
    auto [first, isNew] = namedSizes.try_emplace(name, size, place);
    if (!isNew)
      require(arith::CmpIPredicate::eq, size, first->second.first,
              "the size '" + name + "' differs between " + first->second.second + " and " + place);
  }

  Value allocate(MemRefType type, ValueRange sizes, std::optional<size_t> output) {
    auto buffer = memref::AllocOp::create(builder, loc, type, sizes);
    if (output)
      buffer->setAttr(outputAttrName, builder.getI64IntegerAttr(*output));
    return buffer;
  }

  Value copyOf(Value buffer, std::optional<size_t> output, bool needsContents = true) {
    Value copy =
        allocate(contiguousType(buffer.getType()), dynamicSizesOf(builder, loc, buffer), output);
    if (needsContents)
      memref::CopyOp::create(builder, loc, buffer, copy);
    return copy;
  }

  LogicalResult adapt(Value &argument, Type type) {
    if (!isa<MemRefType>(type))
      argument = memref::LoadOp::create(builder, loc, argument, ValueRange());
    else if (argument.getType() == type)
      return success();
    else if (memref::CastOp::areCastCompatible(argument.getType(), type))
      argument = builder.createOrFold<memref::CastOp>(loc, type, argument);
    else
      return emitError(loc) << "a contiguous input cannot be passed as " << type;
    return success();
  }

  LogicalResult appendPool(SmallVector<Value> &arguments) {
    auto type = dyn_cast<MemRefType>(function.getArgumentTypes().back());
    if (!type || type.getRank() != 1)
      return emitError(loc, "the memory pool must be a memref of rank 1");
    SmallVector<Value> size;
    if (!type.hasStaticShape()) {
      auto name = function->getAttrOfType<FlatSymbolRefAttr>(krnl::poolSizeAttrName);
      auto sizer =
          name ? SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(function, name) : nullptr;
      if (!sizer || sizer.getNumResults() != 1)
        return emitError(loc) << "a pool of dynamic size needs a function in "
                              << krnl::poolSizeAttrName;
      // Inputs that break a requirement can give a negative size, and the model will name the node.
      size.push_back(arith::MaxSIOp::create(
          builder, loc, func::CallOp::create(builder, loc, sizer, arguments).getResult(0),
          arith::ConstantIndexOp::create(builder, loc, 0)));
    }
    if (const std::optional<int64_t> budget = krnl::memoryBudgetOf(function);
        budget && !size.empty())
      require(
          arith::CmpIPredicate::sle, size.front(),
          arith::ConstantIndexOp::create(builder, loc, *budget),
          llvm::formatv("inputs of these sizes need a pool over the memory budget of {0:N} bytes",
                        *budget));
    arguments.push_back(allocate(type, size, std::nullopt));
    arguments.back().getDefiningOp()->setAttr(krnl::poolAttrName, builder.getUnitAttr());
    return success();
  }

  void writeOutput(size_t position, Value output) {
    MemRefType type = contiguousType(output.getType());
    if (!isa<MemRefType>(output.getType())) {
      Value scalar = std::exchange(output, allocate(type, {}, position));
      memref::StoreOp::create(builder, loc, scalar, output, ValueRange());
    } else if (output.getType() != type) {
      output = copyOf(output, std::nullopt);
    }
    for (int64_t axis = 0; axis < type.getRank(); ++axis) {
      Value size = builder.createOrFold<arith::IndexCastOp>(
          loc, word, builder.createOrFold<memref::DimOp>(loc, output, axis));
      LLVM::StoreOp::create(builder, loc, size, wordAt(entry.getArgument(1), sizesWritten++));
    }
    func::CallOp::create(
        builder, loc, setOutput,
        ValueRange{constant(position), addressOf(builder, loc, output),
                   bytesOf(builder, loc, type, dynamicSizesOf(builder, loc, output))});
  }

  func::FuncOp function, entry, setOutput;
  const records::Signature &signature;
  Location loc;
  OpBuilder builder;
  Type word, pointer;
  llvm::StringMap<std::pair<Value, std::string>> namedSizes;
  int32_t sizesWritten = 0;
};

func::FuncOp chooseFunction(ModuleOp module) {
  func::FuncOp firstPrivate;
  for (auto function : module.getOps<func::FuncOp>()) {
    if (function.isExternal() || function->hasAttr(krnl::sizesPoolAttrName))
      continue;
    if (function.isPublic())
      return function;
    if (!firstPrivate && module.getOps<LLVM::LLVMFuncOp>().empty())
      firstPrivate = function;
  }
  return firstPrivate;
}

/// The pool was planned for one order of accesses, which any later pass or edit may have changed.
LogicalResult checkOrderOfAccesses(ModuleOp module) {
  constexpr StringLiteral remedy = "passes that move accesses between loop nests must run before "
                                   "the pool passes, since buffers in the pool share bytes";
  if (auto pass = module->getAttrOfType<StringAttr>(pooling::reorderedAttribute))
    return emitError(module.getLoc())
           << pass.getValue() << " changed loops that compute results in place; " << remedy;
  if (failed(pooling::checkPools(module, /*alignment=*/1)))
    return emitError(module.getLoc()) << "the memory pool does not suit this program; " << remedy;
  return success();
}

class BuildEntryPoint : public impl::BuildEntryPointBase<BuildEntryPoint> {
  void runOnOperation() override {
    func::FuncOp function = chooseFunction(getOperation());
    if (!function || getOperation().lookupSymbol(entryPointName))
      return;
    FunctionType type = function.getFunctionType();
    if (llvm::any_of(llvm::concat<const Type>(type.getInputs(), type.getResults()),
                     llvm::IsaPred<TensorType>)) {
      emitError(function.getLoc())
          << "@" << function.getName() << " still takes or returns tensors; lower them to memrefs "
          << "first, with convert-onnx-to-krnl or "
             "one-shot-bufferize{bufferize-function-boundaries}";
      return signalPassFailure();
    }
    if (failed(checkOrderOfAccesses(getOperation())))
      return signalPassFailure();
    llvm::Expected<records::Signature> signature = entrySignatureOf(function);
    if (!signature) {
      emitError(function.getLoc(), llvm::toString(signature.takeError()));
      return signalPassFailure();
    }
    if (failed(EntryBuilder(function, *signature).build()))
      signalPassFailure();
  }
};

} // namespace
} // namespace stairwell
