#ifndef STAIRWELL_ONNX_COMPOSITE
#define STAIRWELL_ONNX_COMPOSITE

include "compiler_core/frontends/onnx/ir/OnnxBase.td"

// An operator that is defined by other operators, in composites/. Its definition is both its shape
// rule and what onnx-decompose turns it into.
class Composite<string mnemonic, string summaryText, dag inputs,
                dag outputs = (outs Tensor:$output)> : Onnx_Op<mnemonic, summaryText, inputs> {
  let results = outputs;
  let rule = "inferFromDefinition(*this, shapes)";
}

def OptionalInt : OptionalAttr<SI64Attr>;
def OptionalFloat : OptionalAttr<F32Attr>;

defvar slidingAttributes = (ins OptionalInts:$dilations, OptionalInts:$kernel_shape,
                                OptionalInts:$pads, OptionalInts:$strides);
defvar convolutionAttributes =
    !con((ins StringOr<"NOTSET">:$auto_pad, IntOr<1>:$group), slidingAttributes);

#endif
