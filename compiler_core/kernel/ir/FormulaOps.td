include "compiler_core/kernel/ir/KernelInterfaces.td"
include "compiler_core/kernel/ir/ScheduleAttrs.td"
include "mlir/Dialect/Arith/IR/ArithBase.td"
include "mlir/IR/OpAsmInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

// Bytecode lays out an op's declared attributes by position, in the order of their names. Once an
// op is released, a further attribute must be left undeclared.

def Scalar : AnyTypeOf<[AnySignlessInteger, AnyFloat]>;

def Kernel_FormulaOp : Op<Kernel_Dialect, "formula", [Pure,
    DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmBlockArgumentNames"]>]> {
  let summary = "Tensors that are given element by element, and become one kernel";
  let description = [{
    ```mlir
    %y = kernel.formula "MatMul_Relu" (%i0 < 6, %i1 < 8, %k2 < 4) -> tensor<6x8xf32>[%i0, %i1] {
      %left = kernel.read %a[%i0, %k2] : tensor<6x4xf32>
      %right = kernel.read %b[%k2, %i1] : tensor<4x8xf32>
      %sum = kernel.dot %left, %right over(%k2) : f32
      %zero = arith.constant 0.0 : f32
      %relu = arith.maximumf %sum, %zero : f32
      kernel.yield %relu : f32
    }
    ```

    Each dimension runs from 0 to its extent. Each value in the body is a function of the dimensions
    that it uses, less those that it was folded over, so the body has no loops and no order: a value
    is computed where something needs it. Each result has the yielded value at the indices that
    follow its type, which must reach each of its elements once. The label names the kernel, and
    a second string may name the first node that it comes from.
  }];
  let arguments = (ins Variadic<Index>:$dynamic_extents, DenseI64ArrayAttr:$static_extents,
                       AffineMapArrayAttr:$result_maps, StrAttr:$label,
                       OptionalAttr<Kernel_ScheduleAttr>:$schedule);
  let results = (outs Variadic<AnyRankedTensor>:$results);
  let regions = (region SizedRegion<1>:$region);
  let hasCustomAssemblyFormat = 1;
  let hasRegionVerifier = 1;
  let hasCanonicalizeMethod = 1;
  let extraClassDeclaration = [{
    mlir::Block &getBody() { return getRegion().front(); }
    mlir::OperandRange getYielded() { return getBody().back().getOperands(); }
    unsigned getNumDims() { return getStaticExtents().size(); }
    llvm::SmallVector<mlir::OpFoldResult> getExtents();
  }];
}

class Kernel_BodyOp<string mnemonic, list<Trait> traits = []>
    : Op<Kernel_Dialect, mnemonic, traits # [NoMemoryEffect, HasParent<"FormulaOp">]>;

def Kernel_YieldOp : Kernel_BodyOp<"yield", [Terminator]> {
  let summary = "Gives one element of each result";
  let arguments = (ins Variadic<Scalar>:$values);
  let assemblyFormat = "$values attr-dict `:` type($values)";
}

defvar place = (ins AffineMapAttr:$map, Variadic<Index>:$map_operands,
                    DenseI64ArrayAttr:$static_sizes, Variadic<Index>:$dynamic_sizes);

def Kernel_ReadOp : Kernel_BodyOp<"read", [AttrSizedOperandSegments, Indexed]> {
  let summary = "One element of a tensor";
  let description = [{
    The indices are affine in the dimensions, with index values from outside the formula as symbols.
    Where a size is dynamic, the tensor's sizes follow `of`. An index may be out of range only where
    a `kernel.guard` or a `where` keeps the element from being needed.
  }];
  let arguments = !con((ins AnyRankedTensor:$tensor), place);
  let results = (outs Scalar:$result);
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

def Kernel_GatherOp : Kernel_BodyOp<"gather"> {
  let summary = "One element of a tensor, at indices that are computed";
  let description = "Unlike a read, it cannot take its element from a formula that is fused with it.";
  let arguments = (ins AnyRankedTensor:$tensor, Variadic<Index>:$indices);
  let results = (outs Scalar:$result);
  let assemblyFormat = "$tensor `[` $indices `]` attr-dict `:` type($tensor) `->` type($result)";
  let hasVerifier = 1;
}

def Kernel_InsideOp : Kernel_BodyOp<"inside", [AttrSizedOperandSegments, Indexed]> {
  let summary = "Whether each index is at least 0, and less than its size";
  let arguments = place;
  let results = (outs I1:$result);
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

def Kernel_GuardOp : Kernel_BodyOp<"guard", [AllTypesMatch<["value", "otherwise", "result"]>]> {
  let summary = "One of two values, of which only that one is computed";
  let arguments = (ins I1:$condition, Scalar:$value, Scalar:$otherwise);
  let results = (outs Scalar:$result);
  let assemblyFormat = "$value `where` $condition `else` $otherwise attr-dict `:` type($result)";
}

defvar range = (ins Variadic<Index>:$over, Optional<I1>:$where);
defvar rangeFormat = "`over` `` `(` $over `)` (`where` $where^)? attr-dict";

def Kernel_FoldOp : Kernel_BodyOp<"fold", [AttrSizedOperandSegments,
    RangedTypesMatchWith<"has the types of its terms", "results", "terms", "$_self">]> {
  let summary = "The sum, product, maximum or minimum of each term over some dimensions";
  let description = "Points at which `where` is false are left out. The order is not fixed.";
  let arguments = !con((ins AtomicRMWKindAttr:$kind, Variadic<Scalar>:$terms), range);
  let results = (outs Variadic<Scalar>:$results);
  let assemblyFormat = !strconcat("$kind $terms ", rangeFormat, " `:` type($results)");
  let hasVerifier = 1;
}

def Kernel_CountOp : Kernel_BodyOp<"count", [AttrSizedOperandSegments]> {
  let summary = "How many points a fold over these dimensions would take";
  let arguments = range;
  let results = (outs I64:$result);
  let assemblyFormat = rangeFormat;
}

def Kernel_DotOp : Kernel_BodyOp<"dot", [AttrSizedOperandSegments,
                                         AllTypesMatch<["left", "right", "result"]>]> {
  let summary = "A sum of products that may be computed in register tiles";
  let description = [{
    A matrix product or a convolution. Its columns are the last dimension that `right` uses and
    `left` does not. A point at which `where` is false counts as padding with zeros. With `words`,
    each operand holds several small numbers, and two multiply as the microkernel of that name does.
  }];
  let arguments = !con((ins OptionalAttr<StrAttr>:$words, Scalar:$left, Scalar:$right), range);
  let results = (outs Scalar:$result);
  let assemblyFormat = !strconcat("($words^)? $left `,` $right ", rangeFormat, " `:` type($result)");
  let hasVerifier = 1;
}

class WinogradOp<string mnemonic, dag more, list<Trait> traits = []> : Kernel_BodyOp<mnemonic, traits> {
  let arguments = !con((ins RankedTensorOf<[F32]>:$source, Variadic<Index>:$at, I64Attr:$tile,
                            DenseF32ArrayAttr:$points, DenseI64ArrayAttr:$pads), more);
  let results = (outs F32:$result);
  let hasVerifier = 1;
}

def Kernel_WinogradInputOp : WinogradOp<"winograd_input", (ins)> {
  let summary = "One point of a patch of an image, transformed for Winograd's algorithm";
  let description = [{
    The image is [batch, height, width, channels], with `pads` zeros above it and to its left. The
    indices are the point, the batch, the tile's row and column, and the channel. Tiles of 4 are
    evaluated at 0, at infinity, and at plus and minus each of `points`.
  }];
  let assemblyFormat = "$source `[` $at `]` attr-dict `:` type($source)";
}

def Kernel_WinogradOutputOp : WinogradOp<"winograd_output",
    (ins Variadic<RankedTensorOf<[F32]>>:$guard), [AttrSizedOperandSegments]> {
  let summary = "One output of a 3x3 convolution, from the products of its transformed patch";
  let description = [{
    The products are [points, batch, tile rows, tile columns, filters]. The indices are the batch,
    the row, the column and the filter.

    With a `guard`, an output whose rounding error may exceed 1e-4 of its window's sum of |x| |w| is
    summed directly instead. The guard is the image, the weights [9, channels, filters], each
    window's sums of scaled magnitudes and of their squares, and a table made from the weights.
  }];
  let assemblyFormat = [{
    $source `[` $at `]` (`guard` `` `(` $guard^ `:` type($guard) `)`)? attr-dict `:` type($source)
  }];
}
