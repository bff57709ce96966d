#include "compiler_core/session/Focusing.h"

#include "compiler_core/stages/text/StagePrinter.h"
#include "compiler_core/support/errors/Files.h"

#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;

namespace stairwell {
namespace {

using Function = records::StageText::Function;

llvm::Error nothingThere() { return badInput("what is selected is no part of any kernel"); }

/// A function, and those that it names, in the order of the text.
std::vector<const Function *> withCallees(const records::StageText &text, ArrayRef<StringRef> lines,
                                          StringRef name) {
  llvm::StringMap<SmallVector<const Function *, 1>> byName;
  for (const Function &function : text.functions())
    byName[function.name()].push_back(&function);
  SetVector<const Function *> found(llvm::from_range, byName.lookup(name));
  for (size_t next = 0; next < found.size(); ++next)
    for (int32_t line = found[next]->first_line() + 1; line <= found[next]->last_line(); ++line)
      for (Lexer lexer(lines[line], Syntax::Mlir); !lexer.rest().empty();)
        if (StringRef word = lexer.next().text; word.consume_front("@"))
          found.insert_range(byName.lookup(word.trim('"')));
  std::vector<const Function *> functions(found.begin(), found.end());
  std::ranges::sort(functions, {}, &Function::first_line);
  return functions;
}

llvm::Expected<std::string> functionAround(const records::LineageRequest &pick, Session &session) {
  llvm::Expected<records::StageText> text = session.text(pick.stage());
  if (!text)
    return text.takeError();
  for (int32_t op : pick.ops())
    for (const Function &function : llvm::reverse(text->functions()))
      if (op < text->first_lines_size() && function.first_line() <= text->first_lines(op) &&
          text->first_lines(op) <= function.last_line())
        return function.name();
  return badInput("what is selected is in no function");
}

/// Another compiler's kernels are not known, but a function keeps its name.
llvm::Expected<records::Focus> focusOnDumps(const records::FocusRequest &request,
                                            Session &session) {
  records::Focus found;
  found.set_function(request.function());
  if (request.function().empty())
    if (llvm::Error error =
            functionAround(request.pick(), session).moveInto(*found.mutable_function()))
      return error;
  std::string content;
  uint64_t lastHash = 0;
  records::Focus::InStage own;
  for (const std::string &key : request.pick().targets()) {
    llvm::Expected<records::Stage> stage = session.stage(key);
    if (!stage)
      return stage.takeError();
    own.set_touched(false);
    if (std::exchange(content, stage->content()) != stage->content()) {
      llvm::Expected<std::string> plain = session.plainText(key);
      if (!plain)
        return plain.takeError();
      const records::StageText text = indexLines(std::move(*plain));
      const std::vector<StringRef> lines = splitLines(text.text());
      own.clear_lines();
      uint64_t hash = 0;
      for (const Function *function : withCallees(text, lines, found.function())) {
        records::Focus::Lines &range = *own.add_lines();
        range.set_first(function->first_line());
        range.set_last(function->last_line());
        for (int32_t line = range.first(); line <= range.last(); ++line)
          hash = 31 * hash + llvm::xxh3_64bits(lines[line].trim());
      }
      own.set_touched(std::exchange(lastHash, hash) != hash);
    }
    own.set_stage(key);
    *found.add_stages() = own;
  }
  if (llvm::none_of(found.stages(), std::mem_fn(&records::Focus::InStage::touched)))
    return badInput("no dump has a function '{0}'", found.function());
  return found;
}

/// Constants serve many kernels, so they would lead to all of them.
bool isShared(Operation *op) { return op->hasTrait<OpTrait::ConstantLike>() || !op->getParentOp(); }

/// The statements of a function's body that the ops are in, or whole functions.
SetVector<Operation *> statementsAround(const OpIds &ids, ArrayRef<int32_t> picked) {
  SetVector<Operation *> statements;
  for (int32_t id : picked) {
    Operation *op = ids.op(id);
    if (!op || isShared(op))
      continue;
    while (!isa<FunctionOpInterface>(op) && !isa<FunctionOpInterface, ModuleOp>(op->getParentOp()))
      op = op->getParentOp();
    statements.insert(op);
  }
  SymbolTableCollection symbols;
  for (size_t next = 0; next < statements.size(); ++next)
    statements[next]->walk([&](CallOpInterface call) {
      if (Operation *callee = call.resolveCallableInTable(&symbols))
        statements.insert(callee);
    });
  return statements;
}

/// Where each kernel is one op: the last stage before loops. Failing that, the pick's own.
llvm::Expected<std::string> anchorOf(const records::LineageRequest &pick, Session &session) {
  std::string anchor;
  for (const std::string &key : pick.targets()) {
    llvm::Expected<records::Stage> stage = session.stage(key);
    if (!stage)
      return stage.takeError();
    if (stage->pass() == "convert-onnx-to-krnl" || stage->pass() == "one-shot-bufferize")
      return stage->previous();
    if (key == pick.stage() && stage->kind() == records::Stage::MLIR)
      anchor = key;
  }
  return anchor.empty() ? pick.targets(0) : anchor;
}

llvm::Expected<records::LineageRequest> startOf(const records::FocusRequest &request, bool isModule,
                                                Session &session) {
  records::LineageRequest start = request.pick();
  start.clear_targets();
  if (!isModule)
    return start;
  auto loaded = session.load(start.stage());
  if (!loaded)
    return loaded.takeError();
  const OpIds &ids = (*loaded)->ids;
  start.clear_ops();
  for (int32_t id : request.pick().ops())
    if (ids.op(id) && !isShared(ids.op(id)))
      start.add_ops(id);
  if (request.function().empty())
    return start;
  Operation *function = ids.module().lookupSymbol(request.function());
  if (!function)
    return badInput("the stage has no function '{0}'", request.function());
  for (int32_t id = ids.idOf(function); id <= ids.lastIdIn(function); ++id)
    if (!isShared(ids.op(id)))
      start.add_ops(id);
  return start;
}

} // namespace

llvm::Expected<records::Focus> focus(const records::FocusRequest &request, Session &session) {
  llvm::Expected<records::Stage> stage = session.stage(request.pick().stage());
  if (!stage)
    return stage.takeError();
  if (request.pick().targets().empty())
    return nothingThere();
  if (stage->kind() == records::Stage::TEXT || session.stored(stage->key())->has_dump())
    return focusOnDumps(request, session);

  llvm::Expected<std::string> anchor = anchorOf(request.pick(), session);
  if (!anchor)
    return anchor.takeError();
  auto start = startOf(request, stage->kind() == records::Stage::MLIR, session);
  if (!start)
    return start.takeError();
  start->add_targets(*anchor);
  llvm::Expected<records::Lineage> part = session.trace(*start);
  if (!part)
    return part.takeError();
  auto loaded = session.load(*anchor);
  if (!loaded)
    return loaded.takeError();

  const OpIds &ids = (*loaded)->ids;
  const auto &picked = part->stages(0).ops();
  records::Focus found;
  records::LineageRequest whole;
  whole.set_stage(*anchor);
  *whole.mutable_targets() = request.pick().targets();
  for (Operation *statement : statementsAround(ids, ArrayRef(picked.data(), picked.size()))) {
    if (auto function = dyn_cast<FunctionOpInterface>(statement); function && whole.ops().empty())
      found.set_function(function.getName().str());
    for (int32_t id = ids.idOf(statement); id <= ids.lastIdIn(statement); ++id)
      whole.add_ops(id);
  }
  if (whole.ops().empty())
    return nothingThere();
  llvm::Expected<records::Lineage> lineage = session.trace(whole);
  if (!lineage)
    return lineage.takeError();
  *found.mutable_nodes() = lineage->nodes();
  for (const records::RelatedOps &related : lineage->stages()) {
    records::Focus::InStage &own = *found.add_stages();
    own.set_stage(related.stage());
    *own.mutable_ops() = related.ops();
    own.set_touched(related.touched());
  }
  return found;
}

} // namespace stairwell
