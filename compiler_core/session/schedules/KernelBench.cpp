#include "compiler_core/session/schedules/KernelBench.h"

#include "compiler_core/engine/DefaultPipelines.h"
#include "compiler_core/engine/Steps.h"
#include "compiler_core/kernel/schedule/Scheduler.h"
#include "compiler_core/kernel/transforms/fusion/Fusion.h"
#include "compiler_core/records/TensorComparison.h"
#include "compiler_core/records/TensorValues.h"
#include "compiler_core/session/Cut.h"
#include "compiler_core/session/schedules/Capture.h"
#include "compiler_core/session/schedules/Description.h"
#include "compiler_core/session/schedules/Turns.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/ir/NodeNames.h"
#include "compiler_core/tensors/RequestedInputs.h"

#include "llvm/Support/Path.h"

using namespace mlir;

namespace stairwell {
namespace {

using kernel::FormulaOp;
using Tensors = std::vector<records::Tensor>;

constexpr StringLiteral schedulingPass = "choose-schedules";
/// Plain loops take about a second for so many points.
constexpr double mostPlainPoints = 5e8;
constexpr double secondsOfTrial = 0.15;

int stepsToSchedules(const records::Pipeline &pipeline) {
  const auto step = llvm::find_if(pipeline.steps(), [](const records::Step &each) {
    return !each.disabled() && stepName(each) == schedulingPass;
  });
  return std::min<int>(step - pipeline.steps().begin() + 1, pipeline.steps_size());
}

/// The largest difference, as a share of the largest value. Sums in another order may differ a
/// little, and so may an integer that one is rounded to.
llvm::Expected<double> errorOf(const Tensors &actual, const Tensors &expected, FormulaOp formula) {
  const bool rounds = llvm::any_of(formula.getBody(), [](Operation &op) {
    return llvm::any_of(op.getResultTypes(), llvm::IsaPred<FloatType>);
  });
  double worst = 0;
  for (auto [got, wanted, result] : llvm::zip(actual, expected, formula.getResults())) {
    double largest = std::numeric_limits<float>::min();
    for (int64_t position : llvm::seq(elementCount(wanted)))
      if (const double value = std::abs(valueAt(wanted, position)); std::isfinite(value))
        largest = std::max(largest, value);
    const Type element = cast<ShapedType>(result.getType()).getElementType();
    const double allowed = isa<FloatType>(element)
                               ? largest * (element.getIntOrFloatBitWidth() < 32 ? 2e-2 : 1e-3)
                               : rounds;
    const TensorComparison comparison = compareTensors(got, wanted, {0, allowed});
    if (!comparison.incomparable.empty() || comparison.largestAbsoluteError > allowed)
      return badInput("with this schedule the kernel's results are wrong: {0}",
                      stairwell::describe(comparison, got, wanted));
    worst = std::max(worst, comparison.largestAbsoluteError / largest);
  }
  return worst;
}

double pointsOf(FormulaOp formula, const Tensors &inputs) {
  double fixed = 1, open = 1;
  for (int64_t extent : formula.getStaticExtents())
    fixed *= ShapedType::isStatic(extent) ? static_cast<double>(extent) : 1;
  for (Value extent : formula.getDynamicExtents())
    for (auto [value, given] : llvm::zip(LoneKernel::inputsOf(formula), inputs))
      open *= value == extent ? valueAt(given, 0) : 1;
  return fixed * open;
}

records::Steering onlySchedules(const records::Steering &steering) {
  records::Steering schedules;
  *schedules.mutable_schedules() = steering.schedules();
  return schedules;
}

} // namespace

llvm::Expected<std::shared_ptr<KernelBench>> KernelBench::of(const records::Recipe &recipe,
                                                             Session &session) {
  records::Recipe unsteered = recipe;
  unsteered.clear_steering();
  if (!recipe.steering().unfused().empty())
    *unsteered.mutable_steering()->mutable_unfused() = recipe.steering().unfused();
  llvm::Expected<Cut> cut = compileToCut(unsteered, session, stepsToSchedules);
  if (!cut)
    return cut.takeError();
  if (cut->stage.pass() != schedulingPass)
    return badInput("kernels get their schedules from {0}, which is not in this pipeline; -O3 has "
                    "it for ONNX, linalg, tosa and StableHLO",
                    schedulingPass);
  if (session.bench && session.bench->stage == cut->stage.key())
    return session.bench;
  session.bench.reset();
  llvm::Expected<OwnedModule> model = session.copy(cut->stage.key());
  if (!model)
    return model.takeError();
  return session.bench = std::make_shared<KernelBench>(
             std::move(*model), cut->stage.key(), llvm::sys::path::filename(recipe.file()).str());
}

KernelBench::KernelBench(OwnedModule model, std::string stage, std::string name)
    : model(std::move(model)), ids(this->model.get()), target(krnl::Target::of(ids.module())),
      stage(std::move(stage)), name(std::move(name)) {
  for (FormulaOp formula : kernel::formulasIn(ids.module()))
    kernels[kernel::keyOf(formula)].formulas.push_back(formula);
}

llvm::Expected<kernel::ScheduleAttr> KernelBench::scheduleOf(StringRef key,
                                                             const records::Steering &steering) {
  auto *known = kernels.find(key.str());
  if (known == kernels.end())
    return badInput("no kernel has the key '{0}'", key);
  FormulaOp formula = known->second.formulas.front();
  const auto given = steering.schedules().find(key.str());
  if (given == steering.schedules().end())
    return formula.getScheduleAttr();
  llvm::Expected<kernel::ScheduleAttr> schedule =
      kernel::parseSchedule(given->second, model.context());
  if (llvm::Error error = schedule
                              ? kernel::Schedule::of(*schedule).checkFor(kernel::Formula(formula))
                              : schedule.takeError())
    return withPlace("the schedule for " + key + " cannot be followed", std::move(error));
  return schedule;
}

llvm::Error KernelBench::describe(StringRef key, const records::Steering &steering,
                                  records::Schedules &into) {
  llvm::Expected<kernel::ScheduleAttr> schedule = scheduleOf(key, steering);
  if (!schedule)
    return schedule.takeError();
  Kernel &own = kernels[key.str()];
  records::Schedules::Kernel common;
  SetVector<StringRef> nodes;
  for (FormulaOp formula : own.formulas) {
    nodes.insert_range(nodeNames(formula.getLoc()));
    common.add_ops(ids.idOf(formula));
    common.add_last_ops(ids.lastIdIn(formula));
  }
  for (StringRef node : nodes)
    common.add_nodes(node.str());
  auto add = [&](StringRef itsKey, FormulaOp formula, kernel::ScheduleAttr itsSchedule) {
    records::Schedules::Kernel &described = *into.add_kernels() = common;
    described.set_key(itsKey.str());
    describeKernel(formula, itsSchedule, target, described);
  };
  add(key, own.formulas.front(), *schedule);
  for (StringRef node : nodeNames(own.formulas.front().getLoc()))
    into.mutable_kernels()->rbegin()->add_fused_nodes(node.str());
  if (schedule->getAlgorithm() != kernel::Algorithm::Winograd ||
      kernel::Formula(own.formulas.front()).winograd)
    return llvm::Error::success();

  common.set_part_of(key.str());
  const kernel::ScheduleWatch parts([&](FormulaOp part) {
    if (!kernel::Schedule::of(part.getScheduleAttr()).isProduct())
      return;
    wholes[kernel::keyOf(part)] = key;
    add(kernel::keyOf(part), part, part.getScheduleAttr());
  });
  return own.alone().pack(*schedule, onlySchedules(steering)).takeError();
}

llvm::Expected<records::Schedules> KernelBench::list(const records::Steering &steering) {
  records::Schedules all;
  for (const std::string &key : llvm::make_first_range(kernels))
    if (llvm::Error error = describe(key, steering, all))
      return error;
  // Convolutions that differ only in what is fused into them have equal products.
  llvm::StringSet<> seen;
  auto &listed = *all.mutable_kernels();
  listed.erase(
      llvm::remove_if(listed, [&](const auto &each) { return !seen.insert(each.key()).second; }),
      listed.end());
  records::Steering &own = *all.mutable_steering();
  for (const auto &[key, schedule] : steering.schedules())
    if (seen.contains(key))
      (*own.mutable_schedules())[key] = schedule;
  *own.mutable_unfused() = steering.unfused();
  own.set_model(name);
  own.set_cpu(target.cpu);
  own.set_threads(target.threads);
  all.set_l1_bytes(target.l1Bytes);
  all.set_l2_bytes(target.l2Bytes);
  return all;
}

llvm::Error KernelBench::captureInputs(const records::Inputs &inputs, Observer &observer) {
  if (capturedFor == Store::keyOf("", inputs))
    return llvm::Error::success();
  observer.begin("running the model for its kernels' inputs");
  auto captured = captureInputsOf(
      llvm::map_to_vector(kernels, [](auto &each) { return each.second.formulas.front(); }),
      ids.module(), inputs);
  if (!captured)
    return captured.takeError();
  for (auto [own, tensors] : llvm::zip(llvm::make_second_range(kernels), *captured)) {
    own.inputs = std::move(tensors);
    own.expected.reset();
  }
  capturedFor = Store::keyOf("", inputs);
  return llvm::Error::success();
}

llvm::Expected<Tensors> KernelBench::run(Kernel &kernel, Executable &code) {
  if (!kernel.inputs) {
    if (!llvm::all_of(LoneKernel::inputsOf(kernel.formulas.front()), [](Value input) {
          return !input.getType().isIndex() && (!isa<ShapedType>(input.getType()) ||
                                                cast<ShapedType>(input.getType()).hasStaticShape());
        }))
      return badInput(
          "this kernel cannot run alone, since it is in a loop or a branch, and has dynamic sizes");
    if (llvm::Error error = resolveInputs(code.signature(), {}).moveInto(kernel.inputs))
      return error;
  }
  // Its own module has no unsigned types.
  for (auto [tensor, spec] : llvm::zip(*kernel.inputs, code.signature().inputs()))
    tensor.set_type(spec.type());
  return code.run(*kernel.inputs);
}

llvm::Expected<KernelBench::Checked> KernelBench::build(StringRef key,
                                                        const records::Steering &steering,
                                                        const records::Inputs &inputs,
                                                        Observer &observer) {
  llvm::Expected<kernel::ScheduleAttr> schedule = scheduleOf(key, steering);
  if (llvm::Error error = schedule ? captureInputs(inputs, observer) : schedule.takeError())
    return error;
  Kernel &own = kernels[key.str()];
  FormulaOp formula = own.formulas.front();
  observer.begin("trying a schedule for " + formula.getLabel());
  Checked checked;
  if (llvm::Error error =
          own.alone().compile(*schedule, onlySchedules(steering)).moveInto(checked.version))
    return error;
  llvm::Expected<Tensors> actual = run(own, *checked.version->code);
  if (!actual)
    return actual.takeError();
  if (!own.expected) {
    own.expectsDefault = pointsOf(formula, *own.inputs) > mostPlainPoints;
    auto plain = own.alone().compile(own.expectsDefault ? formula.getScheduleAttr() : nullptr, {});
    if (llvm::Error error =
            plain ? run(own, *(*plain)->code).moveInto(own.expected) : plain.takeError())
      return error;
  }
  checked.isAgainstDefault = own.expectsDefault;
  if (llvm::Error error = errorOf(*actual, *own.expected, formula).moveInto(checked.error))
    return error;
  return checked;
}

llvm::Expected<records::Trial> KernelBench::attempt(const records::TrialRequest &request,
                                                    Observer &observer) {
  records::Steering steering = request.recipe().steering();
  if (!kernels.contains(request.key()) && !wholes.contains(request.key()))
    if (llvm::Error error = list(steering).takeError())
      return error;
  (*steering.mutable_schedules())[request.key()] = request.schedule();
  const std::string key = wholes.contains(request.key()) ? wholes[request.key()] : request.key();
  llvm::Expected<Checked> tried = build(key, steering, request.inputs(), observer);
  llvm::Expected<Checked> usual =
      tried ? build(key, {}, request.inputs(), observer) : tried.takeError();
  auto turns = usual ? Turns::of(*usual->version->code, *tried->version->code, secondsOfTrial,
                                 evictedBytes())
                     : usual.takeError();
  if (!turns)
    return turns.takeError();
  records::Trial trial;
  trial.set_key(request.key());
  trial.set_schedule(request.schedule());
  trial.set_ms(turns->ms[1]);
  trial.set_ratio(turns->ratio.ratio);
  trial.set_spread(turns->ratio.spread);
  trial.set_error(tried->error);
  trial.set_is_checked_against_default(tried->isAgainstDefault);
  return trial;
}

} // namespace stairwell
