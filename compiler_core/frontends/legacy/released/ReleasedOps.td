include "compiler_core/frontends/onnx/ir/OnnxBase.td"

// The ops in which 0.1.0 held its kernels. They are defined only so that its stages can be read, and
// Migration.cpp replaces them at once. Bytecode holds their attributes by position.

def Onnx_FusedOp : Onnx_Op<"Fused", "Ops that became one kernel", (ins), [RecursiveMemoryEffects]> {
  let results = (outs Variadic<Tensor>:$outputs);
  let regions = (region SizedRegion<1>:$body);
  let hasVerifier = 1;
}

def Onnx_PackColumnsOp : Onnx_Op<"PackColumns",
    "Cuts [..., depth, columns] into [..., panels, depth, width], filling the last panel with zeros",
    (ins Tensor:$input, SI64Attr:$width)>;
def Onnx_PackedMatMulOp : Onnx_Op<"PackedMatMul",
    "MatMul whose right operand, of `columns` columns, is packed in panels",
    (ins Tensor:$A, Tensor:$panels, Tensor:$columns, SI64Attr:$tile_rows, UnitAttr:$bytes)>;
def Onnx_PackedConvOp : Onnx_Op<"PackedConv",
    "ChannelsLastConv without padding, whose weights are [groups, panels, kernel x channels, width]",
    (ins Tensor:$X, Tensor:$panels, SI64Attr:$filters, SI64Attr:$tile_rows,
         I64ArrayAttr:$kernel_shape, OptionalInts:$dilations, OptionalInts:$strides)>;

def Onnx_WinogradInputOp : Onnx_Op<"WinogradInput",
    "The transformed patches [points, batch, tile rows, tile columns, channels] of a 3x3 convolution",
    (ins Tensor:$X, SI64Attr:$tile, I64ArrayAttr:$pads)>;
def Onnx_WinogradOutputOp : Onnx_Op<"WinogradOutput",
    "The image, of the height and width in `size`, that transformed tiles stand for",
    (ins Tensor:$tiles, Tensor:$size, SI64Attr:$tile)>;
