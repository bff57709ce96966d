include "compiler_core/frontends/onnx/ir/Composite.td"

def Onnx_IfOp : Onnx_Op<"If", "The results of one of two branches", (ins Tensor:$cond),
                        [RecursiveMemoryEffects]> {
  let results = (outs Variadic<AnyType>:$outputs);
  let regions = (region SizedRegion<1>:$then_branch, SizedRegion<1>:$else_branch);
  let hasVerifier = 1;
}

def Onnx_LoopOp : Onnx_Op<"Loop", "Repeats its body up to M times, while a condition holds",
    (ins TensorOrNone:$M, TensorOrNone:$cond, Variadic<AnyType>:$initial, OptionalInts:$joined),
    [RecursiveMemoryEffects]> {
  let description = [{
    The body takes the iteration's number, the condition and the carried values. It yields the next
    condition, the next carried values, and values to collect. The results are the last carried
    values, and then the collected ones, stacked along a new first axis. Results whose numbers are
    in `joined`, which is not ONNX's, are instead concatenated along the first axis, which may vary.
    What is yielded for a carried value in `joined` is appended to it.
  }];
  let results = (outs Variadic<AnyType>:$outputs);
  let regions = (region SizedRegion<1>:$body);
  let hasVerifier = 1;
}

def Onnx_ScanOp : Onnx_Op<"Scan", "Runs its body on each slice of some tensors, carrying a state",
    (ins Variadic<Tensor>:$inputs, SI64Attr:$num_scan_inputs, OptionalInts:$scan_input_axes,
         OptionalInts:$scan_input_directions, OptionalInts:$scan_output_axes,
         OptionalInts:$scan_output_directions), [RecursiveMemoryEffects]> {
  let results = (outs Variadic<Tensor>:$outputs);
  let regions = (region SizedRegion<1>:$body);
  let rule = "inferFromDefinition(*this, shapes)";
  let hasVerifier = 1;
}

def Onnx_RequireOp : Onnx_Op<"Require", "Ends the run with a message unless every element is true",
    (ins Tensor:$condition, StrAttr:$message), [MemoryEffects<[MemWrite]>]> {
  let results = (outs);
}

def Onnx_CustomOp : Onnx_Op<"Custom", "An operator that Stairwell does not know, and cannot compile",
    (ins Variadic<AnyType>:$inputs, StrAttr:$function_name, StringOr<"">:$domain_name), []> {
  let results = (outs Variadic<AnyType>:$outputs);
  let regions = (region VariadicRegion<AnyRegion>:$subgraphs);
  let rule = "((void)shapes, ::mlir::success())";
}
