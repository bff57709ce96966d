// A libFuzzer target for workspace files: one that opens must open again after it is saved.

#include "app/window/WorkspaceFile.h"
#include "tests/fuzz/FuzzedFile.h"

using namespace stairwell;

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  FuzzedFile file("work.stairwell", {data, size});
  QString path = QString::fromStdString(file.path());
  std::variant<records::Workspace, QString> result = readWorkspace(path);
  if (const auto *workspace = std::get_if<records::Workspace>(&result))
    if (writeWorkspace(path, *workspace).isEmpty() &&
        !std::holds_alternative<records::Workspace>(readWorkspace(path)))
      qFatal("A saved workspace must open again");
  return 0;
}
