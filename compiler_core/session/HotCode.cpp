#include "compiler_core/session/HotCode.h"

#include "compiler_core/backend/jit/Executable.h"
#include "compiler_core/backend/jit/PrintedText.h"
#include "compiler_core/backend/jit/Sampler.h"
#include "compiler_core/backend/llvm/AssembledListing.h"
#include "compiler_core/backend/llvm/Throughput.h"
#include "compiler_core/stages/TextOrigins.h"
#include "compiler_core/stages/text/ScannedText.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/errors/Stopwatch.h"
#include "compiler_core/tensors/RequestedInputs.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace stairwell {
namespace {

using Loop = records::HotCode::InnerLoop;
/// By op id.
using Shares = DenseMap<int32_t, double>;

constexpr size_t mostLoops = 100;

/// From a label to a jump back to it, with no other such jump in between.
std::vector<Loop> innerLoopsIn(ArrayRef<StringRef> lines) {
  std::vector<Loop> loops;
  StringMap<int32_t> labels;
  StringRef function;
  for (auto [number, line] : enumerate(lines)) {
    if (line.starts_with(".LBB"))
      labels[line.split(':').first] = number;
    else if (!line.empty() && !StringRef(".#/\t ").contains(line[0]))
      function = line.split(':').first.trim('"');
    const size_t target = isInstruction(line) ? line.find(".LBB") : StringRef::npos;
    const auto head = labels.find(getToken(line.substr(target)).first);
    if (head == labels.end() || (!loops.empty() && head->second <= loops.back().last_line()))
      continue;
    Loop &loop = loops.emplace_back();
    loop.set_function(function.str());
    loop.set_first_line(head->second);
    loop.set_last_line(number);
  }
  return loops;
}

void addLoops(records::HotCode &hot, ArrayRef<StringRef> lines, const AssembledListing &code,
              const krnl::Target &target) {
  std::vector<Loop> loops = innerLoopsIn(lines);
  for (Loop &loop : loops)
    for (int32_t line : seq_inclusive(loop.first_line(), loop.last_line())) {
      if (auto share = hot.assembly().lines().find(line); share != hot.assembly().lines().end())
        loop.set_share(loop.share() + share->second);
      loop.set_instructions(loop.instructions() + isInstruction(lines[line]));
      loop.set_spills(loop.spills() +
                      (lines[line].ends_with(" Spill") || lines[line].ends_with(" Reload")));
    }
  std::ranges::sort(loops, std::greater{}, &Loop::share);
  for (Loop &loop : MutableArrayRef(loops).take_front(mostLoops)) {
    if (loop.share() == 0)
      break;
    if (auto predicted =
            Throughput::of(code.bytesOf(loop.first_line(), loop.last_line()), target)) {
      loop.set_cycles(predicted->cycles);
      loop.set_bottleneck(predicted->bottleneck);
    }
    *hot.add_loops() = loop;
  }
}

Shares backwards(const Shares &shares, const records::Origins &origins) {
  Shares before;
  for (auto [op, share] : shares)
    for (ArrayRef<int32_t> parents = parentsOf(origins, op); int32_t parent : parents)
      before[parent] += share / static_cast<double>(parents.size());
  return before;
}

/// A line of LLVM IR has one parent at most.
void spreadOverListing(const Shares &shares, const records::Origins &origins, records::Heat &heat) {
  DenseMap<int32_t, int> children;
  for (int32_t parent : origins.parents())
    ++children[parent];
  for (int32_t line : seq(origins.ends_size()))
    for (int32_t parent : parentsOf(origins, line))
      if (shares.contains(parent))
        (*heat.mutable_lines())[line] = shares.at(parent) / children[parent];
}

} // namespace

Expected<records::HotCode> sample(const records::SampleRequest &request, Session &session) {
  records::Stage last;
  if (Error error = session.compile(
          request.recipe(), [](const records::Opened &) {},
          [&](const records::Stage &stage) {
            last = stage;
            return true;
          }))
    return error;
  if (last.kind() != records::Stage::ASSEMBLY)
    return badInput("there is no machine code to sample, since the pipeline ends with '{0}'",
                    last.pass());
  std::string text;
  std::optional<OwnedModule> module;
  if (Error error = joinErrors(session.plainText(last.key()).moveInto(text),
                               session.copy(last.key()).moveInto(module)))
    return error;
  const std::vector<StringRef> lines = splitLines(text);
  const krnl::Target target = krnl::Target::of(module->get());
  session.observer().begin("generating machine code");
  Expected<AssembledListing> code = AssembledListing::of(lines, target);
  auto executable =
      code ? Executable::compile(module->get(), {}, code->object()) : code.takeError();
  auto inputs = executable ? resolveInputs((*executable)->signature(), request.inputs())
                           : executable.takeError();
  if (!inputs)
    return inputs.takeError();

  session.observer().begin("running the model");
  const PrintedText dropped;
  if (Error error = (*executable)->run(*inputs).takeError())
    return error;
  auto addresses = sampleAddresses([&]() -> Error {
    const Stopwatch watch;
    do
      if (Error error = (*executable)->runAgain())
        return error;
    while (watch.seconds() < request.seconds());
    return Error::success();
  });
  if (!addresses)
    return addresses.takeError();
  records::HotCode hot;
  hot.set_samples(addresses->size());
  hot.mutable_assembly()->set_stage(last.key());
  const double each = 1 / static_cast<double>(addresses->size());
  for (uintptr_t address : *addresses)
    if (int32_t line = code->lineAt(address - (*executable)->entryAddress()); line >= 0)
      (*hot.mutable_assembly()->mutable_lines())[line] += each;
    else
      hot.set_elsewhere(hot.elsewhere() + each);
  addLoops(hot, lines, *code, target);
  return hot;
}

Expected<records::Heat> heatOf(const records::HeatRequest &request, Session &session) {
  if (request.stage() == request.assembly().stage())
    return request.assembly();
  records::Heat heat;
  heat.set_stage(request.stage());
  const records::StoredStage *wanted = session.stored(request.stage()),
                             *at = session.stored(request.assembly().stage());
  if (!wanted)
    return heat;
  const bool isListing = wanted->stage().kind() == records::Stage::LLVM_IR;
  Shares shares;
  shares.insert(request.assembly().lines().begin(), request.assembly().lines().end());
  for (; at && at->stage().key() != (isListing ? wanted->origin() : request.stage());
       at = session.stored(at->origin()))
    if (at->stage().changed())
      shares = backwards(shares, session.originsOf(*at));
  if (at && isListing)
    spreadOverListing(shares, session.originsOf(*wanted), heat);
  if (!at || isListing)
    return heat;
  auto loaded = session.load(request.stage());
  auto text = loaded ? session.text(request.stage()) : loaded.takeError();
  if (!text)
    return text.takeError();
  const OpIds &ids = (*loaded)->ids;
  for (auto [id, share] : shares)
    for (mlir::Operation *op = ids.op(id); op && op != ids.module(); op = op->getParentOp())
      if (int32_t line = text->first_lines(ids.idOf(op)); line >= 0)
        (*heat.mutable_lines())[line] += share;
  return heat;
}

} // namespace stairwell
