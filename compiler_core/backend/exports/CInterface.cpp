#include "compiler_core/backend/exports/CInterface.h"

#include "compiler_core/backend/runtime/Embedded.h"
#include "compiler_core/backend/signature/EntrySignature.h"
#include "compiler_core/records/TensorValues.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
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

std::string validUtf8(StringRef text) {
  return json::isUTF8(text) ? text.str() : json::fixUTF8(text);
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

/// Names from the model are written as JSON strings, which cannot end a comment or continue it.
void listTensors(raw_ostream &stream, StringRef role, const Specs &specs) {
  for (auto [index, spec] : enumerate(specs)) {
    std::string type = formatv("{0}", json::Value(validUtf8(describe(spec))));
    stream << formatv("//   {0}{1} {2} ({3})\n", role, index, json::Value(validUtf8(spec.name())),
                      StringRef(type).drop_front().drop_back());
  }
}

} // namespace

CInterface::CInterface(LlvmProgram &program, StringRef symbolPrefix)
    : program(program), signature(*program.signature()), prefix(symbolPrefix),
      entryName(prefix + "run_" + signature.function()), usesThreads(program.usesThreads()) {
  std::ranges::replace_if(entryName, [](char letter) { return !isAlnum(letter); }, '_');
  for (const Specs *specs : {&signature.inputs(), &signature.outputs()})
    for (const records::TensorSpec &spec : *specs)
      hasPlainEntry &= !is_contained(spec.shape(), -1);

  allocates = any_of(program.module(), [](const Function &function) {
    return function.getName().starts_with("stairwellAllocate");
  });
  if (Function *reserve = program.module().getFunction("stairwellPool")) {
    auto *call = reserve->hasOneUser() ? dyn_cast<CallInst>(reserve->user_back()) : nullptr;
    auto *bytes = call ? dyn_cast<ConstantInt>(call->getArgOperand(0)) : nullptr;
    poolBytes = bytes ? bytes->getZExtValue() : 0;
    allocates |= !bytes;
  }
}

/// Defines the constants that runtime/Model.c declares, in the layout of its structs.
void CInterface::describeModel(Module &runtime) const {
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
  SmallVector<uint64_t> model{uint64_t(signature.inputs_size()), uint64_t(signature.outputs_size()),
                              sizes.size(), poolBytes};
  model.append(inputs);
  model.append(outputs);

  LLVMContext &context = runtime.getContext();
  define(runtime, "stairwellModel", ConstantDataArray::get(context, model));
  define(runtime, "stairwellSizes", ConstantDataArray::get(context, sizes));
  define(runtime, "stairwellEntryName", ConstantDataArray::getString(context, entryName));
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

std::unique_ptr<Module> CInterface::attachRuntime() {
  Module &model = program.module();
  StringRef bitcode =
      contentsOf(model.getTargetTriple().isX86() ? stairwellX86Runtime : stairwellAArch64Runtime);
  std::unique_ptr<Module> runtime =
      cantFail(parseBitcodeFile({bitcode, "runtime"}, model.getContext()));
  describeModel(*runtime);
  const StringMap<std::string> publicNames{
      {"stairwellRunTensors", entryName},
      {"stairwellLastError", entryName + "_error"},
      {"stairwellSetSeed", entryName + "_seed"},
      {"stairwellQueryEntryPoints", prefix + "omQueryEntryPoints"},
      {"stairwellQueryInputs", prefix + "omInputSignature"},
      {"stairwellQueryOutputs", prefix + "omOutputSignature"}};

  for (GlobalObject &object : model.global_objects())
    if (!object.isDeclaration() && !object.hasAppendingLinkage())
      object.setLinkage(GlobalValue::InternalLinkage);
  runtime->getFunction("stairwellEntry")->setName(entryPointName);
  SmallVector<GlobalObject *> runtimeSymbols(make_pointer_range(runtime->global_objects()));
  if (hasPlainEntry)
    addPlainEntry(*runtime);
  for (GlobalObject *object : runtimeSymbols) {
    std::string name = object->getName().str();
    if (object->hasLocalLinkage())
      continue;
    if (publicNames.contains(name)) {
      object->setName(publicNames.at(name));
    } else if (name.starts_with("omTensor")) {
      object->setLinkage(GlobalValue::WeakAnyLinkage);
    } else if (name.starts_with("stairwell")) {
      object->setName(internalPrefix() + name);
      object->setVisibility(GlobalValue::HiddenVisibility);
      // The entry point gets its prefix when the model is compiled.
      if (GlobalValue *used = model.getNamedValue(name); used && used->isDeclaration())
        used->setName(object->getName());
    } else if (!object->isDeclaration()) {
      object->setVisibility(GlobalValue::HiddenVisibility);
    }
  }
  return runtime;
}

bool CInterface::isOwnHeader(StringRef path) {
  auto file = MemoryBuffer::getFile(path);
  return file && (*file)->getBuffer().starts_with(headerOpening);
}

void CInterface::writeHeader(raw_ostream &stream) const {
  const krnl::Target &target = program.target();
  stream << headerOpening << formatv("{0}, CPU {1}.\n", target.triple, target.cpu)
         << "// An object file needs -lm" << (usesThreads ? " -l:libomp.so.5" : "")
         << " to link. Any number of threads may call it at once.\n//\n";
  listTensors(stream, "input", signature.inputs());
  listTensors(stream, "output", signature.outputs());
  stream << "\n#pragma once\n\n#include <stdbool.h>\n\n";
  for (StringRef line : split(contentsOf(stairwellTensorHeader), '\n'))
    if (!line.contains("NOLINT"))
      stream << line << '\n';

  stream << formatv(R"(#ifdef __cplusplus
extern "C" {{
#endif

// Returns the outputs, for the caller to destroy; or NULL, with errno EINVAL or ENOMEM.
OMTensorList *{0}(OMTensorList *inputs);

// Why this thread's last run failed; NULL if it did not.
const char *{0}_error(void);

// Random ops with no seed of their own draw anew in each run. This makes the runs that follow, in
// the order in which they draw, the same each time.
void {0}_seed(uint64_t seed);

// The names of the entry points, followed by NULL. `count` may be NULL.
const char *const *{1}omQueryEntryPoints(int64_t *count);
// A JSON list of "name", "type" and "dims", with -1 for a dynamic size; NULL for an unknown name.
const char *{1}omInputSignature(const char *entryPoint);
const char *{1}omOutputSignature(const char *entryPoint);
)",
                    entryName, prefix);
  if (hasPlainEntry) {
    stream
        << formatv("\n#define {0}_WORKSPACE_BYTES {1}\n\n", StringRef(entryName).upper(),
                   poolBytes ? poolBytes + workspaceSlack : 0)
        << "// Returns 0 or an errno. No two of the buffers may overlap, unless both are inputs.\n"
        << (allocates ? "// It allocates those intermediate tensors that have no fixed place in "
                        "the workspace.\n"
                      : "// It allocates nothing.\n")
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
