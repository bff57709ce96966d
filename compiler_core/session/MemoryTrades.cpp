#include "compiler_core/session/MemoryTrades.h"

#include "compiler_core/backend/jit/PrintedText.h"
#include "compiler_core/backend/signature/EntrySignature.h"
#include "compiler_core/engine/DefaultPipelines.h"
#include "compiler_core/engine/Steps.h"
#include "compiler_core/kernel/transforms/memory/BandPlanner.h"
#include "compiler_core/loops/ir/KrnlDialect.h"
#include "compiler_core/queries/memory/PlanReader.h"
#include "compiler_core/records/RecipeEdits.h"
#include "compiler_core/session/Cut.h"
#include "compiler_core/session/Program.h"
#include "compiler_core/session/schedules/Turns.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/ir/NodeNames.h"
#include "compiler_core/tensors/RequestedInputs.h"

using namespace mlir;

namespace stairwell {
namespace {

using records::MemoryPlan;

constexpr StringLiteral schedulePass = "choose-schedules", bandPass = "band-kernels",
                        poolPass = "optimize-memory-pools";
constexpr double secondsOfPoint = 0.4;
/// A plan that saves less is not worth advising.
constexpr double adviceStep = 0.9;

bool savesMemory(StringRef pass) {
  return llvm::is_contained<std::initializer_list<StringRef>>(
      {"order-kernels", "onnx-concat-in-place", bandPass, "onnx-pad-in-place"}, pass);
}

/// Of the function with the largest pool; null if there is no function.
std::unique_ptr<kernel::BandPlanner> plannerOf(ModuleOp module) {
  const SmallVector<Block *> graphs = kernel::graphsIn(module);
  auto largest = std::ranges::max_element(
      graphs, {}, [](Block *graph) { return kernel::Footprint(*graph).peak(); });
  return graphs.empty()
             ? nullptr
             : std::make_unique<kernel::BandPlanner>(**largest, krnl::Target::of(module));
}

llvm::Expected<MemoryPlan> planOf(ModuleOp module, const pooling::SizeChoice &sizes) {
  func::FuncOp function = functionWithBuffers(module);
  if (!function)
    return MemoryPlan();
  return readMemoryPlan(function, OpIds(module), sizes, [](Value) { return "buffer"; });
}

/// Runs the steps as far as the pool's plan, and leaves the others.
llvm::Error runToPool(ModuleOp module, records::Pipeline &steps, Observer &observer) {
  auto &all = *steps.mutable_steps();
  auto end = llvm::find_if(all, [](auto &step) { return stepName(step) == poolPass; });
  end += end != all.end();
  records::Pipeline first;
  first.mutable_steps()->Assign(all.begin(), end);
  all.erase(all.begin(), end);
  return runPipeline(module, first, observer);
}

/// Before `pass`, or else before the pool.
int stepsBefore(StringRef pass, const records::Pipeline &pipeline) {
  return llvm::find_if(pipeline.steps(),
                       [&](auto &step) {
                         return !step.disabled() &&
                                (stepName(step) == pass || stepName(step) == poolPass);
                       }) -
         pipeline.steps().begin();
}

struct Trial {
  Program program;
  int64_t poolBytes;
  std::vector<records::Tensor> inputs;
};

llvm::Expected<Trial> compileWithin(std::optional<int64_t> budget, const Cut &cut,
                                    const records::Inputs &given, Session &session) {
  llvm::Expected<OwnedModule> module = session.copy(cut.stage.key());
  if (!module)
    return module.takeError();
  records::Pipeline steps = cut.rest;
  for (records::Step &step : *steps.mutable_steps())
    if (budget && (stepName(step) == schedulePass || stepName(step) == bandPass))
      step.set_pass(llvm::formatv("{0}{{budget={1}}", stepName(step), *budget).str());
  if (llvm::Error error = runToPool(module->get(), steps, session.observer()))
    return error;
  func::FuncOp entry = functionWithBuffers(module->get());
  auto signature = entry ? entrySignatureOf(entry) : badInput("there is no function to run");
  auto inputs = signature ? resolveInputs(*signature, given) : signature.takeError();
  if (!inputs)
    return inputs.takeError();
  pooling::SizeChoice sizes;
  for (const records::Tensor &input : *inputs)
    sizes.shapes.emplace_back(input.shape().begin(), input.shape().end());
  llvm::Expected<MemoryPlan> plan = planOf(module->get(), sizes);
  if (!plan)
    return plan.takeError();
  if (llvm::Error error = runPipeline(module->get(), steps, session.observer()))
    return error;
  llvm::Expected<Program> program = Program::compile(std::move(*module), session.observer());
  if (!program)
    return program.takeError();
  Trial trial{std::move(*program), plan->pool_bytes(), std::move(*inputs)};
  const PrintedText dropped;
  if (auto outputs = trial.program.executable().run(trial.inputs); !outputs)
    return outputs.takeError();
  return trial;
}

/// Times plans by turns with the default one.
class FrontierSurvey {
public:
  FrontierSurvey(Trial usual, const records::Inputs &inputs, Session &session)
      : usual(std::move(usual)), inputs(inputs), session(session) {}

  llvm::Error add(std::optional<int64_t> budget, const Cut &cut) {
    llvm::Expected<Trial> other = compileWithin(budget, cut, inputs, session);
    if (!other)
      return other.takeError();
    auto &points = *frontier.mutable_points();
    if (std::ranges::count(points, other->poolBytes, &records::Frontier::Point::pool_bytes) > 0)
      return llvm::Error::success();
    session.observer().begin("timing the plans");
    auto turns = Turns::of(usual.program.executable(), other->program.executable(), secondsOfPoint);
    if (!turns)
      return turns.takeError();
    usualMs = budget ? usualMs : turns->ms[0];
    records::Frontier::Point &point = *points.Add();
    point.set_pool_bytes(other->poolBytes);
    point.set_ms(budget ? usualMs * turns->ratio.ratio : usualMs);
    // The pool may be a little above what was foreseen, and must pass the budget's check.
    if (budget)
      point.set_budget(std::max(*budget, other->poolBytes));
    llvm::sort(points, [](auto &a, auto &b) { return a.pool_bytes() > b.pool_bytes(); });
    return llvm::Error::success();
  }

  int64_t leastBytes() const { return frontier.points().rbegin()->pool_bytes(); }

  const records::Frontier &expecting(int more) {
    frontier.set_expected_points(frontier.points_size() + more);
    return frontier;
  }

private:
  Trial usual;
  const records::Inputs &inputs;
  Session &session;
  records::Frontier frontier;
  double usualMs = 0;
};

bool hasLargeTiles(ModuleOp module) {
  return module
      .walk([](kernel::WinogradInputOp op) {
        return op.getTile() > 2 ? WalkResult::interrupt() : WalkResult::advance();
      })
      .wasInterrupted();
}

MemoryPlan::Advice adviceFor(const kernel::BandPlan &smaller, const kernel::BandPlan &present,
                             StringRef peakLabel) {
  MemoryPlan::Advice advice;
  advice.set_budget(smaller.bytes);
  advice.set_time_ratio(smaller.timeRatio / present.timeRatio);
  auto nodeAt = [&](int step) {
    const SmallVector<StringRef> nodes = nodeNames(smaller.footprint->steps[step].op->getLoc());
    return nodes.empty() ? StringRef() : nodes.front();
  };
  for (const kernel::PlannedChain &chain : smaller.chains) {
    const bool holdsPeak =
        llvm::any_of(llvm::seq_inclusive(chain.first, chain.last), [&](int step) {
          return llvm::is_contained(llvm::split(peakLabel, ", "), nodeAt(step));
        });
    if (advice.rows() > 0 && !holdsPeak)
      continue;
    advice.set_first_node(nodeAt(chain.first).str());
    advice.set_last_node(nodeAt(chain.last).str());
    advice.set_rows(chain.rows);
  }
  return advice;
}

} // namespace

llvm::Error addAdvice(MemoryPlan &plan, Session &session) {
  auto stages = session.stagesTo(plan.stage());
  if (!stages)
    return stages.takeError();
  const auto banded = std::ranges::find(*stages, bandPass.str(), &records::Stage::pass);
  if (banded == stages->end() || plan.layout() != MemoryPlan::ONE_POOL || plan.steps().empty())
    return llvm::Error::success();
  auto before = session.load(banded->previous());
  if (!before)
    return before.takeError();
  const std::unique_ptr<kernel::BandPlanner> planner = plannerOf((*before)->ids.module());
  if (!planner)
    return llvm::Error::success();
  const kernel::BandPlan present =
      plan.has_budget() ? planner->fastestWithin(plan.budget()) : planner->smallestAtNoCost();
  int64_t limit = std::min(present.bytes, plan.pool_bytes());
  for (int64_t budget : {static_cast<int64_t>(adviceStep * limit), int64_t{0}})
    if (const kernel::BandPlan smaller = planner->fastestWithin(budget);
        smaller.bytes < limit && !smaller.chains.empty()) {
      *plan.add_advice() = adviceFor(smaller, present, plan.steps(plan.peak_step()).label());
      limit = smaller.bytes;
    }
  return llvm::Error::success();
}

llvm::Expected<MemoryPlan> planWithWholeTensors(const records::MemoryRequest &request,
                                                Session &session) {
  auto stages = session.stagesTo(request.stage());
  if (!stages)
    return stages.takeError();
  const auto first = std::ranges::find_if(*stages, savesMemory, &records::Stage::pass);
  if (first == stages->end())
    return MemoryPlan();
  llvm::Expected<OwnedModule> module = session.copy(first->previous());
  if (!module)
    return module.takeError();
  module->get()->removeAttr(krnl::memoryBudgetAttrName);
  records::Pipeline steps = pipelineOf({}, workLeftIn(module->get()));
  auto &all = *steps.mutable_steps();
  auto isSaving = [](const records::Step &step) { return savesMemory(stepName(step)); };
  all.erase(all.begin(), llvm::find_if(all, isSaving));
  all.erase(llvm::remove_if(all, isSaving), all.end());
  if (llvm::Error error = runToPool(module->get(), steps, session.observer()))
    return error;
  return planOf(module->get(), {.byName = {request.sizes().begin(), request.sizes().end()}});
}

llvm::Error measureFrontier(const records::FrontierRequest &request, Session &session,
                            function_ref<void(const records::Frontier &)> onPoint) {
  records::Recipe recipe = request.recipe();
  recipe.clear_memory_budget();
  auto cutBefore = [&](StringRef pass) {
    return compileToCut(recipe, session, std::bind_front(stepsBefore, pass));
  };
  llvm::Expected<Cut> cut = cutBefore(bandPass);
  auto loaded = cut ? session.load(cut->stage.key()) : cut.takeError();
  if (!loaded)
    return loaded.takeError();
  if (cut->rest.steps().empty())
    return badInput("the pipeline plans no pool");
  if (hasEdits(cut->rest))
    return badInput("other plans cannot be tried while there is an edit after {0}",
                    stepName(cut->rest.steps(0)));
  std::vector<std::optional<int64_t>> budgets{std::nullopt};
  if (auto planner = plannerOf((*loaded)->ids.module());
      planner && stepName(cut->rest.steps(0)) == bandPass)
    for (const kernel::BandPlan &plan : planner->frontier())
      budgets.emplace_back(plan.bytes);

  llvm::Expected<Trial> usual = compileWithin(std::nullopt, *cut, request.inputs(), session);
  if (!usual)
    return usual.takeError();
  FrontierSurvey survey(std::move(*usual), request.inputs(), session);
  const bool hasSmallerTiles = budgets.size() > 1 && hasLargeTiles((*loaded)->ids.module());
  for (auto [position, budget] : llvm::enumerate(budgets)) {
    if (llvm::Error error = survey.add(budget, *cut))
      return error;
    onPoint(survey.expecting(budgets.size() - position - 1 + hasSmallerTiles));
  }
  if (!hasSmallerTiles)
    return llvm::Error::success();

  cut = cutBefore(schedulePass);
  if (!cut)
    return cut.takeError();
  for (bool goesOn = !hasEdits(cut->rest); goesOn;) {
    const auto budget = static_cast<int64_t>(kernel::frontierStep * survey.leastBytes());
    if (llvm::Error error = survey.add(budget, *cut))
      return error;
    goesOn = budget > 0 && survey.leastBytes() <= budget;
    onPoint(survey.expecting(goesOn));
  }
  return llvm::Error::success();
}

} // namespace stairwell
