include "compiler_core/kernel/ir/KernelDialect.td"
include "mlir/IR/BuiltinAttributeInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Kernel_BandsOp : Op<Kernel_Dialect, "bands", [Pure, SingleBlock]> {
  let summary = "A chain of formulas that run a few rows at a time";
  let description = [{
    ```mlir
    %y = kernel.bands of 4 along 0 -> tensor<56x56x24xf32> {
      %wide = kernel.formula "Expand" ...
      %narrow = kernel.formula "Project" ...
      kernel.keep %narrow : tensor<56x56x24xf32>
    }
    ```

    It computes what its formulas do, but only the tensors that it keeps ever exist whole. In each
    round the last formula advances by `rows` along its dimension `dim`, and each of the others as
    far as its readers then need. Rows that the next round reads again are saved, so nothing is
    computed twice. Views such as `onnx.Words`, which keep all axes but the last, may stand between
    the formulas. So may a `kernel.assemble` that joins along another axis than the rows; a part
    can then be in place only if a formula of the chain computes it and nothing else reads it.
  }];
  let arguments = (ins ConfinedAttr<I64Attr, [IntPositive, IntMaxValue<1073741824>]>:$rows,
                       ConfinedAttr<I64Attr, [IntNonNegative]>:$dim);
  let results = (outs Variadic<AnyRankedTensor>:$results);
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = "`of` $rows `along` $dim `->` type($results) attr-dict-with-keyword $region";
  let hasRegionVerifier = 1;
  let extraClassDeclaration = [{
    mlir::OperandRange getKept() { return getBody()->back().getOperands(); }
  }];
}

def Kernel_KeepOp : Op<Kernel_Dialect, "keep", [Pure, Terminator, HasParent<"BandsOp">]> {
  let summary = "Names the tensors of a chain that are stored whole";
  let arguments = (ins Variadic<AnyRankedTensor>:$tensors);
  let assemblyFormat = "$tensors attr-dict `:` type($tensors)";
}

def Kernel_AssembleOp : Op<Kernel_Dialect, "assemble", [Pure]> {
  let summary = "A tensor whose parts are computed where they belong";
  let description = [{
    With no `fill` it joins its parts along the axis `at[0]`. With one, it has a single part, which
    starts at the indices `at`, and the rest is filled.

    The kernels of the parts that `in_place` numbers write straight into the result's buffer, and
    their other readers find them there. Other parts are copied, and so is one that some kernel
    cannot reach inside a larger buffer. Only `convert-onnx-to-krnl` lowers it.
  }];
  let arguments = (ins Variadic<AnyStaticShapeTensor>:$parts, DenseI64ArrayAttr:$at,
                       DenseI64ArrayAttr:$in_place, OptionalAttr<TypedAttrInterface>:$fill);
  let results = (outs AnyStaticShapeTensor:$result);
  let assemblyFormat = [{
    $parts `at` $at `in_place` $in_place attr-dict `:` type($parts) `->` type($result)
  }];
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    /// The indices at which each part starts.
    llvm::SmallVector<llvm::SmallVector<int64_t, 4>> getCorners();
  }];
}
