#include "compiler_core/backend/exports/CInterface.h"

#include "compiler_core/backend/llvm/MachineCode.h"
#include "compiler_core/backend/llvm/Teams.h"
#include "compiler_core/backend/runtime/Embedded.h"
#include "compiler_core/backend/signature/EntrySignature.h"
#include "compiler_core/records/TensorValues.h"
#include "compiler_core/support/errors/Utf8.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

#include <algorithm>
#include <map>

using namespace llvm;

namespace stairwell {
namespace {

using Specs = google::protobuf::RepeatedPtrField<records::TensorSpec>;

/// Lets the runtime align the pool inside a workspace that starts anywhere.
constexpr uint64_t workspaceSlack = 64;

constexpr StringLiteral headerOpening = "// A model compiled by Stairwell for ";

struct TypeSpelling {
  StringLiteral inSignature, inC;
};

const std::map<records::ElementType, TypeSpelling> typeSpellings = {
    {records::FLOAT32, {"f32", "float"}},
    {records::FLOAT64, {"f64", "double"}},
    {records::FLOAT16, {"f16", "uint16_t"}},
    {records::BFLOAT16, {"bf16", "uint16_t"}},
    {records::INT8, {"i8", "int8_t"}},
    {records::UINT8, {"ui8", "uint8_t"}},
    {records::INT16, {"i16", "int16_t"}},
    {records::UINT16, {"ui16", "uint16_t"}},
    {records::INT32, {"i32", "int32_t"}},
    {records::UINT32, {"ui32", "uint32_t"}},
    {records::INT64, {"i64", "int64_t"}},
    {records::UINT64, {"ui64", "uint64_t"}},
    {records::INT4, {"i4", "uint8_t"}},
    {records::UINT4, {"ui4", "uint8_t"}},
    {records::FLOAT8_E4M3FN, {"f8E4M3FN", "uint8_t"}},
    {records::FLOAT8_E4M3FNUZ, {"f8E4M3FNUZ", "uint8_t"}},
    {records::FLOAT8_E5M2, {"f8E5M2", "uint8_t"}},
    {records::FLOAT8_E5M2FNUZ, {"f8E5M2FNUZ", "uint8_t"}},
    {records::BOOL, {"i1", "bool"}}};

StringRef contentsOf(const StairwellEmbeddedFile &file) {
  return {reinterpret_cast<const char *>(file.bytes), file.size};
}

std::string signatureJson(const Specs &specs) {
  json::Array all;
  for (const records::TensorSpec &spec : specs)
    all.push_back(json::Object{{"type", typeSpellings.at(spec.type()).inSignature},
                               {"dims", json::Array(spec.shape())},
                               {"name", validUtf8(spec.name())}});
  return formatv("{0}", json::Value(std::move(all)));
}

void define(Module &module, StringRef name, Constant *value) {
  GlobalVariable *global = module.getNamedGlobal(name);
  global->replaceInitializer(value);
  global->setLinkage(GlobalValue::InternalLinkage);
}

Constant *textConstant(Module &module, StringRef text) {
  return IRBuilder<>(module.getContext()).CreateGlobalString(text, "text", 0, &module);
}

std::string featuresOf(const krnl::Target &target) {
  const std::unique_ptr<TargetMachine> machine = createTargetMachine(target);
  std::string features = ",";
  for (const SubtargetFeatureKV &feature :
       machine->getMCSubtargetInfo()->getEnabledProcessorFeatures())
    features += feature.Key + std::string(",");
  return features;
}

std::string asCName(std::string name) {
  std::ranges::replace_if(name, [](char letter) { return !isAlnum(letter); }, '_');
  return name;
}

/// Names from the model are written as JSON strings, which cannot end a comment or continue it.
void listTensors(raw_ostream &stream, StringRef role, const Specs &specs) {
  for (auto [index, spec] : enumerate(specs)) {
    std::string type = formatv("{0}", json::Value(validUtf8(describe(spec))));
    stream << formatv("//   {0}{1} {2} ({3})\n", role, index, json::Value(validUtf8(spec.name())),
                      StringRef(type).drop_front().drop_back());
  }
}

} // namespace

CInterface::CInterface(records::Signature given, StringRef symbolPrefix, StringRef tag)
    : signature(std::move(given)),
      entryName(asCName(symbolPrefix.str() + "run_" + signature.function())), prefix(symbolPrefix),
      tag(tag) {
  for (const Specs *specs : {&signature.inputs(), &signature.outputs()})
    for (const records::TensorSpec &spec : *specs)
      hasPlainEntry &= !is_contained(spec.shape(), -1);
}

std::string CInterface::addVersion(LlvmProgram &program) {
  Module &model = program.module();
  allocates |= any_of(model, [](const Function &function) {
    return function.getName().starts_with("stairwellAllocate");
  });
  if (Function *reserve = model.getFunction("stairwellPool")) {
    auto *call = reserve->hasOneUser() ? dyn_cast<CallInst>(reserve->user_back()) : nullptr;
    auto *bytes = call ? dyn_cast<ConstantInt>(call->getArgOperand(0)) : nullptr;
    poolBytes = std::max(poolBytes, bytes ? bytes->getZExtValue() : 0);
    allocates |= !bytes;
  }
  const bool needsLibrary = needsOpenMp(model);
  usesOpenMp |= needsLibrary;
  for (const TeamFunction &own : teamFunctions())
    if (Function *function = model.getFunction(own.openMpName); function && !needsLibrary) {
      function->setName(own.ownName);
      threads = program.target().threads;
    }
  for (Function &function : model)
    if (function.isDeclaration() && function.getName().starts_with("stairwell"))
      function.setName(internalPrefix() + function.getName().str());
  for (GlobalObject &object : model.global_objects())
    if (!object.isDeclaration() && !object.hasAppendingLinkage())
      object.setLinkage(GlobalValue::InternalLinkage);

  std::string own = formatv("{0}{1}.", internalPrefix(), versions.size());
  versions.push_back({program.target(), own + entryPointName.str(), featuresOf(program.target())});
  return own;
}

/// Of two CPUs, the one with wider vectors, or else with more features, is tried first.
void CInterface::describeVersions(Module &runtime) const {
  std::vector<Version> sorted = versions;
  std::ranges::sort(sorted, std::greater(), [](const Version &version) {
    return std::tuple(version.target.vectorBytes, version.target.hasByteDotProduct,
                      version.target.hasFma, count(version.features, ','), version.entry);
  });
  PointerType *pointer = PointerType::get(runtime.getContext(), 0);
  SmallVector<Constant *> words;
  for (const Version &version : sorted) {
    Type *nothing = Type::getVoidTy(runtime.getContext());
    FunctionCallee entry = runtime.getOrInsertFunction(version.entry, nothing, pointer, pointer);
    append_values(words, cast<Constant>(entry.getCallee()), textConstant(runtime, version.features),
                  textConstant(runtime, version.target.cpu));
  }
  words.append(3, ConstantPointerNull::get(pointer));
  define(runtime, "stairwellVersions", ConstantStruct::getAnon(words));
  define(runtime, "stairwellEntryNames",
         ConstantStruct::getAnon({textConstant(runtime, entryName), words.back()}));
}

/// Defines the constants that runtime/Model.h declares, in the layout of its structs.
void CInterface::describeModel(Module &runtime, uint64_t weightBytes) const {
  SmallVector<uint64_t> sizes, inputs, outputs;
  auto describeAll = [&](const Specs &specs, SmallVector<uint64_t> &words) {
    for (const records::TensorSpec &spec : specs) {
      uint64_t bytes = elementSize(spec.type());
      for (int64_t size : spec.shape())
        bytes *= size;
      words.append({uint64_t(spec.type()), uint64_t(spec.shape_size()), sizes.size(), bytes});
      append_range(sizes, spec.shape());
    }
  };
  describeAll(signature.outputs(), outputs);
  describeAll(signature.inputs(), inputs);
  SmallVector<uint64_t> model{uint64_t(signature.inputs_size()),
                              uint64_t(signature.outputs_size()),
                              sizes.size(),
                              poolBytes,
                              uint64_t(threads),
                              weightBytes};
  model.append(inputs);
  model.append(outputs);

  LLVMContext &context = runtime.getContext();
  define(runtime, "stairwellModel", ConstantDataArray::get(context, model));
  define(runtime, "stairwellSizes", ConstantDataArray::get(context, sizes));
  define(runtime, "stairwellTaggedName",
         ConstantDataArray::getString(context, entryName + "_" + tag));
  define(runtime, "stairwellInputSignature",
         ConstantDataArray::getString(context, signatureJson(signature.inputs())));
  define(runtime, "stairwellOutputSignature",
         ConstantDataArray::getString(context, signatureJson(signature.outputs())));
}

/// C cannot declare a function with a parameter for each of any model's tensors, so it is built
/// here.
void CInterface::addPlainEntry(Module &runtime) const {
  IRBuilder<> builder(runtime.getContext());
  unsigned count = signature.inputs_size() + signature.outputs_size() + 1;
  auto *type =
      FunctionType::get(builder.getInt32Ty(), SmallVector<Type *>(count, builder.getPtrTy()),
                        /*isVarArg=*/false);
  Function *entry =
      Function::Create(type, GlobalValue::ExternalLinkage, entryName + "_into", runtime);
  builder.SetInsertPoint(BasicBlock::Create(runtime.getContext(), "", entry));
  Value *pointers = builder.CreateAlloca(builder.getPtrTy(), builder.getInt32(count));
  for (Argument &argument : entry->args())
    builder.CreateStore(
        &argument, builder.CreateConstGEP1_32(builder.getPtrTy(), pointers, argument.getArgNo()));
  builder.CreateRet(builder.CreateCall(runtime.getFunction("stairwellRunPointers"), pointers));
}

std::unique_ptr<Module> CInterface::buildRuntime(LLVMContext &context, const WeightsFile *mapped,
                                                 StringRef name) const {
  StringRef bitcode =
      contentsOf(Triple(target().triple).isX86() ? stairwellX86Runtime : stairwellAArch64Runtime);
  std::unique_ptr<Module> runtime = cantFail(parseBitcodeFile({bitcode, "runtime"}, context));
  const SmallVector<GlobalObject *> symbols(make_pointer_range(runtime->global_objects()));
  describeModel(*runtime, mapped ? mapped->size() : 0);
  describeVersions(*runtime);
  define(*runtime, "stairwellWeightsName", ConstantDataArray::getString(context, name));
  define(*runtime, "stairwellWeightsHeader",
         ConstantDataArray::getString(context, mapped ? mapped->header() : ""));
  if (hasPlainEntry)
    addPlainEntry(*runtime);

  const StringMap<std::string> onnxMlirNames{
      {"stairwellRunTensors", entryName},
      {"stairwellQueryEntryPoints", prefix + "omQueryEntryPoints"},
      {"stairwellQueryInputs", prefix + "omInputSignature"},
      {"stairwellQueryOutputs", prefix + "omOutputSignature"}};
  const StringMap<StringRef> suffixes{{"stairwellLastError", "_error"},
                                      {"stairwellSetSeed", "_seed"},
                                      {"stairwellSetThreads", "_set_threads"},
                                      {"stairwellChosenCpu", "_cpu"},
                                      {"stairwellLoadWeights", "_load_weights"}};
  SmallVector<std::pair<std::string, GlobalObject *>> tagged;
  for (GlobalObject *object : symbols) {
    const std::string own = object->getName().str();
    if (object->hasLocalLinkage() || object->hasAppendingLinkage())
      continue;
    if (onnxMlirNames.contains(own)) {
      object->setName(onnxMlirNames.at(own));
      tagged.emplace_back(onnxMlirNames.at(own) + "_" + tag, object);
    } else if (suffixes.contains(own)) {
      object->setName(entryName + suffixes.at(own));
    } else if (own.starts_with("omTensor")) {
      object->setLinkage(GlobalValue::WeakAnyLinkage);
    } else {
      if (own.starts_with("stairwell"))
        object->setName(internalPrefix() + own);
      if (!object->isDeclaration())
        object->setVisibility(GlobalValue::HiddenVisibility);
    }
  }
  for (const auto &[second, function] : tagged)
    if (!tag.empty() && !runtime->getNamedValue(second))
      GlobalAlias::create(GlobalValue::ExternalLinkage, second, function);
  return runtime;
}

bool CInterface::isOwnHeader(StringRef path) {
  auto file = MemoryBuffer::getFile(path);
  return file && (*file)->getBuffer().starts_with(headerOpening);
}

void CInterface::writeHeader(raw_ostream &stream, StringRef weightsName) const {
  auto cpus = map_range(versions, [](const Version &version) { return version.target.cpu; });
  stream << headerOpening << formatv("{0}, CPU {1}.\n", target().triple, join(cpus, " or "))
         << "// An object file needs -lm" << (usesOpenMp ? " -l:libomp.so.5" : "")
         << " to link. Any number of threads may call it at once.\n";
  if (!weightsName.empty())
    stream << formatv("// Its weights are in {0}, beside the library or program.\n",
                      json::Value(validUtf8(weightsName)));
  stream << "//\n";
  listTensors(stream, "input", signature.inputs());
  listTensors(stream, "output", signature.outputs());
  stream << "\n#pragma once\n\n";
  for (StringRef line : split(contentsOf(stairwellTensorHeader), '\n'))
    if (!line.contains("NOLINT"))
      stream << line << '\n';

  stream << formatv(R"(#ifdef __cplusplus
extern "C" {{
#endif

// Returns the outputs, for the caller to destroy; or NULL, with errno set.
OMTensorList *{0}(OMTensorList *inputs);

// Why this thread's last run failed; NULL if it did not.
const char *{0}_error(void);

// Random ops with no seed of their own draw anew in each run. This makes the runs that follow, in
// the order in which they draw, the same each time.
void {0}_seed(uint64_t seed);

// Sets how many threads share each run that follows, and returns that number. It is at most {2}; 0
// means one for each core that the process may use, which is the default.
int {0}_set_threads(int count);
// The CPU whose code runs on this machine; NULL if this machine can run none.
const char *{0}_cpu(void);
// Maps a separate file of weights from another place than beside the code. Returns 0 or an errno.
int {0}_load_weights(const char *path);

// The names of the entry points, followed by NULL. `count` may be NULL.
const char *const *{1}omQueryEntryPoints(int64_t *count);
// A JSON list of "name", "type" and "dims", with -1 for a dynamic size; NULL for an unknown name.
const char *{1}omInputSignature(const char *entryPoint);
const char *{1}omOutputSignature(const char *entryPoint);
)",
                    entryName, prefix, threads);
  if (hasPlainEntry) {
    stream
        << formatv("\n#define {0}_WORKSPACE_BYTES {1}\n\n", StringRef(entryName).upper(),
                   poolBytes ? poolBytes + workspaceSlack : 0)
        << "// Returns 0 or an errno. No two of the buffers may overlap, unless both are inputs.\n"
        << (allocates ? "// It allocates those intermediate tensors that have no fixed place in "
                        "the workspace.\n"
                      : "// It allocates nothing, once its threads have started.\n")
        << "int " << entryName << "_into(";
    for (auto [index, spec] : enumerate(signature.inputs()))
      stream << formatv("const {0} *input{1}, ", typeSpellings.at(spec.type()).inC, index);
    for (auto [index, spec] : enumerate(signature.outputs()))
      stream << formatv("{0} *output{1}, ", typeSpellings.at(spec.type()).inC, index);
    stream << "void *workspace);\n";
  }
  stream << "\n#ifdef __cplusplus\n}\n#endif\n";
}

} // namespace stairwell
