#include "app/cli/Command.h"
#include "app/cli/Invocation.h"
#include "app/painter/PlanPainter.h"
#include "compiler_core/engine/Steps.h"
#include "compiler_core/queries/memory/PlanFigures.h"
#include "compiler_core/records/BufferFile.h"
#include "compiler_core/records/ToolSteps.h"
#include "compiler_core/session/MemoryPlans.h"
#include "compiler_core/session/MemoryTrades.h"
#include "compiler_core/support/errors/Files.h"

namespace stairwell {
namespace {

using records::MemoryPlan;

void printPlan(llvm::raw_ostream &out, const MemoryPlan &plan) {
  if (!plan.buffers().empty())
    out << "      offset         size    lower    upper  id\n";
  for (const MemoryPlan::Buffer &buffer : plan.buffers()) {
    out << llvm::formatv("{0,12} {1,12} {2,8} {3,8}  {4}", buffer.offset(), buffer.size(),
                         buffer.lower(), buffer.upper(), buffer.id());
    if (buffer.tensors_size() > 1)
      out << " and " << buffer.tensors_size() - 1 << " more";
    out << '\n';
  }
  for (const MemoryPlan::Outsider &outsider : plan.outsiders())
    out << llvm::formatv(
        "not pooled   {0}: {1} ({2})\n", outsider.tensor().name(), outsider.tensor().type(),
        llvm::StringRef(MemoryPlan::Outsider::Reason_Name(outsider.reason())).lower());
  for (const MemoryPlan::Chain &chain : plan.chains())
    out << llvm::formatv("bands        steps {0} to {1}, in {2} rounds of {3} rows\n",
                         chain.lower(), chain.upper() - 1, chain.rounds(), chain.rows());
  for (const MemoryPlan::Size &size : plan.sizes())
    out << llvm::formatv("for          {0} = {1}\n", size.name(), size.value());
  out << llvm::formatv("pool         {0:N} bytes", plan.pool_bytes());
  if (plan.lower_bound_bytes() > 0)
    out << llvm::formatv(", {0:f3} times the lower bound",
                         static_cast<double>(plan.pool_bytes()) /
                             static_cast<double>(plan.lower_bound_bytes()));
  if (plan.pool_bytes() == plan.aligned_bound_bytes() &&
      plan.pool_bytes() > plan.lower_bound_bytes())
    out << "; the rest is alignment";
  out << llvm::formatv("\nlower bound  {0:N} bytes, at step {1}\nno reuse     {2:N} bytes\n",
                       plan.lower_bound_bytes(), plan.peak_step(), plan.no_reuse_bytes());
  if (!plan.stage().empty())
    out << llvm::formatv("weights      {0:N} bytes\ninputs       {1:N} bytes\n",
                         plan.weight_bytes(), plan.input_bytes());
  if (plan.has_output_bytes())
    out << llvm::formatv("outputs      {0:N} bytes\n", plan.output_bytes());
  if (!plan.stage().empty())
    out << llvm::formatv("stack        {0:N} bytes for each thread\n", plan.stack_bytes());
  for (const MemoryPlan::Advice &advice : plan.advice())
    out << llvm::formatv(
        "smaller      --memory-budget {0} saves {1:N} bytes, at about {2:F2} times the time\n",
        advice.budget(), plan.pool_bytes() - advice.budget(), advice.time_ratio());
}

llvm::Error printFrontier(Invocation &invocation) {
  records::FrontierRequest request;
  *request.mutable_recipe() = invocation.recipe;
  *request.mutable_inputs() = invocation.recipe.inputs();
  records::Frontier frontier;
  if (llvm::Error error = measureFrontier(request, invocation.session,
                                          [&](const records::Frontier &now) { frontier = now; }))
    return error;
  llvm::json::Array points;
  std::string table = "  pool bytes         ms  with\n";
  for (const records::Frontier::Point &point : frontier.points()) {
    points.push_back(llvm::json::Object{
        {"pool_bytes", point.pool_bytes()},
        {"ms", point.ms()},
        {"budget", point.has_budget() ? llvm::json::Value(point.budget()) : nullptr}});
    table += llvm::formatv("{0,12:N} {1,10:F3}  {2}\n", point.pool_bytes(), point.ms(),
                           point.has_budget() ? "--memory-budget " + std::to_string(point.budget())
                                              : "the default");
  }
  if (invocation.json)
    invocation.print(llvm::json::Object{{"points", std::move(points)}});
  else
    invocation.out() << table;
  return llvm::Error::success();
}

/// Compiles as far as the last pool pass, or to the end of MLIR if there is none.
llvm::Expected<records::Stage> lastPoolStage(Invocation &invocation) {
  std::optional<int> wanted;
  records::Stage last;
  auto onOpened = [&](const records::Opened &opened) {
    wanted = indexOfLastStep(opened);
    int stages = 0;
    for (const records::Step &step : opened.pipeline().steps()) {
      stages += !step.disabled();
      if (stepName(step).contains("-memory-pool") && !step.disabled())
        wanted = stages;
    }
  };
  if (llvm::Error error =
          invocation.session.compile(invocation.recipe, onOpened, [&](const records::Stage &stage) {
            last = stage;
            return stage.index() != wanted;
          }))
    return error;
  return last;
}

class Memory : public Command {
public:
  void addOptions(Options &options) override {
    options.addAfter(after);
    options.add("-o,--output", output, "An .svg, .png, .csv or .json file");
    options.add("--strategy", *request.mutable_strategy(),
                "Place the buffers anew (default: keep the offsets, or search if there are none)");
    options.allowOnly({"no-reuse", "first-fit", "greedy-by-size", "search"});
    options.add("--at", sizes, "NAME=N: show a dynamic plan at this size (--dim compiles it in)");
    options.add("--frontier", wantsFrontier,
                "Compile and time the plans that trade time for memory");
    options.add("--alignment", alignment, "For a buffer CSV, what offsets are multiples of");
  }

  llvm::Error run(Invocation &invocation) override {
    if (wantsFrontier && !(output + after + request.strategy()).empty())
      return badInput("--frontier prints its points; it takes no -o, --after or --strategy");
    if (wantsFrontier && !sizes.empty())
      return badInput("--frontier runs the model, so its sizes come from --dim or from its inputs");
    if (wantsFrontier)
      return printFrontier(invocation);
    if (!output.empty() &&
        !llvm::is_contained({".svg", ".png", ".csv", ".json"}, extensionOf(output)))
      return badInput("{0}: a plan is written as .svg, .png, .csv or .json", output);
    if (llvm::Error error = chooseSource(invocation))
      return error;
    llvm::Expected<MemoryPlan> plan = memoryPlan(request, invocation.session);
    if (!plan)
      return plan.takeError();
    for (llvm::StringRef size : sizes)
      if (const std::string name = size.rsplit('=').first.str();
          std::ranges::count(plan->sizes(), name, &MemoryPlan::Size::name) == 0)
        return badInput("--at: the plan has no dynamic size '{0}'", name);
    if (!output.empty())
      if (llvm::Error error = saveMemoryPlan(*plan, output, paintPlan))
        return error;
    if (invocation.json)
      invocation.print(toJson(*plan));
    else if (output.empty())
      printPlan(invocation.out(), *plan);

    llvm::Error faults = llvm::Error::success();
    for (const MemoryPlan::Violation &violation : plan->violations())
      faults = llvm::joinErrors(std::move(faults), badInput("{0}", describe(violation, *plan)));
    return faults;
  }

private:
  llvm::Error chooseSource(Invocation &invocation) {
    if (isBufferFile(invocation.recipe.file())) {
      request.set_csv_file(invocation.recipe.file());
      request.set_alignment(alignment);
      return llvm::Error::success();
    }
    llvm::Expected<records::Stage> stage =
        after.empty() ? lastPoolStage(invocation) : invocation.stageAfter(after);
    if (!stage)
      return stage.takeError();
    request.set_stage(stage->key());
    *request.mutable_sizes() = invocation.recipe.dims();
    for (llvm::StringRef size : sizes) {
      const auto [name, digits] = size.rsplit('=');
      int64_t &value = (*request.mutable_sizes())[name.str()];
      if (digits.getAsInteger(10, value) || value < 0)
        return badInput("--at takes NAME=N, not '{0}'", size);
    }
    return llvm::Error::success();
  }

  records::MemoryRequest request;
  std::string after;
  std::string output;
  std::vector<std::string> sizes;
  int alignment = 1;
  bool wantsFrontier = false;
};

Commands::Add<Memory> command("memory",
                              "Show the plan of the memory pool, or plan or check a buffer CSV");

} // namespace
} // namespace stairwell
