// Session::opsOfLine: from a line of the user's file to the ops of the first stage.

#include "compiler_core/frontends/FrontEnd.h"
#include "compiler_core/frontends/foreign/text/Sketch.h"
#include "compiler_core/frontends/mlir/MlirFile.h"
#include "compiler_core/session/Session.h"
#include "compiler_core/stages/text/Alignment.h"
#include "compiler_core/support/errors/Files.h"
#include <llvm/Support/xxhash.h>

using namespace mlir;

namespace stairwell {

namespace {

uint64_t keyOf(StringRef opName) { return llvm::xxh3_64bits(opName.substr(opName.rfind('.') + 1)); }

/// Ops that were printed with locations do not know their lines, but they come in the same order.
std::vector<int32_t> opsInSamePosition(const Sketch &file, int32_t line, const OpIds &ids,
                                       const records::StageText &text) {
  const Sketch::Op *innermost = nullptr;
  for (const Sketch::Op &op : file.ops)
    if (op.firstLine <= line && line <= op.lastLine)
      innermost = &op;
  std::vector<int32_t> printed;
  std::vector<uint64_t> keys;
  for (auto [id, op] : llvm::enumerate(ids.ops()))
    if (text.first_lines(id) >= 0) {
      printed.push_back(id);
      keys.push_back(keyOf(op->getName().getStringRef()));
    }
  auto written = llvm::map_to_vector<0>(file.ops, [](const auto &op) { return keyOf(op.name); });
  for (Match match : align(written, keys))
    if (&file.ops[match.left] == innermost)
      return {printed[match.right]};
  return {};
}

} // namespace

llvm::Expected<std::vector<int32_t>> Session::opsOfLine(StringRef input, int32_t line) {
  auto printed = reader.print(input);
  if (!printed)
    return printed.takeError();
  const records::StageText &text = (*printed)->record;
  const records::StoredStage &stored = *store.find(input);
  const std::string &path = stored.recipe().file();
  std::optional<MlirFile> file;
  if (stored.has_opened() && stored.opened().format() == records::Opened::MLIR)
    file = llvm::expectedToOptional(MlirFile::read(path));

  std::vector<int32_t> ops;
  if (!file || file->isBytecode()) {
    if (line >= 1 && line <= text.line_ops_size() && text.line_ops(line - 1) >= 0)
      ops.push_back(text.line_ops(line - 1));
  } else {
    auto loaded = reader.load(input);
    if (!loaded)
      return loaded.takeError();
    const std::string part = file->parts()[stored.opened().part()].contentsInPlace();
    const Sketch sketch = Sketch::of(part);
    // A line in the middle of an op stands for that op.
    int32_t first = line;
    for (const Sketch::Op &op : sketch.ops)
      if (op.firstLine < line && line - 1 <= op.lastLine)
        first = op.regions.empty() ? op.firstLine + 1 : line;
    for (auto [id, op] : llvm::enumerate((*loaded)->ids.ops()))
      if (auto place = op->getLoc()->findInstanceOf<FileLineColLoc>();
          place && place.getFilename() == path && std::cmp_equal(place.getLine(), first))
        ops.push_back(id);
    if (ops.empty() && !sketch.locations.empty())
      ops = opsInSamePosition(sketch, line - 1, (*loaded)->ids, text);
  }
  if (ops.empty())
    return badInput("no op of the input starts on line {0}", line);
  return ops;
}

} // namespace stairwell
