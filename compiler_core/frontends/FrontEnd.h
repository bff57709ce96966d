#pragma once

#include "compiler_core/frontends/Dumps.h"
#include "compiler_core/frontends/Source.h"
#include "compiler_core/support/ir/Diagnostics.h"

namespace stairwell {

/// Takes the passes of a default pipeline, in order.
class PipelineBuilder {
public:
  /// A finishing pipeline has only what a module needs to become machine code.
  enum Level { Finishing, O0, O3 };

  explicit PipelineBuilder(Level level) : level(level) {}

  /// The passes from here on are in a part of the pipeline that the window labels so.
  void beginPhase(llvm::StringRef name) { phase = name; }
  /// A pass that runs at the level `least` and above.
  void add(llvm::StringRef pass, Level least = Finishing) {
    if (level < least)
      return;
    pipeline.add_steps()->set_pass(pass.str());
    phases.push_back(phase);
  }

  records::Pipeline pipeline;
  /// One for each step.
  std::vector<llvm::StringRef> phases;

private:
  llvm::StringRef phase;
  Level level;
};

/// What is known of a module when its pipeline is chosen.
struct Survey {
  mlir::ModuleOp module;
  std::vector<std::string> dialects;
  /// The front ends before this one that have work in it.
  std::vector<std::string> frontEnds{};

  bool hasAnyOf(llvm::ArrayRef<llvm::StringRef> wanted) const {
    return llvm::any_of(wanted,
                        [&](llvm::StringRef one) { return llvm::is_contained(dialects, one); });
  }
};

/// A kind of file, a kind of IR, or both. A folder of `frontends` whose `FrontEnd.cpp` defines
/// `const FrontEnd &FOLDERFrontEnd()` is built and registered; nothing else has to name it.
class FrontEnd {
public:
  /// How sure it is that a file is its own. The surest one gets it.
  enum Claim { None, ForWantOfAnother, BySignature, ByContents, ByName };

  struct ConstantOp {
    llvm::StringRef name, attribute;
  };

  /// Those of a lower `depth` lower their ops first.
  FrontEnd(llvm::StringLiteral name, int depth) : name(name), depth(depth) {}
  virtual ~FrontEnd() = default;

  virtual void addDialects(mlir::DialectRegistry &) const {}

  virtual Claim claim(llvm::StringRef /*path*/) const { return None; }
  /// Whether its files are stages as text, for `listDumps`, and not a module, for `read`.
  virtual bool isRecorded() const { return false; }
  /// Fills in the module and the format of a file that it has claimed.
  virtual llvm::Error read(const records::Recipe &, Source &, DiagnosticCollector &) const;
  virtual llvm::Expected<DumpsListed> listDumps(llvm::StringRef path, DumpSink) const;

  /// Every front end may fit the entry function to a recipe's inputs, whoever has read it: before
  /// the recipe's sizes are fixed, and after.
  virtual llvm::Error adaptToInputs(const records::Recipe &, Source &) const {
    return llvm::Error::success();
  }
  virtual llvm::Error bindInputs(const records::Recipe &, Source &) const {
    return llvm::Error::success();
  }

  /// Whether the module has ops for its passes.
  virtual bool hasWorkIn(const Survey &) const { return false; }
  /// Those that leave loops over buffers, or the ops of a deeper front end.
  virtual void addPasses(PipelineBuilder &) const {}
  /// One that gives unranked results their shapes; empty for none.
  virtual llvm::StringRef shapePass() const { return ""; }

  /// The op that its passes know as a constant tensor, if that is not `arith.constant`.
  virtual ConstantOp constantOp() const { return {}; }

  const llvm::StringLiteral name;
  const int depth;
};

void addFrontEnd(const FrontEnd &frontEnd);

/// By depth.
llvm::ArrayRef<const FrontEnd *> frontEnds();

const FrontEnd &frontEndFor(llvm::StringRef path);

} // namespace stairwell
