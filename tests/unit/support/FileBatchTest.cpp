#include "compiler_core/support/FileBatch.h"

#include <gmock/gmock.h>

#include <fstream>

namespace fs = std::filesystem;

namespace stairwell {
namespace {

TEST(FileBatch, UndoesAllWhenItsLastFileCannotBePlaced) {
  ScratchFolder folder;
  auto at = [&](const char *name) { return folder.path() + "/" + name; };
  std::ofstream(at("replaced")) << "old";
  std::ofstream(at("removed")) << "old";
  {
    FileBatch files;
    files.makeFolder(at("new/folder"));
    files.remove(at("removed"));
    for (const char *name : {"replaced", "new/folder/added", "last"})
      files.add(at(name), [](const ByteSink &sink) { sink("longer"); });
    fs::create_directory(at("last"));
    EXPECT_EQ(files.commit().value_or(WriteFailure()).path, at("last"));
  }
  EXPECT_THAT(std::vector<fs::path>(fs::directory_iterator(folder.path()), {}),
              testing::UnorderedElementsAre(at("replaced"), at("removed"), at("last")));
  EXPECT_EQ(fs::file_size(at("replaced")), 3U);
}

} // namespace
} // namespace stairwell
