include "compiler_core/dialects/onnx/OnnxBase.td"

// Ops that no model holds: -O3 makes them to choose a layout or an algorithm.

defvar slidingAttributes = (ins StringOr<"NOTSET">:$auto_pad, OptionalInts:$dilations,
                                OptionalInts:$kernel_shape, OptionalInts:$pads, OptionalInts:$strides);

def Onnx_ChannelsLastConvOp : Onnx_Op<"ChannelsLastConv",
    "Conv of [batch, spatial..., channels] with weights [kernel..., channels of a group, filters]",
    !con((ins Tensor:$X, Tensor:$W, IntOr<1>:$group), slidingAttributes)>;

class ChannelsLastPoolOp<string mnemonic, string summary, dag attributes>
    : Onnx_Op<mnemonic, summary, !con((ins Tensor:$X, IntOr<0>:$ceil_mode), attributes, slidingAttributes)> {
  let rule = "inferChannelsLastPool(*this, shapes)";
}

def Onnx_ChannelsLastAveragePoolOp : ChannelsLastPoolOp<"ChannelsLastAveragePool",
    "AveragePool of [batch, spatial..., channels]", (ins IntOr<0>:$count_include_pad)>;
def Onnx_ChannelsLastMaxPoolOp : ChannelsLastPoolOp<"ChannelsLastMaxPool",
    "MaxPool of [batch, spatial..., channels]", (ins)>;

def Onnx_PackColumnsOp : Onnx_Op<"PackColumns",
    "Cuts [..., depth, columns] into [..., panels, depth, width], filling the last panel with zeros",
    (ins Tensor:$input, SI64Attr:$width)>;

def Onnx_PackedMatMulOp : Onnx_Op<"PackedMatMul",
    "MatMul whose right operand, of `columns` columns, is packed in panels; for `bytes`, see krnl.contract",
    (ins Tensor:$A, Tensor:$panels, Tensor:$columns, SI64Attr:$tile_rows, UnitAttr:$bytes)>;

def Onnx_PackedConvOp : Onnx_Op<"PackedConv",
    "ChannelsLastConv without padding, whose weights are [groups, panels, kernel x channels, width]",
    (ins Tensor:$X, Tensor:$panels, SI64Attr:$filters, SI64Attr:$tile_rows,
         I64ArrayAttr:$kernel_shape, OptionalInts:$dilations, OptionalInts:$strides)>;

// Bytecode lays out an op's declared attributes by position, so stored stages fix their number.
// `points`, and the output's `pads`, are therefore left undeclared.

def Onnx_WinogradInputOp : Onnx_Op<"WinogradInput",
    "The transformed patches [points, batch, tile rows, tile columns, channels] of a 3x3 convolution",
    (ins Tensor:$X, SI64Attr:$tile, I64ArrayAttr:$pads)> {
  let description = [{
    Tiles of 4 are evaluated at 0, at infinity, and at plus and minus each of `points`, which is
    `array<f32: 1.0, 2.0>` if absent.
  }];
}

def Onnx_WinogradNormsOp : Onnx_Op<"WinogradNorms",
    "The sums of scaled magnitudes and of their squares [batch, 2, rows, columns] in each tile's windows",
    (ins Tensor:$X, Tensor:$scales, SI64Attr:$tile, I64ArrayAttr:$pads)>;

def Onnx_WinogradOutputOp : Onnx_Op<"WinogradOutput",
    "The image, of the height and width in `size`, that transformed tiles stand for",
    (ins Tensor:$tiles, Tensor:$size, Variadic<Tensor>:$guard, SI64Attr:$tile)> {
  let description = [{
    With a `guard`, an output whose rounding error may exceed 1e-4 of its window's sum of |x| |w| is
    summed directly instead. The guard is the input image, the weights [9, channels, filters], the
    image's `onnx.WinogradNorms`, and the table of the weights that `onnx-pack-weights` makes.
    It has the `pads` and `points` of its `onnx.WinogradInput`.
  }];
  let extraClassDeclaration = [{
    mlir::Value getX() { return getGuard()[0]; }
    mlir::Value getW() { return getGuard()[1]; }
    mlir::Value getNorms() { return getGuard()[2]; }
    mlir::Value getTable() { return getGuard()[3]; }
  }];
}
