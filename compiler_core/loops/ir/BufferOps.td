include "compiler_core/loops/ir/KrnlDialect.td"
include "mlir/IR/BuiltinAttributeInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "mlir/Interfaces/ViewLikeInterface.td"

def Krnl_Buffer : ConfinedType<AnyMemRef, [
    CPred<"::llvm::cast<::mlir::MemRefType>($_self).getLayout().isIdentity()">],
    "contiguous memref", "::mlir::MemRefType">;

def Krnl_GetRefOp : Krnl_Op<"getref", [ViewLikeOpInterface]> {
  let summary = "A buffer inside a memory pool";
  let description = [{
    The buffer starts `offset` bytes into the pool. Two of these are different buffers even where
    they share bytes, so common subexpression elimination leaves them apart.
  }];
  let arguments = (ins MemRefRankOf<[I8], [1]>:$pool, I64:$offset, Variadic<Index>:$dynamicSizes);
  let results = (outs Res<Krnl_Buffer, "", [MemAlloc<DefaultResource>]>:$result);
  let extraClassDeclaration = "mlir::Value getViewSource() { return getPool(); }";
  let hasVerifier = 1;
  let hasCanonicalizer = 1;
}

def Krnl_ViewOp : Krnl_Op<"view", [Pure, ViewLikeOpInterface]> {
  let summary = "The same bytes in another shape";
  let description = "The view starts where its source does, and is no larger.";
  let arguments = (ins Krnl_Buffer:$source, Variadic<Index>:$dynamicSizes);
  let results = (outs Krnl_Buffer:$result);
  let assemblyFormat =
      "$source (`(` $dynamicSizes^ `)`)? attr-dict `:` type($source) `to` type($result)";
  let extraClassDeclaration = "mlir::Value getViewSource() { return getSource(); }";
  let hasVerifier = 1;
  let hasFolder = 1;
  let hasCanonicalizer = 1;
}

def Krnl_GlobalOp : Krnl_Op<"global", [Pure]> {
  let summary = "A constant buffer";
  let description = [{
    The constant is read in place, at an address that is a multiple of 64, and must not be written.
    Its name need not be unique.
  }];
  let arguments = (ins StrAttr:$name, ElementsAttr:$value);
  let results = (outs Krnl_Buffer:$result);
  let assemblyFormat = "$name `=` $value attr-dict `as` type($result)";
  let hasVerifier = 1;
}

def Krnl_MemcpyOp : Krnl_Op<"memcpy"> {
  let summary = "Copies the first bytes of one buffer to another";
  let arguments = (ins Arg<Krnl_Buffer, "", [MemWrite]>:$destination,
                       Arg<Krnl_Buffer, "", [MemRead]>:$source, I64:$bytes);
  let hasVerifier = 1;
}

def Krnl_ParameterOp : Krnl_Op<"parameter", [Pure]> {
  let summary = "An index that kernels take as an argument, even if it is a constant";
  let description = [{
    Nests that differ only in such indices share one kernel, as the layers do that each write
    their channels of one Concat. `convert-krnl-to-affine` removes it.
  }];
  let arguments = (ins Index:$index);
  let results = (outs Index:$result);
  let assemblyFormat = "$index attr-dict";
}

def Krnl_RequireOp : Krnl_Op<"require", [MemoryEffects<[MemWrite]>]> {
  let summary = "Ends the run with a message unless a condition holds";
  let description = [{
    The caller of the model gets the message, and everything that the run allocated is freed. It may
    stand at any depth of sequential code, but not in a parallel loop or a kernel.
  }];
  let arguments = (ins I1:$condition, StrAttr:$message);
  let assemblyFormat = "$condition `,` $message attr-dict";
  let hasCanonicalizeMethod = 1;
}
