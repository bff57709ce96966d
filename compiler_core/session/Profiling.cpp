#include "compiler_core/session/Profiling.h"

#include "compiler_core/backend/jit/KernelFaultWatch.h"
#include "compiler_core/backend/jit/PrintedText.h"
#include "compiler_core/engine/DefaultPipelines.h"
#include "compiler_core/engine/Steps.h"
#include "compiler_core/loops/ir/Target.h"
#include "compiler_core/queries/memory/PlanReader.h"
#include "compiler_core/queries/profile/KernelLabels.h"
#include "compiler_core/queries/profile/Roofs.h"
#include "compiler_core/queries/profile/Work.h"
#include "compiler_core/session/Cut.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/errors/Stopwatch.h"
#include "compiler_core/tensors/RequestedInputs.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace stairwell {
namespace {

using records::Profile;

/// Timers go in while each kernel is still one op, but after the last edit, which would drop them.
int stepsBeforeTimers(const records::Pipeline &pipeline) {
  constexpr StringLiteral lowerings[] = {
      "expand-contractions",    "lhlo-legalize-to-parallel-loops",
      "convert-krnl-to-affine", "build-entry-point",
      "lower-affine",           "convert-krnl-to-llvm"};
  std::optional<int> cut;
  for (auto [position, step] : llvm::enumerate(pipeline.steps())) {
    if (step.disabled())
      continue;
    if (step.has_edited_text() || step.by_tool() || step.takes_over())
      cut.reset();
    else if (!cut && llvm::is_contained(lowerings, stepName(step)))
      cut = position;
  }
  return cut.value_or(pipeline.steps_size());
}

double toMs(Timers::Clock::duration time) {
  return std::chrono::duration<double, std::milli>(time).count();
}

/// Adds a row for each timed op, with all that its IR tells.
void addKernels(Profile &result, const OpIds &ids, const ModelOutline &outline,
                ArrayRef<records::Tensor> inputs) {
  pooling::SizeChoice choice;
  for (const records::Tensor &input : inputs) {
    choice.shapes.emplace_back(input.shape().begin(), input.shape().end());
    records::TensorSpec &spec = *result.add_inputs();
    spec.set_name(input.name());
    spec.set_type(input.type());
    *spec.mutable_shape() = input.shape();
  }
  func::FuncOp entry = functionWithBuffers(ids.module());
  pooling::SizeEvaluator sizes(entry, choice);
  SymbolTableCollection symbols;
  for (Operation *op : timedOps(entry)) {
    Profile::Kernel &kernel = *result.add_kernels();
    auto addOps = [&](Operation *outermost) {
      Profile::Ops &ops = *kernel.add_ops();
      ops.set_first(ids.idOf(outermost));
      ops.set_last(ids.lastIdIn(outermost));
    };
    addOps(op);
    if (auto call = dyn_cast<func::CallOp>(op))
      addOps(symbols.lookupNearestSymbolFrom(op, call.getCalleeAttr()));
    labelKernel(op, outline, kernel);
    const Work work = workOf(op, sizes, symbols);
    if (work.flops)
      kernel.set_flops(*work.flops);
    if (work.bytes)
      kernel.set_bytes(*work.bytes);
    kernel.set_weight_bytes(std::min(work.weightBytes, kernel.bytes()));
  }
}

} // namespace

llvm::Expected<ProfiledProgram> ProfiledProgram::compile(const records::Recipe &recipe,
                                                         const records::Inputs &inputs,
                                                         Session &session) {
  llvm::Expected<Cut> cut = compileToCut(recipe, session, stepsBeforeTimers);
  if (!cut)
    return cut.takeError();
  llvm::Expected<OwnedModule> module = session.copy(cut->stage.key());
  if (!module)
    return module.takeError();
  func::FuncOp entry = functionWithBuffers(module->get());
  const std::vector<Operation *> ops = entry ? timedOps(entry) : std::vector<Operation *>();
  if (!entry || (ops.empty() && llvm::is_contained(workLeftIn(module->get()), "onnx")))
    return badInput("there are no loops or kernels to time in the IR after '{0}'",
                    cut->stage.pass());
  Timers::insert(module->get(), ops);
  if (llvm::Error error = runPipeline(module->get(), cut->rest, session.observer()))
    return error;
  llvm::Expected<Program> program =
      Program::compile(std::move(*module), session.observer(), Timers::functions());
  if (!program)
    return program.takeError();
  ProfiledProgram made(std::move(*program));
  if (llvm::Error error = resolveInputs(made.signature(), inputs).moveInto(made.inputs))
    return error;

  auto model = session.outlineFor(cut->stage.key());
  if (!model)
    return model.takeError();
  auto untimed = session.load(cut->stage.key());
  if (!untimed)
    return untimed.takeError();
  made.outline.mutable_roofs()->set_threads(krnl::Target::of((*untimed)->ids.module()).threads);
  made.outline.set_stage(cut->stage.key());
  addKernels(made.outline, (*untimed)->ids, *model, made.inputs);
  made.timers = std::make_unique<Timers>(made.outline.kernels_size());

  session.observer().begin("running the model");
  const KernelFaultWatch faults(made.program.executable(), session.observer());
  made.timers->beginRun();
  if (auto outputs = made.program.executable().run(made.inputs); !outputs)
    return outputs.takeError();
  made.timers->clearTotals();
  return made;
}

llvm::Error ProfiledProgram::run() {
  const Stopwatch watch;
  timers->beginRun();
  llvm::Error error = program.executable().runAgain();
  seconds += watch.seconds();
  outline.set_runs(outline.runs() + 1);
  return error;
}

Profile ProfiledProgram::profile() const {
  Profile result = outline;
  result.set_total_ms(1000 * seconds / result.runs());
  for (auto [kernel, total] : llvm::zip_equal(*result.mutable_kernels(), timers->totals())) {
    kernel.set_ms(toMs(total.time) / result.runs());
    kernel.set_calls(static_cast<double>(total.calls) / result.runs());
    if (kernel.has_flops())
      kernel.set_flops(kernel.flops() * kernel.calls());
    if (kernel.has_bytes())
      kernel.set_bytes(kernel.bytes() * kernel.calls());
  }
  for (const Timers::Event &each : timers->events()) {
    Profile::Event &event = *result.add_events();
    event.set_kernel(each.timer);
    event.set_start_ms(toMs(each.start));
    event.set_ms(toMs(each.time));
  }
  return result;
}

llvm::Expected<Profile> profile(const records::ProfileRequest &request, Session &session) {
  const PrintedText dropped;
  auto program = ProfiledProgram::compile(request.recipe(), request.inputs(), session);
  if (!program)
    return program.takeError();
  const Stopwatch watch;
  int runs = 0;
  do {
    if (llvm::Error error = program->run())
      return error;
    ++runs;
  } while (request.runs() > 0 ? runs < request.runs() : watch.seconds() < 1 && runs < 1000);
  Profile result = program->profile();
  session.observer().begin("measuring the machine");
  *result.mutable_roofs() = roofsOfMachine(result.roofs().threads(), request.measures_roofs());
  placeUnderRoofs(result);
  return result;
}

llvm::json::Object toJson(const Profile::Kernel &kernel) {
  auto ifKnown = [](bool isKnown, double number) {
    return isKnown ? llvm::json::Value(number) : nullptr;
  };
  return llvm::json::Object{{"name", kernel.name()},
                            {"nodes", llvm::json::Array(kernel.nodes())},
                            {"op", kernel.op()},
                            {"layer", kernel.layer()},
                            {"shapes", kernel.shapes()},
                            {"ms", kernel.ms()},
                            {"calls", kernel.calls()},
                            {"flops", ifKnown(kernel.has_flops(), kernel.flops())},
                            {"gflops", ifKnown(kernel.has_flops() && kernel.ms() > 0,
                                               kernel.flops() / kernel.ms() / 1e6)},
                            {"of_roof", kernel.ms() > 0 ? kernel.roof_ms() / kernel.ms() : 0},
                            {"roof", kernel.roof()},
                            {"bytes", ifKnown(kernel.has_bytes(), kernel.bytes())}};
}

llvm::Error saveChromeTrace(const Profile &profile, StringRef file) {
  llvm::json::Array events;
  for (const Profile::Event &event : profile.events()) {
    const Profile::Kernel &kernel = profile.kernels(event.kernel());
    events.push_back(llvm::json::Object{
        {"name", kernel.nodes().empty() ? kernel.name() : llvm::join(kernel.nodes(), ", ")},
        {"cat", "kernel"},
        {"ph", "X"},
        {"ts", 1000 * event.start_ms()},
        {"dur", 1000 * event.ms()},
        {"pid", 1},
        {"tid", 1},
        {"args", toJson(kernel)}});
  }
  const llvm::json::Value trace = llvm::json::Object{{"traceEvents", std::move(events)}};
  return writeFile(file, [&](raw_ostream &stream) { stream << trace << '\n'; });
}

} // namespace stairwell
