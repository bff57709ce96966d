#include "compiler_core/frontends/onnx/import/ExternalData.h"

#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/ir/WeightPages.h"

#include "llvm/ADT/ScopeExit.h"

#include <algorithm>
#include <filesystem>

using namespace llvm;
namespace fs = std::filesystem;

namespace stairwell {
namespace {

constexpr uint64_t largestLfsPointerBytes = 1024;

bool isInside(const fs::path &file, const fs::path &folder) {
  return std::ranges::mismatch(folder, file).in1 == folder.end();
}

} // namespace

Expected<std::string> ExternalData::resolve(StringRef location) const {
  fs::path relative = fs::path(location.str()).lexically_normal();
  if (location.empty() || location.contains('\0'))
    return badInput("its external data has no valid location");
  if (relative.is_absolute())
    return badInput("its external data '{0}' is an absolute path; it must be relative to the model",
                    location);
  if (*relative.begin() == "..")
    return badInput("its external data '{0}' is outside the model's folder", location);

  std::error_code error;
  fs::path folder = fs::canonical(fs::absolute(modelPath, error).parent_path(), error);
  fs::path realFolder = fs::canonical(modelPath, error).parent_path();
  fs::path file = fs::canonical(folder / relative, error);
  // Only the model was linked here, and its data is beside the original.
  if (error)
    file = fs::canonical(realFolder / relative, error);
  if (error)
    return badInput("cannot open its external data '{0}': {1}", location, error.message());
  // In a Hugging Face cache, model and data are both links into one folder of blobs.
  if (!isInside(file, folder) && !isInside(file, realFolder))
    return badInput("its external data '{0}' links to a file outside the model's folder", location);
  if (!fs::is_regular_file(file, error))
    return badInput("its external data '{0}' is not a file", location);
  return file.string();
}

Expected<std::shared_ptr<const ExternalData::File>> ExternalData::map(StringRef location) {
  if (auto known = files.lookup(location))
    return known;
  Expected<std::string> path = resolve(location);
  if (!path)
    return path.takeError();
  std::error_code error;
  uint64_t size = fs::file_size(*path, error);
  // For its messages on an empty file and a Git LFS pointer.
  if (size <= largestLfsPointerBytes)
    if (Error unusable = readFile(*path).takeError())
      return unusable;
  Expected<sys::fs::file_t> handle = sys::fs::openNativeFileForRead(*path);
  if (!handle)
    return withPlace(*path, handle.takeError());
  scope_exit close([&] { sys::fs::closeFile(*handle); });
  sys::fs::mapped_file_region region(*handle, sys::fs::mapped_file_region::readonly, size, 0,
                                     error);
  if (error)
    return badInput("cannot map its external data '{0}': {1}", location, error.message());
  auto file = std::make_shared<File>(*path, std::move(region));
  pageOutWhileDeriving(file, {file->region.const_data(), size});
  return files[location] = file;
}

Expected<ExternalData::Range> ExternalData::find(const ::onnx::TensorProto &tensor, uint64_t size) {
  StringRef location;
  uint64_t offset = 0;
  uint64_t length = size;
  for (const auto &entry : tensor.external_data()) {
    StringRef value = entry.value();
    if (entry.key() == "location")
      location = value;
    else if ((entry.key() == "offset" && value.getAsInteger(10, offset)) ||
             (entry.key() == "length" && value.getAsInteger(10, length)))
      return badInput("the {0} '{1}' of its external data is not a number of bytes", entry.key(),
                      value);
  }
  if (length != size)
    return badInput("its external data has {0} bytes, but its shape needs {1}", length, size);
  auto file = map(location);
  if (!file)
    return file.takeError();
  const sys::fs::mapped_file_region &region = (*file)->region;
  if (offset > region.size() || size > region.size() - offset)
    return badInput("its external data '{0}' is too short: it has {1} bytes, but {2} are needed "
                    "from offset {3}",
                    location, region.size(), size, offset);
  return Range{*file, offset, {region.const_data() + offset, size}};
}

} // namespace stairwell
