// RUN: not stairwell-opt --onnx-decompose --split-input-file %s 2>&1 | FileCheck %s

// CHECK: error: {{.*}}the model uses what Stairwell does not support:
// CHECK-NEXT: Frobnicate, in node 'third'
// CHECK-NEXT: com.example.Warp, in node 'first' and 1 more
// CHECK-NEXT: the element type f8E8M0FNU, in node 'third'
func.func @unsupported(%x: tensor<2xf32>) -> tensor<2xf8E8M0FNU> {
  %0 = "onnx.Custom"(%x) {function_name = "Warp", domain_name = "com.example"} : (tensor<2xf32>) -> tensor<2xf32> loc("first")
  %1 = "onnx.Custom"(%0) {function_name = "Warp", domain_name = "com.example"} : (tensor<2xf32>) -> tensor<2xf32> loc("second")
  %2 = "onnx.Frobnicate"(%1) : (tensor<2xf32>) -> tensor<2xf8E8M0FNU> loc("third")
  return %2 : tensor<2xf8E8M0FNU>
}

// -----

// CHECK: error: {{.*}}ReduceL2 node 'norm': {{.*}} give the value of input 'axes' with --input
func.func @axes_from_an_input(%x: tensor<2x3xf32>, %axes: tensor<1xi64> {onnx.name = "axes"}) -> tensor<*xf32> {
  %0 = "onnx.ReduceL2"(%x, %axes) : (tensor<2x3xf32>, tensor<1xi64>) -> tensor<*xf32> loc("norm")
  return %0 : tensor<*xf32>
}

// -----

// CHECK: error: {{.*}}Einsum node 'product': the equation "ij,jk->iq" does not fit the inputs
func.func @bad_equation(%x: tensor<2x2xf32>) -> tensor<*xf32> {
  %0 = "onnx.Einsum"(%x, %x) {equation = "ij,jk->iq"} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<*xf32> loc("product")
  return %0 : tensor<*xf32>
}
