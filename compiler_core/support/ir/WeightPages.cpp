#include "compiler_core/support/ir/WeightPages.h"

#include "compiler_core/support/System.h"

#include "llvm/Support/FileSystem.h"

#include <atomic>
#include <mutex>

using namespace mlir;

namespace stairwell {
namespace {

constexpr size_t leastSpilledBytes = 256 << 10;

std::atomic<const WeightSpill *> livingSpill;

class MappedFiles {
public:
  static MappedFiles &all() {
    static MappedFiles files;
    return files;
  }

  void add(std::weak_ptr<const void> owner, StringRef mapping) {
    const std::scoped_lock lock(mutex);
    std::erase_if(files, [](const auto &other) { return other.first.expired(); });
    files.emplace_back(std::move(owner), mapping);
  }

  void noteWork(int64_t bytes) {
    const std::scoped_lock lock(mutex);
    if ((workedBytes += bytes) < bytesBetweenReleases)
      return;
    workedBytes = 0;
    for (const auto &[owner, mapping] : files)
      if (const std::shared_ptr<const void> held = owner.lock())
        os::pageOut(mapping.data(), mapping.size());
    os::returnFreedMemory();
  }

private:
  static constexpr int64_t bytesBetweenReleases = 16 << 20;

  std::mutex mutex;
  std::vector<std::pair<std::weak_ptr<const void>, StringRef>> files;
  int64_t workedBytes = 0;
};

} // namespace

void pageOutWhileDeriving(std::weak_ptr<const void> owner, StringRef mapping) {
  MappedFiles::all().add(std::move(owner), mapping);
}

void pageOutWhileDeriving(const std::shared_ptr<llvm::MemoryBuffer> &file) {
  if (file->getBufferKind() == llvm::MemoryBuffer::MemoryBuffer_MMap)
    pageOutWhileDeriving(file, file->getBuffer());
}

void noteWeightWork(int64_t bytes) { MappedFiles::all().noteWork(bytes); }

WeightSpill::WeightSpill() { livingSpill = this; }

WeightSpill::~WeightSpill() { livingSpill = nullptr; }

AsmResourceBlob WeightSpill::take(AsmResourceBlob blob) {
  const WeightSpill *spill = livingSpill;
  const ArrayRef<char> bytes = blob.getData();
  if (!spill || spill->folder.failure() || bytes.size() < leastSpilledBytes)
    return blob;
  const std::string path = hiddenNameIn(spill->folder.path());
  std::error_code notOpened;
  llvm::raw_fd_ostream stream(path, notOpened);
  if (notOpened)
    return blob;
  stream.write(bytes.data(), bytes.size());
  stream.close();
  const bool isWhole = !stream.has_error();
  stream.clear_error();
  auto written =
      llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false,
                                  /*IsVolatile=*/false, llvm::Align(blob.getDataAlignment()));
  (void)llvm::sys::fs::remove(path);
  if (!isWhole || !written)
    return blob;
  const std::shared_ptr<llvm::MemoryBuffer> file = std::move(*written);
  pageOutWhileDeriving(file);
  return UnmanagedAsmResourceBlob::allocateWithAlign(ArrayRef(file->getBufferStart(), bytes.size()),
                                                     blob.getDataAlignment(),
                                                     [file](void *, size_t, size_t) {});
}

} // namespace stairwell
