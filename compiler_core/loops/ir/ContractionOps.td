include "compiler_core/loops/ir/KrnlDialect.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Krnl_ContractOp : Krnl_Op<"contract", [AttrSizedOperandSegments, RecursiveMemoryEffects,
                                           SingleBlock, NoTerminator]> {
  let summary = "A matrix product or convolution, computed in register tiles";
  let description = [{
    For each point of `batch`, `rows` and `columns`, sums over `depth` the product of

    - `lhs[lhsMap(batch..., rows..., depth...)]` and
    - `rhs[rhsMap(batch...), column / width, depth, column % width]`,

    where `depth` is flattened, and `width` is the last size of `rhs`: the columns are packed in
    panels, and the last panel is filled up. The epilogue gets the batch, row and column indices and
    the sum, and stores what it makes of them; it must write no element twice and neither operand.
    `expand-contractions` keeps the sums of `tileRows` rows and one panel in vector registers. The
    rest of the kernel's `#kernel.schedule` is in `config`, whose microkernel also says how two
    elements multiply.

    With a `decode` region, that gives each element of the right operand, from the indices of the
    depth, the panel and the column in the panel. The last may only be the last index of a load.
  }];
  // Bytecode holds attributes by position, in the order of their names. 0.1.0 has a unit first.
  let arguments = (ins Arg<AnyMemRef, "", [MemRead]>:$lhs, Arg<AnyMemRef, "", [MemRead]>:$rhs,
                       Variadic<Index>:$batch, Variadic<Index>:$rows, Index:$columns,
                       Variadic<Index>:$depth, Variadic<Index>:$symbols,
                       AffineMapAttr:$lhsMap, AffineMapAttr:$rhsMap,
                       ConfinedAttr<I64Attr, [IntPositive, IntMaxValue<64>]>:$tileRows,
                       OptionalAttr<AnyAttr>:$config);
  let regions = (region SizedRegion<1>:$epilogue, VariadicRegion<SizedRegion<1>>:$decode);
  let hasCustomAssemblyFormat = 1;
  let extraClassDeclaration = [{
    /// Null if it has none.
    mlir::Block *getDecoder() { return getDecode().empty() ? nullptr : &getDecode()[0].front(); }
    int64_t getPanelWidth() { return getRhs().getType().getShape().back(); }
  }];
  let hasVerifier = 1;
}

def Krnl_WordDotOp : Krnl_Op<"word_dot", [Pure, SameOperandsAndResultType] # ElementwiseMappable.traits> {
  let summary = "The sum of the products of the small integers in two words, as a microkernel makes it";
  let arguments = (ins StrAttr:$microkernel, SignlessIntegerLike:$left, SignlessIntegerLike:$right);
  let results = (outs SignlessIntegerLike:$result);
  let assemblyFormat = "$microkernel $left `,` $right attr-dict `:` type($result)";
}
