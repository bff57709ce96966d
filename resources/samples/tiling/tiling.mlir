// Choose "Transform script" as the pipeline, and step through the rewrites of its one pass.

func.func private @printMemrefF32(tensor<*xf32>)

func.func @main(%a: tensor<8x64xf32>, %b: tensor<64x8xf32>) -> tensor<8x8xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<8x8xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<8x8xf32>) -> tensor<8x8xf32>
  %product = linalg.matmul ins(%a, %b : tensor<8x64xf32>, tensor<64x8xf32>)
                           outs(%zeros : tensor<8x8xf32>) -> tensor<8x8xf32>
  %shown = tensor.cast %product : tensor<8x8xf32> to tensor<*xf32>
  call @printMemrefF32(%shown) : (tensor<*xf32>) -> ()
  return %product : tensor<8x8xf32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %product = transform.structured.match ops{["linalg.matmul"]} in %root
      : (!transform.any_op) -> !transform.any_op
    %rows, %outer = transform.structured.tile_using_for %product tile_sizes [4]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %tile, %inner = transform.structured.tile_using_for %rows tile_sizes [0, 0, 16]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.structured.vectorize %tile : !transform.any_op
    transform.yield
  }
}
