#include "compiler_core/backend/llvm/LlvmProgram.h"

#include "compiler_core/backend/llvm/MachineCode.h"
#include "compiler_core/backend/signature/BareBuffers.h"
#include "compiler_core/backend/signature/EntrySignature.h"
#include "compiler_core/support/errors/Files.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/LLVMIR/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/OpenMP/OpenMPToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace mlir;

namespace stairwell {
namespace {

/// A function of this many calls is a model's list of kernels. Optimising it gains next to nothing,
/// and takes time that grows faster than the list. Between branches it has sizes to compute too.
constexpr int64_t mostOptimizedCallsInBlock = 100, mostOptimizedCalls = 500;

Operation *firstUntranslatable(ModuleOp module) {
  Operation *found = nullptr;
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    StringRef dialect = op->getName().getDialectNamespace();
    if (op == module || dialect == "llvm" || dialect == "omp")
      return WalkResult::advance();
    found = op;
    return WalkResult::interrupt();
  });
  return found;
}

/// Makes each op's pre-order position its debug line, which LLVM carries down to the assembly.
LogicalResult numberLines(ModuleOp module) {
  auto file = StringAttr::get(module.getContext(), "ops");
  unsigned position = 0;
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    op->setLoc(FileLineColLoc::get(file, position++, 0));
    for (Region &region : op->getRegions())
      for (Block &block : region)
        for (BlockArgument argument : block.getArguments())
          argument.setLoc(op->getLoc());
  });
  PassManager passes(module.getContext());
  passes.enableVerifier(false);
  passes.addPass(LLVM::createDIScopeForLLVMFuncOpPass({LLVM::DIEmissionKind::DebugDirectivesOnly}));
  return passes.run(module);
}

/// Takes the values out of the constant arrays, so that MLIR does not translate them one by one.
SmallVector<std::pair<StringRef, ElementsAttr>> detachConstants(ModuleOp module) {
  SmallVector<std::pair<StringRef, ElementsAttr>> constants;
  for (auto global : module.getOps<LLVM::GlobalOp>()) {
    Attribute value = global.getValueOrNull();
    Type element = global.getType();
    while (auto array = dyn_cast<LLVM::LLVMArrayType>(element))
      element = array.getElementType();
    if (global.getAlignment().value_or(0) > bufferAlignment)
      continue;
    if (!global.getConstant() || !element.isIntOrFloat() || element.getIntOrFloatBitWidth() > 64 ||
        !isa_and_present<DenseIntOrFPElementsAttr, DenseResourceElementsAttr>(value))
      continue;
    constants.emplace_back(global.getSymName(), cast<ElementsAttr>(value));
    global.removeValueAttr();
    global.setLinkage(LLVM::Linkage::External);
  }
  return constants;
}

void giveValue(llvm::GlobalVariable &global, ArrayRef<char> bytes) {
  llvm::Type *element = global.getValueType();
  while (element->isArrayTy())
    element = element->getArrayElementType();
  if (!llvm::ConstantDataSequential::isElementTypeCompatible(element))
    element = llvm::Type::getInt8Ty(global.getContext());
  global.replaceInitializer(llvm::ConstantDataArray::getRaw(
      {bytes.data(), bytes.size()}, bytes.size() * 8 / element->getScalarSizeInBits(), element));
  global.setLinkage(llvm::GlobalValue::InternalLinkage);
}

void describeMachine(llvm::Function &function, const llvm::TargetMachine &machine) {
  function.setDoesNotThrow();
  function.setUWTableKind(llvm::UWTableKind::Default);
  function.addFnAttr("target-cpu", machine.getTargetCPU());
  if (!machine.getTargetFeatureString().empty())
    function.addFnAttr("target-features", machine.getTargetFeatureString());
  // Intel's tunings would otherwise split 512-bit operations in two.
  if (machine.getTargetTriple().isX86())
    function.addFnAttr("prefer-vector-width", "512");
  int64_t calls = llvm::count_if(llvm::instructions(function), [](llvm::Instruction &instruction) {
    return isa<llvm::CallInst>(instruction) && instruction.getType()->isVoidTy() &&
           !isa<llvm::IntrinsicInst>(instruction);
  });
  if (calls > (function.size() == 1 ? mostOptimizedCallsInBlock : mostOptimizedCalls)) {
    function.addFnAttr(llvm::Attribute::NoInline);
    function.addFnAttr(llvm::Attribute::OptimizeNone);
  }
}

} // namespace

LlvmProgram::LlvmProgram() : context(std::make_unique<llvm::LLVMContext>()) {}
LlvmProgram::LlvmProgram(LlvmProgram &&) noexcept = default;
LlvmProgram::~LlvmProgram() = default;

bool LlvmProgram::accepts(ModuleOp module) { return !firstUntranslatable(module); }

llvm::Expected<LlvmProgram> LlvmProgram::translate(ModuleOp module, Origins origins) {
  if (Operation *op = firstUntranslatable(module))
    return badInput("'{0}' is not in the LLVM dialect; run convert-krnl-to-llvm first",
                    op->getName().getStringRef());
  MLIRContext &mlirContext = *module.getContext();
  registerBuiltinDialectTranslation(mlirContext);
  registerLLVMDialectTranslation(mlirContext);
  registerOpenMPDialectTranslation(mlirContext);
  std::string problems;
  ScopedDiagnosticHandler handler(&mlirContext, [&](Diagnostic &diagnostic) {
    problems += (problems.empty() ? "" : "; ") + diagnostic.str();
  });

  LlvmProgram program;
  program.machine = krnl::Target::of(module);
  program.entrySignature = attachedSignature(module);
  std::unique_ptr<llvm::TargetMachine> machine = createTargetMachine(program.machine);
  OwningOpRef<ModuleOp> copy = module.clone();
  Builder builder(&mlirContext);
  (*copy)->setAttr(LLVM::LLVMDialect::getTargetTripleAttrName(),
                   builder.getStringAttr(program.machine.triple));
  (*copy)->setAttr(LLVM::LLVMDialect::getDataLayoutAttrName(),
                   builder.getStringAttr(machine->createDataLayout().getStringRepresentation()));
  auto constants = detachConstants(*copy);
  if (origins == Origins::Dropped || succeeded(numberLines(*copy)))
    program.llvmModule = translateModuleToLLVMIR(*copy, *program.context, "model");
  if (!program.llvmModule)
    return badInput("the module cannot be translated to LLVM IR: {0}", problems);

  for (auto [symbol, value] : constants) {
    auto bytes = std::make_unique<ConstantBytes>(value);
    if (*bytes && std::ssize(bytes->as()) <= largestInlineConstantBytes)
      giveValue(*program.llvmModule->getNamedGlobal(symbol), bytes->as());
    else
      program.allWeights.push_back({symbol.str(), std::move(bytes)});
  }
  for (llvm::Function &function : *program.llvmModule)
    if (!function.isDeclaration())
      describeMachine(function, *machine);
  return program;
}

void LlvmProgram::optimize() { optimizeModule(*llvmModule, *createTargetMachine(machine)); }

llvm::Error LlvmProgram::checkComplete() const {
  if (!entrySignature)
    return badInput("the module has no entry point; build-entry-point must run before "
                    "convert-krnl-to-llvm");
  for (const Weight &weight : allWeights)
    if (!*weight.bytes)
      return badInput("the values of the constant '{0}' were elided from this IR, so it cannot run",
                      weight.symbol);
  return llvm::Error::success();
}

} // namespace stairwell
