#include "compiler_core/backend/llvm/Throughput.h"

#include "compiler_core/backend/llvm/MachineCode.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/MCA/Context.h"
#include "llvm/MCA/InstrBuilder.h"

#include <deque>
#include <map>

using namespace llvm;

namespace stairwell {
namespace {

constexpr unsigned iterations = 200;
/// What is busy for this share of the cycles holds the loop up.
constexpr double saturated = 0.85;

struct Pressure : mca::HWEventListener {
  using HWEventListener::onEvent;

  void onEvent(const mca::HWInstructionEvent &event) override {
    if (event.Type == mca::HWInstructionEvent::Issued)
      for (const auto &[unit, cycles] :
           static_cast<const mca::HWInstructionIssuedEvent &>(event).UsedResources)
        busy[unit] += static_cast<double>(cycles.getNumerator()) / cycles.getDenominator();
  }

  std::map<mca::ResourceRef, double> busy;
};

std::string bottleneckOf(const Pressure &pressure, double microOps, double cycles,
                         const MCSchedModel &model) {
  SetVector<StringRef> units;
  for (const auto &[unit, busy] : pressure.busy)
    if (busy >= saturated * cycles)
      units.insert(model.getProcResource(unit.first)->Name);
  return !units.empty()                                      ? "the units " + join(units, ", ")
         : microOps / model.IssueWidth >= saturated * cycles ? "the width of dispatch"
                                                             : "a chain of dependences";
}

} // namespace

std::optional<Throughput> Throughput::of(ArrayRef<uint8_t> code, const krnl::Target &target) {
  const std::unique_ptr<TargetMachine> machine = createTargetMachine(target);
  const MCSubtargetInfo &cpu = *machine->getMCSubtargetInfo();
  const MCInstrInfo &known = *machine->getMCInstrInfo();
  if (!cpu.getSchedModel().isOutOfOrder() || !cpu.getSchedModel().hasInstrSchedModel())
    return std::nullopt;
  MCContext context(machine->getTargetTriple(), machine->getMCAsmInfo(),
                    machine->getMCRegisterInfo(), &cpu);
  const std::unique_ptr<MCDisassembler> reader(
      machine->getTarget().createMCDisassembler(cpu, context));
  const std::unique_ptr<MCInstrAnalysis> analysis(
      machine->getTarget().createMCInstrAnalysis(&known));
  const mca::InstrumentManager instruments(cpu, known);
  mca::InstrBuilder builder(cpu, known, *machine->getMCRegisterInfo(), analysis.get(), instruments,
                            /*CallLatency=*/100);
  std::deque<MCInst> decoded;
  SmallVector<std::unique_ptr<mca::Instruction>> body;
  double microOps = 0;
  for (uint64_t size = 0; !code.empty(); code = code.drop_front(size)) {
    MCInst &next = decoded.emplace_back();
    if (reader->getInstruction(next, size, code, 0, nulls()) != MCDisassembler::Success ||
        known.get(next.getOpcode()).isCall() || known.get(next.getOpcode()).isReturn() ||
        errorToBool(builder.createInstruction(next, {}).moveInto(body.emplace_back())))
      return std::nullopt;
    microOps += body.back()->getNumMicroOps();
  }
  if (body.empty())
    return std::nullopt;
  mca::CircularSourceMgr source(body, iterations);
  mca::CustomBehaviour behaviour(cpu, source, known);
  mca::Context hardware(*machine->getMCRegisterInfo(), cpu);
  const auto pipeline = hardware.createDefaultPipeline(
      mca::PipelineOptions(0, 0, 0, 0, 0, 0, /*NoAlias=*/true), source, behaviour);
  Pressure pressure;
  pipeline->addEventListener(&pressure);
  const std::optional<unsigned> cycles = expectedToOptional(pipeline->run());
  if (!cycles)
    return std::nullopt;
  return Throughput{static_cast<double>(*cycles) / iterations,
                    bottleneckOf(pressure, microOps * iterations, *cycles, cpu.getSchedModel())};
}

} // namespace stairwell
