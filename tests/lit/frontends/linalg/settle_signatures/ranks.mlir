// RUN: stairwell-opt %s --settle-signatures | FileCheck %s

// CHECK: func private @show(tensor<*xf32> {bufferization.access = "read"}, tensor<2xf32>)
func.func private @show(tensor<*xf32>, tensor<2xf32>)

// CHECK: func @outer({{.*}}) -> tensor<2xf32>
// CHECK: call @inner({{.*}}) : (tensor<2xf32>) -> tensor<2xf32>
func.func @outer(%x: tensor<2xf32>) -> tensor<*xf32> {
  %y = call @inner(%x) : (tensor<2xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// CHECK: func private @inner({{.*}}) -> tensor<2xf32>
func.func private @inner(%x: tensor<2xf32>) -> tensor<*xf32> {
  %y = tensor.cast %x : tensor<2xf32> to tensor<*xf32>
  return %y : tensor<*xf32>
}
