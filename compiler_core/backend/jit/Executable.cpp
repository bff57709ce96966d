#include "compiler_core/backend/jit/Executable.h"

#include "compiler_core/backend/llvm/LlvmProgram.h"
#include "compiler_core/backend/llvm/MachineCode.h"
#include "compiler_core/backend/llvm/Teams.h"
#include "compiler_core/backend/llvm/Toolchain.h"
#include "compiler_core/backend/runtime/NarrowFloats.h"
#include "compiler_core/backend/runtime/Run.h"
#include "compiler_core/backend/signature/EntrySignature.h"
#include "compiler_core/records/TensorValues.h"
#include "compiler_core/support/errors/Files.h"

#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/ExecutionUtils.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/SaveAndRestore.h"

#include <dlfcn.h>

using namespace llvm;

namespace stairwell {
namespace {

const Align weightAlignment(64);

template <typename Function>
std::pair<StringRef, void *> binding(StringRef name, Function *function) {
  return {name, reinterpret_cast<void *>(function)};
}

thread_local bool poisonsNewMemory = false;

/// Used memory often holds the very values that are expected, which would hide a missing store.
void *poisoned(void *data, uint64_t bytes) {
  return poisonsNewMemory ? std::memset(data, 0xff, bytes) : data;
}

void *allocateFor(uint64_t bytes, const char *node) {
  return poisoned(stairwellAllocateFor(bytes, node), bytes);
}
void *allocate(uint64_t bytes) { return poisoned(stairwellAllocate(bytes), bytes); }
void *allocateAligned(uint64_t bytes, uint64_t alignment) {
  return poisoned(stairwellAllocateAligned(bytes, alignment), bytes);
}
void *reservePool(uint64_t bytes) { return poisoned(stairwellPool(bytes), bytes); }
void *reserveOutput(int64_t position, uint64_t bytes) {
  return poisoned(stairwellOutput(position, bytes), bytes);
}

/// Stages and pipelines can be compared only if they draw the same random numbers.
uint64_t fixedSeed() { return 0; }

StringMap<void *> runtimeFunctions() {
  return {binding("stairwellRequire", stairwellRequire),
          binding("stairwellAllocate", allocate),
          binding("stairwellAllocateFor", allocateFor),
          binding("stairwellAllocateAligned", allocateAligned),
          binding("stairwellFree", stairwellFree),
          binding("stairwellPool", reservePool),
          binding("stairwellOutput", reserveOutput),
          binding("stairwellSetOutput", stairwellSetOutput),
          binding("stairwellRunSeed", fixedSeed),
          binding("__extendhfsf2", stairwellHalfToFloat),
          binding("__truncsfhf2", stairwellFloatToHalf),
          binding("__truncdfhf2", stairwellDoubleToHalf),
          binding("__truncsfbf2", stairwellFloatToBfloat),
          binding("__truncdfbf2", stairwellDoubleToBfloat)};
}

/// What `mlir-runner`'s programs print, time and copy with.
constexpr StringLiteral runnerLibraries[] = {"libmlir_c_runner_utils", "libmlir_runner_utils"};

bool isOfNoKnownLibrary(const Function &function) {
  StringRef name = function.getName();
  return function.isDeclaration() && !function.isIntrinsic() && !name.starts_with("stairwell") &&
         !name.starts_with("__kmpc_") && !dlsym(RTLD_DEFAULT, name.str().c_str());
}

struct FunctionExtent {
  std::string name;
  uint64_t size = 0;
  uintptr_t start = 0;
};

void listFunctions(const MemoryBuffer &bytes, std::vector<FunctionExtent> &functions) {
  auto file = cantFail(object::ObjectFile::createELFObjectFile(bytes));
  for (object::ELFSymbolRef symbol : cast<object::ELFObjectFileBase>(*file).symbols())
    if (symbol.getELFType() == ELF::STT_FUNC && symbol.getSize() > 0 &&
        symbol.getBinding() != ELF::STB_LOCAL)
      functions.push_back({cantFail(symbol.getName()).str(), symbol.getSize()});
}

} // namespace

struct Executable::State {
  ~State() {
    std::free(pool.data);
    for (StairwellBuffer &output : outputs)
      std::free(output.data);
  }

  Error link(LlvmProgram &program, const StringMap<void *> &extraFunctions, StringRef ready);
  const char *alignedBytes(Weight &weight);
  std::string purposeOf(StairwellRequest request) const;

  records::Signature signature;
  std::vector<std::unique_ptr<ConstantBytes>> weights;
  BumpPtrAllocator realignedWeights;
  std::string linkErrors;
  std::unique_ptr<orc::LLJIT> jit;
  std::vector<FunctionExtent> functions;
  StairwellEntry *entry = nullptr;

  std::vector<StairwellInput> inputs;
  std::vector<StairwellBuffer> outputs;
  std::vector<int64_t> outputSizes;
  StairwellBuffer pool{};
};

const char *Executable::State::alignedBytes(Weight &weight) {
  ArrayRef<char> bytes = weight.bytes->as();
  if (isAddrAligned(weightAlignment, bytes.data())) {
    weights.push_back(std::move(weight.bytes));
    return bytes.data();
  }
  auto *copy = static_cast<char *>(realignedWeights.Allocate(bytes.size(), weightAlignment));
  llvm::copy(bytes, copy);
  weight.bytes.reset();
  return copy;
}

std::string Executable::State::purposeOf(StairwellRequest request) const {
  if (request.buffer == &pool)
    return "the memory pool";
  if (request.buffer)
    return "output '" + signature.outputs(request.buffer - outputs.data()).name() + "'";
  return request.node ? formatv("node '{0}'", request.node).str() : "a buffer outside the pool";
}

Error Executable::State::link(LlvmProgram &program, const StringMap<void *> &extraFunctions,
                              StringRef ready) {
  const bool usesOpenMp = needsOpenMp(program.module());
  bool needsRunner = any_of(program.module(), isOfNoKnownLibrary);
  ObjectFiles objects;
  if (!ready.empty())
    objects.push_back(MemoryBuffer::getMemBufferCopy(ready));
  else if (Error error = compileInParts(program.module(), program.target()).moveInto(objects))
    return error;
  if (Error error =
          orc::LLJITBuilder().setPlatformSetUp(orc::setUpInactivePlatform).create().moveInto(jit))
    return error;
  jit->getExecutionSession().setErrorReporter(
      [this](Error error) { linkErrors += toString(std::move(error)); });
  orc::JITDylib &library = jit->getMainJITDylib();

  orc::SymbolMap addresses;
  auto bind = [&](StringRef name, const void *address) {
    addresses[jit->mangleAndIntern(name)] = {orc::ExecutorAddr::fromPtr(address),
                                             JITSymbolFlags::Exported};
  };
  for (const StringMap<void *> &table : {runtimeFunctions(), extraFunctions})
    for (const auto &[name, address] : table)
      bind(name, address);
  for (const TeamFunction &function : usesOpenMp ? ArrayRef<TeamFunction>() : teamFunctions())
    bind(function.openMpName, function.address);
  for (Weight &weight : program.weights())
    bind(weight.symbol, alignedBytes(weight));
  if (Error error = library.define(orc::absoluteSymbols(std::move(addresses))))
    return error;
  if (usesOpenMp) {
    auto openMp = orc::DynamicLibrarySearchGenerator::Load("libomp.so.5", '\0');
    if (!openMp)
      return withPlace("the input's own omp ops need libomp", openMp.takeError());
    library.addGenerator(std::move(*openMp));
  }

  for (StringRef name : needsRunner ? ArrayRef(runnerLibraries) : ArrayRef<StringLiteral>()) {
    auto runner = orc::DynamicLibrarySearchGenerator::Load(llvmLibraryPath(name).c_str(), '\0');
    if (!runner)
      return withPlace("MLIR's runner library", runner.takeError());
    library.addGenerator(std::move(*runner));
  }

  for (std::unique_ptr<MemoryBuffer> &object : objects) {
    listFunctions(*object, functions);
    if (Error error = jit->addObjectFile(std::move(object)))
      return error;
  }
  for (FunctionExtent &function : functions) {
    Expected<orc::ExecutorAddr> address = jit->lookup(function.name);
    if (!address) {
      std::string consequence = toString(address.takeError());
      return badInput("the model cannot be linked: {0}",
                      linkErrors.empty() ? consequence : linkErrors);
    }
    function.start = address->getValue();
    if (function.name == entryPointName)
      entry = address->toPtr<StairwellEntry>();
  }
  return entry ? Error::success() : badInput("the module's entry point has no body");
}

Executable::Executable() : state(std::make_unique<State>()) {}
Executable::~Executable() = default;

Expected<std::unique_ptr<Executable>>
Executable::compile(mlir::ModuleOp module, const StringMap<void *> &functions, StringRef object) {
  Expected<LlvmProgram> program = LlvmProgram::translate(module);
  if (!program)
    return program.takeError();
  if (Error error = program->checkComplete())
    return error;
  if (const krnl::Target &target = program->target(); !target.runsHere())
    return badInput("this machine cannot run code for the CPU {0} of {1}; it can only be exported",
                    target.cpu, target.triple);

  std::unique_ptr<Executable> executable(new Executable);
  State &state = *executable->state;
  state.signature = *program->signature();
  state.outputs.resize(state.signature.outputs_size());
  for (const records::TensorSpec &output : state.signature.outputs())
    state.outputSizes.resize(state.outputSizes.size() + output.shape_size());
  if (Error error = state.link(*program, functions, object))
    return error;
  return executable;
}

const records::Signature &Executable::signature() const { return state->signature; }

Expected<std::vector<records::Tensor>> Executable::run(ArrayRef<records::Tensor> inputs) {
  state->inputs.clear();
  for (const records::Tensor &input : inputs) {
    if (std::ssize(input.data()) != elementCount(input) * elementSize(input.type()))
      return badInput("input '{0}' has {1} bytes, which is not the size of {2}", input.name(),
                      input.data().size(), describe(input));
    state->inputs.push_back(
        {input.data().data(), input.shape().data(), input.shape_size(), input.type()});
  }
  const SaveAndRestore poisoning(poisonsNewMemory, true);
  if (Error error = runAgain())
    return error;

  std::vector<records::Tensor> outputs;
  const int64_t *sizes = state->outputSizes.data();
  for (auto [spec, buffer] : zip(signature().outputs(), state->outputs)) {
    records::Tensor &output = outputs.emplace_back();
    output.set_name(spec.name());
    output.set_type(spec.type());
    for (int axis = 0; axis < spec.shape_size(); ++axis)
      output.add_shape(*sizes++);
    output.set_data(buffer.data, elementCount(output) * elementSize(spec.type()));
  }
  return outputs;
}

Error Executable::runAgain() {
  if (std::ssize(state->inputs) != signature().inputs_size())
    return badInput("the model takes {0} inputs, but was given {1}", signature().inputs_size(),
                    state->inputs.size());
  const char *failure = stairwellRun(state->entry, state->inputs.data(), state->outputs.data(),
                                     state->outputSizes.data(), &state->pool);
  if (failure == stairwellOutOfMemory)
    return badInput("there is not enough memory for {0}, which needs {1:N} bytes",
                    state->purposeOf(stairwellLastRequest()), stairwellLastRequest().bytes);
  return failure ? createStringError(Twine(failure)) : Error::success();
}

uintptr_t Executable::entryAddress() const { return reinterpret_cast<uintptr_t>(state->entry); }

StringRef Executable::functionAt(uintptr_t address) const {
  for (const FunctionExtent &function : state->functions)
    if (address - function.start < function.size)
      return function.name;
  return "";
}

} // namespace stairwell
