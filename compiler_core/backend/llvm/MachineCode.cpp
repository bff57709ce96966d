#include "compiler_core/backend/llvm/MachineCode.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/Threading.h"

#include <future>
#include <mutex>

#include "compiler_core/support/MachineShare.h"

using namespace llvm;

namespace stairwell {
namespace {

// MLIR has tiled, vectorised and unrolled already, so this only folds away descriptors, shares and
// hoists address arithmetic, and puts loops in the form that the code generator expects.
constexpr StringLiteral passPipeline =
    "globaldce,function(sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,reassociate,"
    "loop-mssa(loop-rotate,licm<allowspeculation>),early-cse<memssa>,loop(indvars,loop-deletion),"
    "instcombine<no-verify-fixpoint>,simplifycfg)";

/// A part with fewer instructions than this does not repay its own context and target machine.
constexpr size_t leastInstructionsInPart = 1500;

/// By default LLVM prints an error and ends the process.
struct CodeGenListener : DiagnosticHandler {
  CodeGenListener(std::string &errors, OnRemark onRemark) : errors(errors), onRemark(onRemark) {}

  bool handleDiagnostics(const DiagnosticInfo &diagnostic) override {
    raw_string_ostream stream(errors);
    DiagnosticPrinterRawOStream printer(stream);
    if (diagnostic.getSeverity() == DS_Error)
      diagnostic.print(printer);
    else if (auto *remark = dyn_cast<DiagnosticInfoOptimizationBase>(&diagnostic);
             remark && wants(remark->getPassName()))
      onRemark(*remark);
    return true;
  }

  bool wants(StringRef pass) const {
    return onRemark && (pass == "regalloc" || pass.contains("vectoriz"));
  }
  bool isAnalysisRemarkEnabled(StringRef pass) const override { return wants(pass); }
  bool isMissedOptRemarkEnabled(StringRef pass) const override { return wants(pass); }
  bool isPassedOptRemarkEnabled(StringRef pass) const override { return wants(pass); }
  bool isAnyRemarkEnabled() const override { return bool(onRemark); }

  std::string &errors;
  OnRemark onRemark;
};

/// LLVM's schedulers take time that grows with the square of a block's length.
void cutLongBlocks(Module &module) {
  constexpr size_t longestUncut = 2500, piece = 500;
  SmallVector<Instruction *> cuts;
  for (Function &function : module)
    for (BasicBlock &block : function)
      if (block.size() > longestUncut)
        for (auto [position, instruction] :
             enumerate(make_range(block.getFirstNonPHIOrDbgOrAlloca(), block.end())))
          if (position % piece == piece - 1)
            cuts.push_back(&instruction);
  // A block whose address is taken is not joined to the one before it again.
  for (Instruction *first : reverse(cuts))
    BlockAddress::get(first->getParent()->splitBasicBlock(first));
}

/// The part that each function goes to: the largest first, each to the lightest part so far.
StringMap<unsigned> divide(Module &module, unsigned partCount) {
  SmallVector<std::pair<size_t, StringRef>> functions;
  for (Function &function : module)
    if (!function.isDeclaration())
      functions.emplace_back(function.getInstructionCount(), function.getName());
  llvm::sort(functions, std::greater());
  SmallVector<size_t> loads(partCount);
  StringMap<unsigned> parts;
  for (auto [size, name] : functions) {
    size_t *lightest = min_element(loads);
    *lightest += size;
    parts[name] = lightest - loads.begin();
  }
  return parts;
}

void exposeToOtherParts(Module &module, std::optional<StringRef> prefix) {
  for (GlobalObject &object : module.global_objects()) {
    auto *variable = dyn_cast<GlobalVariable>(&object);
    // Each part keeps its own copy of the small constants that it uses.
    if (!object.hasLocalLinkage() || (variable && variable->isConstant()))
      continue;
    object.setName(prefix.value_or("") + object.getName().str());
    object.setLinkage(GlobalValue::ExternalLinkage);
    object.setDSOLocal(prefix.has_value());
    object.setVisibility(prefix ? GlobalValue::HiddenVisibility : GlobalValue::DefaultVisibility);
  }
}

Expected<std::unique_ptr<MemoryBuffer>> compileWhole(Module &module, const krnl::Target &target) {
  std::unique_ptr<TargetMachine> machine = createTargetMachine(target);
  optimizeModule(module, *machine);
  return emitMachineCode(module, *machine, CodeGenFileType::ObjectFile);
}

Expected<std::unique_ptr<MemoryBuffer>> compilePart(StringRef bitcode,
                                                    const StringMap<unsigned> &parts, unsigned part,
                                                    const krnl::Target &target) {
  LLVMContext context;
  context.setDiscardValueNames(true);
  std::unique_ptr<Module> module = cantFail(getLazyBitcodeModule({bitcode, "model"}, context));
  for (Function &function : *module)
    if (!function.isDeclaration() && parts.lookup(function.getName()) != part)
      function.deleteBody();
  cantFail(module->materializeAll());
  for (GlobalVariable &variable : module->globals()) {
    if (part > 0 && !variable.hasLocalLinkage()) {
      variable.setInitializer(nullptr);
      variable.setLinkage(GlobalValue::ExternalLinkage);
    }
  }
  return compileWhole(*module, target);
}

} // namespace

std::unique_ptr<TargetMachine> createTargetMachine(const krnl::Target &target) {
  static std::once_flag once;
  std::call_once(once, [] {
    LLVMInitializeX86Target();
    LLVMInitializeX86AsmPrinter();
    LLVMInitializeX86AsmParser();
    LLVMInitializeX86Disassembler();
    LLVMInitializeAArch64Target();
    LLVMInitializeAArch64AsmPrinter();
    LLVMInitializeAArch64AsmParser();
    LLVMInitializeAArch64Disassembler();
  });
  Triple triple(target.triple);
  std::string features = target.features;
  // The first two convert to bfloat16 by flushing subnormal numbers to zero. The last gains
  // nothing, and would keep code made on an AMD CPU from running on Intel's.
  if (triple.isX86())
    features += (features.empty() ? "" : ",") + std::string("-avx512bf16,-avxneconvert,-sse4a");
  TargetOptions options;
  options.MCOptions.AsmVerbose = true;
  options.UseInitArray = true;
  std::string error;
  return std::unique_ptr<TargetMachine>(
      TargetRegistry::lookupTarget(triple, error)
          ->createTargetMachine(triple, target.cpu, features, options, Reloc::PIC_,
                                CodeModel::Small, CodeGenOptLevel::Default));
}

void optimizeModule(Module &module, TargetMachine &machine) {
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager callGraphs;
  ModuleAnalysisManager modules;
  PassBuilder builder(&machine);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(callGraphs);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, callGraphs, modules);
  ModulePassManager passes;
  cantFail(builder.parsePassPipeline(passes, passPipeline));
  passes.run(module, modules);
}

Expected<std::unique_ptr<MemoryBuffer>> emitMachineCode(Module &module, TargetMachine &machine,
                                                        CodeGenFileType type, OnRemark onRemark) {
  cutLongBlocks(module);
  std::string errors;
  module.getContext().setDiagnosticHandler(std::make_unique<CodeGenListener>(errors, onRemark));
  SmallVector<char, 0> bytes;
  {
    raw_svector_ostream stream(bytes);
    legacy::PassManager passes;
    passes.add(new TargetLibraryInfoWrapperPass(machine.getTargetTriple()));
    machine.addPassesToEmitFile(passes, stream, nullptr, type);
    passes.run(module);
  }
  module.getContext().setDiagnosticHandler(std::make_unique<DiagnosticHandler>());
  if (!errors.empty())
    return createStringError("LLVM could not generate code: " + errors);
  return std::make_unique<SmallVectorMemoryBuffer>(std::move(bytes),
                                                   /*RequiresNullTerminator=*/false);
}

Expected<ObjectFiles> compileInParts(Module &module, const krnl::Target &target,
                                     std::optional<StringRef> internalPrefix) {
  exposeToOtherParts(module, internalPrefix);
  unsigned partCount =
      std::clamp<size_t>(module.getInstructionCount() / leastInstructionsInPart, 1,
                         usableThreads(hardware_concurrency().compute_thread_count()));
  StringMap<unsigned> parts = divide(module, partCount);
  std::string bitcode;
  std::vector<std::future<Expected<std::unique_ptr<MemoryBuffer>>>> jobs;
  if (partCount == 1) {
    jobs.push_back(std::async(std::launch::deferred, [&] { return compileWhole(module, target); }));
  } else {
    // A context serves one thread, so each part reads its own functions from bitcode.
    raw_string_ostream stream(bitcode);
    WriteBitcodeToFile(module, stream);
    for (unsigned part = 0; part < partCount; ++part)
      jobs.push_back(std::async(std::launch::async,
                                [&, part] { return compilePart(bitcode, parts, part, target); }));
  }

  ObjectFiles objects(jobs.size());
  Error errors = Error::success();
  for (auto [job, object] : zip(jobs, objects))
    errors = joinErrors(std::move(errors), job.get().moveInto(object));
  if (errors)
    return errors;
  return objects;
}

} // namespace stairwell
