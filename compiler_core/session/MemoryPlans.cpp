#include "compiler_core/session/MemoryPlans.h"

#include "compiler_core/memory/buffers/BufferCsv.h"
#include "compiler_core/memory/pooling/Pools.h"
#include "compiler_core/queries/graph/NodeText.h"
#include "compiler_core/queries/memory/AllocationReader.h"
#include "compiler_core/queries/memory/PlanFigures.h"
#include "compiler_core/queries/memory/PlanReader.h"
#include "compiler_core/session/MemoryTrades.h"
#include "compiler_core/support/errors/Files.h"

using namespace llvm;

namespace stairwell {
namespace {

using records::MemoryPlan;

Expected<MemoryPlan> readCsvFile(StringRef file, int64_t alignment) {
  Expected<std::unique_ptr<MemoryBuffer>> bytes = readFile(file);
  if (!bytes)
    return bytes.takeError();
  Expected<StringRef> text = asText((*bytes)->getBuffer());
  Expected<MemoryPlan> plan = text ? parseBufferCsv(*text) : text.takeError();
  if (!plan)
    return withPlace(file, plan.takeError());
  findPeak(*plan, alignment);
  if (plan->layout() == MemoryPlan::ONE_POOL)
    addViolations(*plan, to_vector(seq(plan->buffers_size())), plan->pool_bytes(), alignment);
  return plan;
}

/// Whether lowering has gone so far that buffers, or the order of their uses, cannot be seen.
bool isPastBuffers(mlir::ModuleOp module, mlir::func::FuncOp function) {
  if (function && function.getBody().hasOneBlock() && !pooling::getRefsIn(function).empty())
    return false;
  const std::vector<std::string> dialects = dialectsIn(module);
  return is_contained(dialects, "llvm") || (function && !function.getBody().hasOneBlock());
}

/// Unset if the stage is past buffers.
Expected<std::optional<MemoryPlan>>
readPlan(const records::Stage &stage, const records::MemoryRequest &request, Session &session) {
  Expected<std::shared_ptr<const LoadedStage>> loaded = session.load(stage.key());
  if (!loaded)
    return loaded.takeError();
  const OpIds &ids = (*loaded)->ids;
  const bool isText = stage.kind() == records::Stage::TEXT;
  records::StageText text;
  if (Error error = isText ? session.text(stage.key()).moveInto(text) : Error::success())
    return error;
  const std::vector<StringRef> lines = splitLines(text.text());
  auto printedName = [&](mlir::Value value) {
    if (const int32_t op = isText ? ids.idOf(value.getDefiningOp()) : -1;
        op >= 0 && text.first_lines(op) >= 0)
      return validText(lines[text.first_lines(op)].split('=').first.trim());
    std::string name;
    raw_string_ostream stream(name);
    value.printAsOperand(stream, (*loaded)->printedNames());
    return name;
  };

  mlir::func::FuncOp function = functionWithBuffers(ids.module());
  const bool isPast = isPastBuffers(ids.module(), function);
  if (function && !isPast) {
    const pooling::SizeChoice sizes{.byName = {request.sizes().begin(), request.sizes().end()}};
    Expected<MemoryPlan> plan = readMemoryPlan(function, ids, sizes, printedName);
    if (!plan || !isText || plan->buffers_size() + plan->outsiders_size() > 0)
      return plan;
  }
  if (MemoryPlan plan = readAllocations(ids, functionOfScope(stage.scope()), printedName);
      isText || !isPast)
    return plan;
  return std::nullopt;
}

Expected<MemoryPlan> readStage(const records::MemoryRequest &request, Session &session) {
  if (request.with_whole_tensors())
    return planWithWholeTensors(request, session);
  Expected<std::vector<records::Stage>> stages = session.stagesTo(request.stage());
  if (!stages)
    return stages.takeError();
  for (const records::Stage &stage : reverse(*stages)) {
    if (stage.kind() == records::Stage::LLVM_IR || stage.kind() == records::Stage::ASSEMBLY)
      continue;
    Expected<std::optional<MemoryPlan>> read = readPlan(stage, request, session);
    if (!read)
      return read.takeError();
    if (std::optional<MemoryPlan> &plan = *read) {
      plan->set_stage(stage.key());
      plan->set_pass(stage.pass());
      if (Error error = addAdvice(*plan, session))
        return error;
      return *plan;
    }
  }
  return MemoryPlan();
}

json::Object toJson(const MemoryPlan::Tensor &tensor) {
  return json::Object{
      {"name", tensor.name()},
      {"type", tensor.type()},
      {"sharing", StringRef(MemoryPlan::Tensor::Sharing_Name(tensor.sharing())).lower()},
      {"nodes", json::Array(tensor.nodes())},
      {"writers", json::Array(tensor.writers())},
      {"readers", json::Array(tensor.readers())}};
}

json::Object toJson(const MemoryPlan::Buffer &buffer) {
  json::Array tensors;
  for (const MemoryPlan::Tensor &tensor : buffer.tensors())
    tensors.push_back(toJson(tensor));
  return json::Object{{"id", buffer.id()},         {"size", buffer.size()},
                      {"offset", buffer.offset()}, {"lower", buffer.lower()},
                      {"upper", buffer.upper()},   {"tensors", std::move(tensors)}};
}

} // namespace

Expected<MemoryPlan> memoryPlan(const records::MemoryRequest &request, Session &session) {
  const int64_t alignment =
      request.has_csv_file() ? std::max<int64_t>(request.alignment(), 1) : pooling::poolAlignment;
  Expected<MemoryPlan> plan = request.has_csv_file() ? readCsvFile(request.csv_file(), alignment)
                                                     : readStage(request, session);
  if (!plan || plan->buffers().empty())
    return plan;
  std::string name = request.strategy();
  if (name.empty() && request.has_csv_file() && plan->layout() == MemoryPlan::SEPARATE)
    name = "search";
  if (name.empty())
    return plan;
  const std::optional<memory::Strategy> strategy = memory::parseStrategy(name);
  if (!strategy)
    return badInput("'{0}' is not a strategy", name);
  session.observer().begin("placing the buffers");
  placeAnew(*plan, {.strategy = *strategy, .alignment = alignment});
  plan->set_strategy(name);
  return plan;
}

json::Object toJson(const MemoryPlan &plan) {
  json::Array buffers, steps, separate, violations;
  json::Object sizes;
  for (const MemoryPlan::Buffer &buffer : plan.buffers())
    buffers.push_back(toJson(buffer));
  for (const MemoryPlan::Step &step : plan.steps())
    steps.push_back(step.label());
  for (const MemoryPlan::Outsider &outsider : plan.outsiders())
    separate.push_back(json::Object{
        {"name", outsider.tensor().name()},
        {"type", outsider.tensor().type()},
        {"reason", StringRef(MemoryPlan::Outsider::Reason_Name(outsider.reason())).lower()}});
  for (const MemoryPlan::Violation &violation : plan.violations())
    violations.push_back(describe(violation, plan));
  for (const MemoryPlan::Size &size : plan.sizes())
    sizes[size.name()] = size.value();

  json::Object result{{"layout", StringRef(MemoryPlan::Layout_Name(plan.layout())).lower()},
                      {"pool_bytes", plan.pool_bytes()},
                      {"lower_bound_bytes", plan.lower_bound_bytes()},
                      {"aligned_bound_bytes", plan.aligned_bound_bytes()},
                      {"peak_step", plan.peak_step()},
                      {"no_reuse_bytes", plan.no_reuse_bytes()},
                      {"buffers", std::move(buffers)},
                      {"violations", std::move(violations)}};
  if (!plan.strategy().empty())
    result["strategy"] = plan.strategy();
  if (plan.has_planning_seconds())
    result["planning_seconds"] = plan.planning_seconds();
  if (plan.stage().empty())
    return result;
  result["pass"] = plan.pass();
  result["steps"] = std::move(steps);
  result["sizes"] = std::move(sizes);
  result["not_pooled"] = std::move(separate);
  result["weight_bytes"] = plan.weight_bytes();
  result["stack_bytes"] = plan.stack_bytes();
  json::Array chains, advice;
  for (const MemoryPlan::Chain &chain : plan.chains())
    chains.push_back(json::Object{{"lower", chain.lower()},
                                  {"upper", chain.upper()},
                                  {"rows", chain.rows()},
                                  {"rounds", chain.rounds()}});
  for (const MemoryPlan::Advice &own : plan.advice())
    advice.push_back(json::Object{{"budget", own.budget()},
                                  {"time_ratio", own.time_ratio()},
                                  {"first_node", own.first_node()},
                                  {"last_node", own.last_node()},
                                  {"rows", own.rows()}});
  result["chains"] = std::move(chains);
  result["advice"] = std::move(advice);
  result["input_bytes"] = plan.input_bytes();
  result["output_bytes"] = plan.has_output_bytes() ? json::Value(plan.output_bytes()) : nullptr;
  return result;
}

Error saveMemoryPlan(const MemoryPlan &plan, StringRef file, PlanPainter painter) {
  if (is_contained({".svg", ".png"}, extensionOf(file))) {
    Expected<std::string> picture =
        painter ? painter(plan, file) : badInput("this program cannot draw");
    if (!picture)
      return picture.takeError();
    return writeFile(file, [&](raw_ostream &stream) { stream << *picture; });
  }
  return writeFile(file, [&](raw_ostream &stream) {
    if (extensionOf(file) == ".json")
      stream << formatv("{0:2}\n", json::Value(toJson(plan)));
    else
      printBufferCsv(stream, plan);
  });
}

} // namespace stairwell
