include "compiler_core/frontends/onnx/ir/OnnxBase.td"

// Ops that no model holds, on words of 32 bits with several small integers in each.

def RowViewTrait : NativeOpTrait<"RowView"> { let cppNamespace = "::stairwell"; }

def Onnx_WordsOp : Onnx_Op<"Words", "The same bytes as i32, so that neighbours along the last axis share one",
    (ins Tensor:$X), [Pure, RowViewTrait]>;

def Onnx_BlockMatMulOp : Onnx_Op<"BlockMatMul",
    "MatMul of f32 with weights (code - zero) * scale, whose codes are [columns, blocks, words]",
    (ins Tensor:$A, Tensor:$codes, Tensor:$scales, TensorOrNone:$zeros, SI64Attr:$bits,
         StringOr<"unsigned">:$encoding)> {
  let description = [{
    A word holds codes of 2, 4 or 8 `bits`, from its low bits on. The `encoding` is `unsigned`,
    `signed`, or `centred` for unsigned codes less the middle of their range. Scales and zeros are
    [columns, blocks]. With the attribute `may_round`, the rows may be rounded to bytes first.
  }];
}

def Onnx_NibbleMatMulOp : Onnx_Op<"NibbleMatMul",
    "MatMul of rows of bytes with weights of 4 bits, both in blocks that have a scale",
    (ins Tensor:$A, Tensor:$a_scales, Tensor:$a_sums, Tensor:$codes, Tensor:$scales, TensorOrNone:$zeros)> {
  let description = [{
    `A` is [..., blocks, words] of signed bytes, whose scales and sums are [..., blocks, 1] of f32.
    The codes are [panels, blocks, words / 2, columns of a panel]; their bytes hold the first half
    of a block in the low bits, and the second in the high ones. Scales and zeros are [panels,
    blocks, columns of a panel], and a zero is 8 by default.
  }];
}
