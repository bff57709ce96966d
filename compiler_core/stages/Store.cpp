#include "compiler_core/stages/Store.h"

#include "compiler_core/records/RewriteStages.h"
#include "compiler_core/support/System.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/ir/Blobs.h"
#include "compiler_core/support/ir/Diagnostics.h"
#include "compiler_core/support/ir/WeightPages.h"

#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/xxhash.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/util/delimited_message_util.h>

#include <sstream>

using namespace mlir;

namespace stairwell {
namespace {

constexpr size_t weightAlignment = 64;

} // namespace

std::string Store::keyOf(StringRef previous, const google::protobuf::Message &cause) {
  std::string bytes = previous.str();
  {
    google::protobuf::io::StringOutputStream sink(&bytes);
    google::protobuf::io::CodedOutputStream stream(&sink);
    stream.SetSerializationDeterministic(true);
    std::ignore = cause.SerializeToCodedStream(&stream);
  }
  return llvm::utohexstr(llvm::xxh3_64bits(bytes), /*LowerCase=*/true, /*Width=*/16);
}

std::string Store::pathOf(StringRef key, StringRef extension) const {
  return (folder + "/" + key + "." + extension).str();
}

bool Store::read(StringRef key, google::protobuf::Message &record) const {
  auto file = llvm::MemoryBuffer::getFile(pathOf(key, record.GetDescriptor()->name()));
  return file && record.ParseFromArray((*file)->getBufferStart(), (*file)->getBufferSize());
}

llvm::Error Store::write(StringRef key, const google::protobuf::Message &record) const {
  return writeFile(pathOf(key, record.GetDescriptor()->name()),
                   [&](raw_ostream &stream) { stream << record.SerializeAsString(); });
}

llvm::Error Store::writeText(StringRef key, StringRef text) const {
  return writeFile(pathOf(key, "text"), [&](raw_ostream &stream) { stream << text; });
}

llvm::Expected<std::string> Store::readText(StringRef key) const {
  auto file = readFile(pathOf(key, "text"));
  if (!file)
    return file.takeError();
  return (*file)->getBuffer().str();
}

const records::StoredStage *Store::find(StringRef key) {
  if (auto known = stages.find(key); known != stages.end())
    return &known->second;
  records::StoredStage stage;
  if (read(key, stage))
    return &(stages[key] = std::move(stage));
  if (auto series = llvm::MemoryBuffer::getFile(pathOf(key.rsplit('-').first, "series"))) {
    google::protobuf::io::ArrayInputStream bytes((*series)->getBufferStart(),
                                                 (*series)->getBufferSize());
    for (; google::protobuf::util::ParseDelimitedFromZeroCopyStream(&stage, &bytes, nullptr);
         stage.Clear())
      stages.try_emplace(stage.stage().key(), stage);
  }
  auto found = stages.find(key);
  return found == stages.end() ? nullptr : &found->second;
}

llvm::Error Store::addSeries(StringRef prefix, ArrayRef<records::StoredStage> series) {
  std::ostringstream bytes;
  for (const records::StoredStage &stage : series) {
    stages[stage.stage().key()] = stage;
    std::ignore = google::protobuf::util::SerializeDelimitedToOstream(stage, &bytes);
  }
  return writeFile(pathOf(prefix, "series"), [&](raw_ostream &stream) { stream << bytes.str(); });
}

llvm::Expected<const records::StoredStage &> Store::get(StringRef key) {
  if (addRewriteStage && key.contains(rewriteSeparator) && !find(key))
    if (llvm::Error error = addRewriteStage(key))
      return error;
  if (const records::StoredStage *stage = find(key))
    return *stage;
  return badInput("there is no stage with the key '{0}'", key);
}

llvm::Error Store::add(const records::StoredStage &stage) {
  stages[stage.stage().key()] = stage;
  return write(stage.stage().key(), stage);
}

llvm::Expected<std::vector<const records::StoredStage *>> Store::chainTo(StringRef key) {
  std::vector<const records::StoredStage *> chain;
  do {
    auto stage = get(key);
    if (!stage)
      return stage.takeError();
    chain.push_back(&*stage);
    key = stage->stage().previous();
  } while (!key.empty());
  std::ranges::reverse(chain);
  return chain;
}

const records::Recipe &Store::recipeOf(const records::StoredStage &stage) {
  const records::StoredStage *first = &stage;
  while (const records::StoredStage *before = find(first->stage().previous()))
    first = before;
  return first->recipe();
}

llvm::Expected<AsmResourceBlob> Store::map(const records::StoredWeight &weight) {
  // Stages hold weights that were made from the old values, which must not meet the new ones.
  if (weight.has_modified() && weight.modified() != modificationTimeOf(weight.file()))
    return badInput("{0} has changed since the model was read; load the model again",
                    weight.file());
  std::shared_ptr<llvm::MemoryBuffer> file = mappings[weight.file()].lock();
  if (!file) {
    auto opened = llvm::MemoryBuffer::getFile(weight.file(), /*IsText=*/false,
                                              /*RequiresNullTerminator=*/false,
                                              /*IsVolatile=*/false, llvm::Align(weightAlignment));
    if (!opened)
      return llvm::createFileError(weight.file(), opened.getError());
    mappings[weight.file()] = file = std::move(*opened);
    pageOutWhileDeriving(file);
  }
  if (weight.offset() + weight.size() > file->getBufferSize())
    return badInput("{0} has become too short for the weight '{1}'", weight.file(), weight.key());
  return UnmanagedAsmResourceBlob::allocateWithAlign(
      ArrayRef(file->getBufferStart() + weight.offset(), weight.size()), weightAlignment,
      [file](void *, size_t, size_t) {});
}

bool Store::isMapped(const AsmResourceBlob &blob) const {
  const char *bytes = blob.getData().data();
  return llvm::any_of(mappings, [&](const auto &mapping) {
    std::shared_ptr<llvm::MemoryBuffer> file = mapping.second.lock();
    return file && bytes >= file->getBufferStart() && bytes < file->getBufferEnd();
  });
}

llvm::Error Store::writeNewWeights(records::StoredStage &stage, MLIRContext &context) {
  llvm::StringSet<> inFiles;
  for (const records::StoredWeight &weight : stage.weights())
    inFiles.insert(weight.key());
  std::vector<Blob *> fresh = blobsOf(context);
  llvm::erase_if(fresh, [&](Blob *blob) {
    return !blob->getBlob() || blob->getBlob()->getData().empty() ||
           inFiles.contains(blob->getKey()) || isMapped(*blob->getBlob());
  });
  std::string path = pathOf(stage.stage().key(), "weights");
  auto writeAll = [&](raw_ostream &stream) {
    for (Blob *blob : fresh) {
      ArrayRef<char> bytes = blob->getBlob()->getData();
      stream.write_zeros(llvm::offsetToAlignment(stream.tell(), llvm::Align(weightAlignment)));
      records::StoredWeight &weight = *stage.add_weights();
      weight.set_key(blob->getKey().str());
      weight.set_file(path);
      weight.set_offset(stream.tell());
      weight.set_size(bytes.size());
      stream.write(bytes.data(), bytes.size());
    }
  };
  if (!fresh.empty())
    if (llvm::Error error = writeFile(path, writeAll))
      return error;

  auto &all = DenseResourceElementsHandle::getManagerInterface(&context);
  for (const records::StoredWeight &weight : stage.weights()) {
    llvm::Expected<AsmResourceBlob> mapped = map(weight);
    if (!mapped)
      return mapped.takeError();
    all.update(weight.key(), std::move(*mapped));
  }
  if (!fresh.empty())
    os::returnFreedMemory();
  return llvm::Error::success();
}

llvm::Error Store::writeModule(records::StoredStage &stage, ModuleOp module) {
  if (llvm::Error error = writeNewWeights(stage, *module.getContext()))
    return error;
  return writeSnapshot(stage.stage().key(), module);
}

llvm::Error Store::writeWithoutNewWeights(records::StoredStage &stage, ModuleOp module) {
  // An earlier weight may have had the same key.
  for (Blob *blob : blobsOf(*module.getContext()))
    if (!blob->getBlob() || !isMapped(*blob->getBlob()))
      stage.add_weights()->set_key(blob->getKey().str());
  return writeSnapshot(stage.stage().key(), module);
}

llvm::Error Store::writeSnapshot(StringRef key, ModuleOp module) const {
  BytecodeWriterConfig config;
  config.setElideResourceDataFlag();
  // Writing fails only for a version that is asked for and cannot be had.
  return writeFile(pathOf(key, "mlirbc"),
                   [&](raw_ostream &stream) { (void)writeBytecodeToFile(module, stream, config); });
}

llvm::Expected<OwnedModule> Store::readModule(StringRef key) {
  auto stage = get(key);
  if (!stage)
    return stage.takeError();
  if (stage->stage().kind() != records::Stage::MLIR)
    return badInput("the stage '{0}' is not an MLIR module", stage->stage().pass());
  OwnedModule module;
  DiagnosticCollector diagnostics(module.context());
  module.reset(
      parseSourceFile<ModuleOp>(pathOf(stage->stage().content(), "mlirbc"),
                                ParserConfig(&module.context(), /*verifyAfterParse=*/false)));
  if (!module.get())
    return diagnostics.takeError("a snapshot cannot be read");
  if (llvm::Error error = bindWeights(key, module.context()))
    return error;
  return module;
}

llvm::Error Store::bindWeights(StringRef key, MLIRContext &context) {
  auto chain = chainTo(key);
  if (!chain)
    return chain.takeError();
  // A key is free again once its weight is gone, so the latest stage that used it counts.
  DenseMap<StringRef, const records::StoredWeight *> weights;
  for (const records::StoredStage *stage : *chain)
    for (const records::StoredWeight &weight : stage->weights())
      weights[weight.key()] = &weight;
  for (Blob *blob : blobsOf(context)) {
    const records::StoredWeight *weight = weights.lookup(blob->getKey());
    if (!weight || weight->file().empty() ||
        (blob->getBlob() && !blob->getBlob()->getData().empty()))
      continue;
    llvm::Expected<AsmResourceBlob> mapped = map(*weight);
    if (!mapped)
      return mapped.takeError();
    blob->setBlob(std::move(*mapped));
  }
  return llvm::Error::success();
}

} // namespace stairwell
