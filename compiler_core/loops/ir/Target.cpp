#include "compiler_core/loops/ir/Target.h"

#include "compiler_core/loops/ir/KrnlDialect.h"
#include "compiler_core/support/MachineShare.h"
#include "compiler_core/support/System.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/Threading.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/SubtargetFeature.h"
#include "llvm/TargetParser/X86TargetParser.h"

#include <map>
#include <mutex>

using namespace mlir;

namespace stairwell::krnl {
namespace {

constexpr StringLiteral tripleAttrName = "krnl.triple";
constexpr StringLiteral cpuAttrName = "krnl.cpu";
constexpr StringLiteral threadsAttrName = "krnl.threads";
constexpr StringLiteral exactAttrName = "krnl.exact_cpu";
constexpr StringLiteral l1AttrName = "krnl.l1_bytes", l2AttrName = "krnl.l2_bytes";
constexpr int mostThreads = 1024;
constexpr int64_t leastCacheBytes = 1 << 10, mostCacheBytes = 1 << 28;

const llvm::Triple &hostTriple() {
  static const llvm::Triple triple(llvm::sys::getProcessTriple());
  return triple;
}

/// A virtual machine may lack features that its CPU's name implies.
std::string hostFeatures() {
  llvm::SubtargetFeatures features;
  for (const auto &[name, present] : llvm::sys::getHostCPUFeatures())
    features.AddFeature(name, present);
  return features.getString();
}

std::unique_ptr<llvm::MCSubtargetInfo> subtargetOf(const llvm::Triple &triple, StringRef cpu,
                                                   StringRef features) {
  static std::once_flag once;
  std::call_once(once, [] {
    llvm::InitializeAllTargetInfos();
    llvm::InitializeAllTargetMCs();
  });
  std::string error;
  return std::unique_ptr<llvm::MCSubtargetInfo>(llvm::TargetRegistry::lookupTarget(triple, error)
                                                    ->createMCSubtargetInfo(triple, cpu, features));
}

llvm::Expected<Target> describe(StringRef tripleName, StringRef cpu) {
  llvm::Triple triple =
      tripleName.empty() ? hostTriple() : llvm::Triple(llvm::Triple::normalize(tripleName));
  if (triple.getOS() == llvm::Triple::UnknownOS && !tripleName.contains('-'))
    triple = llvm::Triple(triple.getArchName(), "unknown", "linux", "gnu");
  bool x86 = triple.getArch() == llvm::Triple::x86_64;
  if (!triple.isOSLinux() || triple.isX32() || !(x86 || triple.getArch() == llvm::Triple::aarch64))
    return llvm::createStringError("the target '" + tripleName +
                                   "' is not supported; use x86_64-linux-gnu or aarch64-linux-gnu");

  Target target{
      .triple = triple.str(), .cpu = cpu.str(), .l1Bytes = 32 << 10, .l2Bytes = 512 << 10};
  bool hostArchitecture = triple.getArch() == hostTriple().getArch();
  if (hostArchitecture && (cpu.empty() || cpu == "native")) {
    target.cpu = llvm::sys::getHostCPUName();
    target.features = hostFeatures();
    if (int64_t bytes = os::cacheBytes(1))
      target.l1Bytes = bytes;
    if (int64_t bytes = os::cacheBytes(2))
      target.l2Bytes = bytes;
  } else if (cpu.empty() || cpu == "generic") {
    target.cpu = x86 ? "x86-64" : "generic";
  } else if (x86 ? llvm::X86::parseArchX86(cpu, /*Only64Bit=*/true) == llvm::X86::CK_None
                 : !subtargetOf(triple, "generic", "")->isCPUStringValid(cpu)) {
    return llvm::createStringError("'" + cpu + "' is not a known CPU of " + triple.getArchName());
  }

  auto subtarget = subtargetOf(triple, target.cpu, target.features);
  bool avx512 = x86 && subtarget->checkFeatures("+avx512f");
  target.vectorBytes = avx512 ? 64 : x86 && subtarget->checkFeatures("+avx") ? 32 : 16;
  target.vectorRegisters = avx512 || !x86 ? 32 : 16;
  target.hasFma = !x86 || subtarget->checkFeatures("+fma");
  target.convertsHalves = !x86 || subtarget->checkFeatures("+f16c");
  target.hasByteDotProduct = x86 && subtarget->checkFeatures(avx512 ? "+avx512vnni" : "+avxvnni");
  target.hasHalfDotProduct =
      x86 && (target.vectorBytes == 16 || subtarget->checkFeatures(avx512 ? "+avx512bw" : "+avx2"));
  return target;
}

llvm::Expected<Target> read(Operation *module) {
  auto text = [&](StringRef name) {
    auto attr = module->getAttrOfType<StringAttr>(name);
    return attr ? attr.getValue() : "";
  };
  auto threads = module->getAttrOfType<IntegerAttr>(threadsAttrName);
  StringRef cpu = text(cpuAttrName);
  llvm::Triple triple(text(tripleAttrName));
  bool isThisMachine = cpu == llvm::sys::getHostCPUName() && !module->hasAttr(exactAttrName) &&
                       (triple.str().empty() || triple.getArch() == hostTriple().getArch());
  llvm::Expected<Target> target =
      Target::create(triple.str(), isThisMachine ? "" : cpu,
                     threads ? threads.getValue().getLimitedValue(mostThreads + 1) : 0);
  if (!target)
    return target;
  for (auto [name, bytes] :
       {std::pair(l1AttrName, &target->l1Bytes), {l2AttrName, &target->l2Bytes}}) {
    if (auto given = module->getAttrOfType<IntegerAttr>(name))
      *bytes = given.getValue().getLimitedValue(mostCacheBytes + 1);
    if (*bytes < leastCacheBytes || *bytes > mostCacheBytes)
      return llvm::createStringError(name + " must be from 1 KiB to 256 MiB");
  }
  return target;
}

} // namespace

llvm::Expected<Target> Target::create(StringRef triple, StringRef cpu, int threads) {
  if (threads < 0 || threads > mostThreads)
    return llvm::createStringError("the number of threads must be from 1 to %d", mostThreads);
  static const int allCores = std::min(
      mostThreads, usableThreads(llvm::heavyweight_hardware_concurrency().compute_thread_count()));

  // Passes ask for the target often, and describing a CPU parses LLVM's feature tables.
  static std::mutex mutex;
  static std::map<std::pair<std::string, std::string>, Target> known;
  std::lock_guard lock(mutex);
  auto found = known.find({triple.str(), cpu.str()});
  if (found == known.end()) {
    llvm::Expected<Target> described = describe(triple, cpu);
    if (!described)
      return described.takeError();
    found = known.insert({{triple.str(), cpu.str()}, *described}).first;
  }
  Target target = found->second;
  target.threads = threads ? threads : allCores;
  return target;
}

Target Target::of(Operation *op) {
  while (op->getParentOp() && !op->hasAttr(threadsAttrName) && !op->hasAttr(cpuAttrName))
    op = op->getParentOp();
  // A module that was read before this dialect was loaded has not had its attributes verified.
  llvm::Expected<Target> target = read(op);
  if (target)
    return *target;
  op->emitWarning(llvm::toString(target.takeError())) << "; compiling for this machine instead";
  return llvm::cantFail(create());
}

void Target::attachTo(Operation *module) const {
  Builder builder(module->getContext());
  module->setAttr(tripleAttrName, builder.getStringAttr(triple));
  module->setAttr(cpuAttrName, builder.getStringAttr(cpu));
  module->setAttr(threadsAttrName, builder.getI64IntegerAttr(threads));
  module->setAttr(l1AttrName, builder.getI64IntegerAttr(l1Bytes));
  module->setAttr(l2AttrName, builder.getI64IntegerAttr(l2Bytes));
  if (features.empty())
    module->setAttr(exactAttrName, builder.getUnitAttr());
  else
    module->removeAttr(exactAttrName);
}

bool Target::runsHere() const {
  llvm::Triple own(triple);
  if (own.getArch() != hostTriple().getArch())
    return false;
  auto subtarget = subtargetOf(own, cpu, features);
  // Only features that our code can use count: not, say, a vendor's system instructions.
  return llvm::all_of(llvm::sys::getHostCPUFeatures(), [&](const auto &feature) {
    StringRef name = feature.first();
    bool used = llvm::any_of(std::array{"avx", "sse", "fma", "f16c", "bmi", "xop", "sve", "gfni"},
                             [&](StringRef prefix) { return name.starts_with(prefix); });
    return feature.second || !used || !subtarget->checkFeatures(("+" + name).str());
  });
}

std::optional<int64_t> memoryBudgetOf(Operation *op) {
  while (op && !op->hasAttr(memoryBudgetAttrName))
    op = op->getParentOp();
  return op ? std::optional(op->getAttrOfType<IntegerAttr>(memoryBudgetAttrName).getInt())
            : std::nullopt;
}

LogicalResult KrnlDialect::verifyOperationAttribute(Operation *op, NamedAttribute attribute) {
  StringRef name = attribute.getName();
  bool isNumber = name == threadsAttrName || name == l1AttrName || name == l2AttrName;
  if (name == memoryBudgetAttrName || name == bandsAttrName) {
    auto count = dyn_cast<IntegerAttr>(attribute.getValue());
    if (!count || !count.getType().isSignlessInteger(64) || count.getInt() < 0)
      return emitError(op->getLoc()) << name << " must be an i64 that is not negative";
  }
  if (name != tripleAttrName && name != cpuAttrName && !isNumber)
    return success();
  if (isNumber ? !isa<IntegerAttr>(attribute.getValue()) : !isa<StringAttr>(attribute.getValue()))
    return emitError(op->getLoc()) << name << " has a value of the wrong kind";
  if (llvm::Error error = read(op).takeError())
    return emitError(op->getLoc(), llvm::toString(std::move(error)));
  return success();
}

} // namespace stairwell::krnl
