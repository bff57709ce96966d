#include "compiler_core/loops/ir/KrnlOps.h"
#include "compiler_core/backend/convert_krnl_to_llvm/Steps.h"
#include "compiler_core/backend/signature/BareBuffers.h"
#include "compiler_core/backend/signature/EntrySignature.h"
#include "compiler_core/support/ir/ElementTypes.h"
#include "compiler_core/support/ir/NodeNames.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace stairwell {
namespace {

class KrnlLowering {
public:
  KrnlLowering(ModuleOp module, ModuleSymbols &symbols)
      : symbols(symbols), rewriter(module.getContext()),
        pointer(rewriter.getType<LLVM::LLVMPointerType>()),
        hasRuntime(symbols.table.lookup(entryPointName)) {}

  void visit(Operation *op) {
    rewriter.setInsertionPoint(op);
    TypeSwitch<Operation *>(op)
        .Case<krnl::GetRefOp, krnl::ViewOp, krnl::GlobalOp, krnl::MemcpyOp, memref::AllocOp,
              memref::DeallocOp>([&](auto typed) { lower(typed); })
        .Case([&](krnl::RequireOp check) { lowerCheck(op, check.getMessage()); })
        .Case([&](cf::AssertOp check) { lowerCheck(op, check.getMsg()); });
  }

private:
  void replaceWithBuffer(Operation *op, Value address, ValueRange dynamicSizes) {
    auto type = cast<MemRefType>(op->getResult(0).getType());
    rewriter.replaceOp(op, bufferAt(rewriter, op->getLoc(), type, address, dynamicSizes));
  }

  /// The address of a constant. Equal ones share a global.
  Value addressOfConstant(Location loc, const Twine &name, Type type, Attribute value,
                          uint64_t alignment) {
    LLVM::GlobalOp &global = globals[value];
    if (!global) {
      OpBuilder detached(rewriter.getContext());
      global =
          LLVM::GlobalOp::create(detached, loc, type, /*isConstant=*/true, LLVM::Linkage::Internal,
                                 symbols.freshName(name), value, alignment);
      symbols.add(global, lastGlobal ? lastGlobal->getNextNode() : nullptr);
      lastGlobal = global;
    }
    return LLVM::AddressOfOp::create(rewriter, loc, global);
  }

  Value addressOfText(Location loc, StringRef text) {
    StringAttr bytes = rewriter.getStringAttr(text.str() + '\0');
    return addressOfConstant(loc, "stairwell.message",
                             LLVM::LLVMArrayType::get(rewriter.getI8Type(), bytes.size()), bytes,
                             0);
  }

  void lower(krnl::GetRefOp op) {
    Value pool = addressOf(rewriter, op.getLoc(), op.getPool());
    replaceWithBuffer(op,
                      LLVM::GEPOp::create(rewriter, op.getLoc(), pointer, rewriter.getI8Type(),
                                          pool, ValueRange{op.getOffset()}),
                      op.getDynamicSizes());
  }

  void lower(krnl::ViewOp op) {
    replaceWithBuffer(op, addressOf(rewriter, op.getLoc(), op.getSource()), op.getDynamicSizes());
  }

  void lower(krnl::GlobalOp op) {
    ShapedType value = op.getValue().getShapedType();
    Type type = storageType(value.getElementType());
    if (type.isIntOrIndex())
      type = rewriter.getIntegerType(type.isIndex() ? 64 : type.getIntOrFloatBitWidth());
    for (int64_t size : llvm::reverse(value.getShape()))
      type = LLVM::LLVMArrayType::get(type, size);
    // The prefix keeps a tensor's name from being taken for a C function's.
    replaceWithBuffer(op,
                      addressOfConstant(op.getLoc(), "global." + op.getName(), type, op.getValue(),
                                        bufferAlignment),
                      {});
  }

  void lower(krnl::MemcpyOp op) {
    Value destination = addressOf(rewriter, op.getLoc(), op.getDestination());
    Value source = addressOf(rewriter, op.getLoc(), op.getSource());
    rewriter.replaceOpWithNewOp<LLVM::MemcpyOp>(op, destination, source, op.getBytes(),
                                                /*isVolatile=*/false);
  }

  /// A call and not a branch, so that a function of thousands of checks stays one block.
  void lowerCheck(Operation *op, StringRef message) {
    Location loc = op->getLoc();
    Value holds = LLVM::ZExtOp::create(rewriter, loc, rewriter.getI32Type(), op->getOperand(0));
    symbols.call(rewriter, loc, "stairwellRequire", Type(), {holds, addressOfText(loc, message)});
    rewriter.eraseOp(op);
  }

  void lower(memref::AllocOp op) {
    if (!hasRuntime || !canBeBare(op.getType()))
      return;
    Location loc = op.getLoc();
    SmallVector<Value> arguments{bytesOf(rewriter, loc, op.getType(), op.getDynamicSizes())};
    StringRef function = "stairwellAllocate";
    if (auto output = op->getAttrOfType<IntegerAttr>(outputAttrName)) {
      function = "stairwellOutput";
      arguments.insert(arguments.begin(), LLVM::ConstantOp::create(rewriter, loc, output));
    } else if (op.getAlignment().value_or(0) > bufferAlignment) {
      function = "stairwellAllocateAligned";
      arguments.push_back(LLVM::ConstantOp::create(rewriter, loc, op.getAlignmentAttr()));
    } else if (op->hasAttr(krnl::poolAttrName)) {
      function = "stairwellPool";
    } else if (SmallVector<StringRef> nodes = nodeNames(loc); !nodes.empty()) {
      function = "stairwellAllocateFor";
      arguments.push_back(addressOfText(loc, nodes.back()));
    }
    Value address =
        symbols.call(rewriter, loc, function, pointer, arguments, [&](LLVM::LLVMFuncOp declared) {
          if (function.starts_with("stairwellAllocate"))
            declared.setResultAttr(0, LLVM::LLVMDialect::getNoAliasAttrName(),
                                   rewriter.getUnitAttr());
        });
    replaceWithBuffer(op, address, op.getDynamicSizes());
  }

  void lower(memref::DeallocOp op) {
    auto type = dyn_cast<MemRefType>(op.getMemref().getType());
    // What the runtime did not allocate goes to libc's free.
    if (!hasRuntime || (type && !canBeBare(MemRefType(MemRefType::Builder(type).setLayout({})))))
      return;
    // A buffer of unknown rank is freed with whatever else is left when the run ends.
    if (type)
      symbols.call(rewriter, op.getLoc(), "stairwellFree", Type(),
                   addressOf(rewriter, op.getLoc(), op.getMemref()));
    rewriter.eraseOp(op);
  }

  ModuleSymbols &symbols;
  IRRewriter rewriter;
  Type pointer;
  bool hasRuntime;
  DenseMap<Attribute, LLVM::GlobalOp> globals;
  Operation *lastGlobal = nullptr;
};

} // namespace

void lowerKrnlOps(ModuleOp module, ModuleSymbols &symbols) {
  KrnlLowering lowering(module, symbols);
  module.walk([&](Operation *op) { lowering.visit(op); });
}

} // namespace stairwell
