include "mlir/Pass/PassBase.td"

def OptimizeMemoryPools : Pass<"optimize-memory-pools", "mlir::ModuleOp"> {
  let summary = "Lets buffers that are never alive together share bytes";
  let description = [{
    An elementwise result first takes over an input that dies there, and becomes a `krnl.view` of
    it. The other buffers get offsets by their lifetimes. With dynamic sizes the strategy chooses
    which buffer lies above which, and the offsets, computed at entry, are right for every size.

    A pool over the module's `krnl.memory_budget` is an error.

    The pool is marked with its strategy, and is not planned again. No later pass may move a memory
    access from one loop nest to another.
  }];
  let options = [
    Option<"strategy", "strategy", "std::string", [{"search"}],
           "no-reuse, first-fit, greedy-by-size or search">,
    Option<"budget", "budget", "int64_t", "3000",
           "The search's limit, in millions of steps">,
    Option<"inPlace", "in-place", "bool", "true",
           "Let elementwise results take over dead inputs (never with no-reuse)">,
    ListOption<"typicalSizes", "typical-sizes", "std::string",
               "NAME:VALUE for the dynamic sizes at which the pool should be smallest">,
    Option<"poison", "poison", "bool", "false",
           "Fill each buffer with NaN or -1 before and after its life, so that a wrong lifetime "
           "changes the result">
  ];
  let dependentDialects = ["::stairwell::krnl::KrnlDialect", "::mlir::scf::SCFDialect"];
}
