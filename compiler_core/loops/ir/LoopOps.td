include "compiler_core/loops/ir/KrnlTypes.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

// Effects on this resource keep schedules from being merged or dropped, without touching memory.
def Krnl_Schedules : Resource<"::stairwell::krnl::ScheduleResource">;
defvar Krnl_MarksLoop = [MemWrite<Krnl_Schedules>];
defvar Krnl_MakesLoop = [MemAlloc<Krnl_Schedules>];

def Krnl_DefineLoopsOp : Krnl_Op<"define_loops"> {
  let summary = "Names some loops";
  let description = [{
    `%loops:2 = krnl.define_loops 2` gives names that a schedule can transform and that
    `krnl.iterate` gives bounds to.
  }];
  let results = (outs Res<Variadic<Krnl_Loop>, "", Krnl_MakesLoop>:$loops);
  let builders = [OpBuilder<(ins "unsigned":$count), [{
    $_state.types.append(count, $_builder.getType<LoopType>());
  }]>];
  let hasCustomAssemblyFormat = 1;
}

def Krnl_OptimizeLoopsOp : Krnl_Op<"optimize_loops", [SingleBlock, NoRegionArguments,
                                                      RecursiveMemoryEffects]> {
  let summary = "Holds a schedule";
  let description = [{
    The region holds `krnl.block`, `permute`, `unroll`, `vectorize` and `parallel`, and returns the
    loops that result. Canonicalisation removes a schedule that changes nothing.
  }];
  let results = (outs Variadic<Krnl_Loop>:$loops);
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = "$region attr-dict `:` functional-type(operands, results)";
  let hasRegionVerifier = 1;
  let hasCanonicalizeMethod = 1;
}

def Krnl_ReturnLoopsOp : Krnl_Op<"return_loops", [Pure, Terminator, HasParent<"OptimizeLoopsOp">]> {
  let summary = "Ends a schedule with the loops that it leaves";
  let arguments = (ins Variadic<Krnl_Loop>:$loops);
  let assemblyFormat = "$loops attr-dict";
}

def Krnl_BlockOp : Krnl_Op<"block"> {
  let summary = "Splits a loop into tiles";
  let description = [{
    Gives a loop over tiles of `size` iterations and a loop within one tile, which together take the
    place of the operand. The last tile is shorter where `size` does not divide the range.
  }];
  let arguments = (ins Krnl_Loop:$loop, ConfinedAttr<I64Attr, [IntPositive]>:$size);
  let results = (outs Res<Krnl_Loop, "", Krnl_MakesLoop>:$tiles,
                      Res<Krnl_Loop, "", Krnl_MakesLoop>:$within);
  let assemblyFormat = "$loop $size attr-dict `:` functional-type($loop, results)";
}

def Krnl_PermuteOp : Krnl_Op<"permute"> {
  let summary = "Reorders loops";
  let description = [{
    Among the places that these loops hold in their nest, operand `i` takes place `positions[i]`;
    0 is outermost. Nothing checks that the body allows the new order.
  }];
  let arguments = (ins Arg<Variadic<Krnl_Loop>, "", Krnl_MarksLoop>:$loops,
                       DenseI64ArrayAttr:$positions);
  let assemblyFormat = "`(` $loops `)` $positions attr-dict `:` type($loops)";
  let hasVerifier = 1;
}

def Krnl_UnrollOp : Krnl_Op<"unroll"> {
  let summary = "Unrolls a loop";
  let description = [{
    Repeats the body `factor` times in each iteration. With no factor it unrolls the whole loop,
    which must have constant bounds or be the loop within a tile.
  }];
  let arguments = (ins Arg<Krnl_Loop, "", Krnl_MarksLoop>:$loop,
                       OptionalAttr<ConfinedAttr<I64Attr, [IntPositive]>>:$factor);
  let assemblyFormat = "$loop (`,` $factor^)? attr-dict `:` qualified(type($loop))";
}

def Krnl_VectorizeOp : Krnl_Op<"vectorize"> {
  let summary = "Asks for a loop to run in vector lanes";
  let description = [{
    Leaves `krnl.vectorize = width` on the loop, for the pass `vectorize-marked-loops`.
  }];
  let arguments = (ins Arg<Krnl_Loop, "", Krnl_MarksLoop>:$loop,
                       ConfinedAttr<I64Attr, [IntPositive]>:$width);
  let assemblyFormat = "$loop `,` $width attr-dict `:` qualified(type($loop))";
}

def Krnl_ParallelOp : Krnl_Op<"parallel"> {
  let summary = "Shares loops among threads";
  let description = [{
    The loops must be adjacent in their nest, and become one `affine.parallel`. Nothing checks that
    their iterations are independent.
  }];
  let arguments = (ins Arg<Variadic<Krnl_Loop>, "", Krnl_MarksLoop>:$loops);
  let assemblyFormat = "`(` $loops `)` attr-dict `:` type($loops)";
}

def Krnl_IterateOp : Krnl_Op<"iterate", [AffineScope, AttrSizedOperandSegments,
                                         RecursiveMemoryEffects,
                                         SingleBlockImplicitTerminator<"YieldOp">]> {
  let summary = "A loop nest";
  let description = [{
    Runs the body for each point of the ranges after `with`, whose upper bounds are excluded. The
    first list gives the loops that are really run, outermost first: the same loops, or what a
    schedule made of them. Values in `iter_args` are carried through all the loops.

    ```mlir
    %sum = krnl.iterate(%k) with (%k -> %i = 0 to %n) iter_args(%partial = %zero) -> (f32) {
      %element = affine.load %x[%i] : memref<?xf32>
      %next = arith.addf %partial, %element : f32
      krnl.yield %next : f32
    }
    ```
  }];
  // `staticBounds` holds a lower and an upper bound for each loop; kDynamic stands for an operand.
  let arguments = (ins Variadic<Krnl_Loop>:$scheduledLoops, Variadic<Krnl_Loop>:$loops,
                       Variadic<Index>:$dynamicBounds, Variadic<AnyType>:$inits,
                       DenseI64ArrayAttr:$staticBounds);
  let results = (outs Variadic<AnyType>:$results);
  let regions = (region SizedRegion<1>:$region);
  let extraClassDeclaration = [{
    llvm::SmallVector<mlir::OpFoldResult> getLowerBounds();
    llvm::SmallVector<mlir::OpFoldResult> getUpperBounds();
    mlir::Block::BlockArgListType getInductionVars() {
      return getBody()->getArguments().take_front(getLoops().size());
    }
    mlir::Block::BlockArgListType getRegionIterArgs() {
      return getBody()->getArguments().drop_front(getLoops().size());
    }
  }];
  let hasCustomAssemblyFormat = 1;
  let hasRegionVerifier = 1;
  let hasFolder = 1;
}

def Krnl_YieldOp : Krnl_Op<"yield", [Pure, Terminator, ParentOneOf<["IterateOp", "ContractOp"]>]> {
  let summary = "Ends an iteration, with the values that it carries to the next, or gives a decoded weight";
  let arguments = (ins Variadic<AnyType>:$values);
  let builders = [OpBuilder<(ins), [{ build($_builder, $_state, mlir::ValueRange()); }]>];
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
}
