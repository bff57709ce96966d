// RUN: stairwell-opt --onnx-fold-constants=max-growth=64 %s | FileCheck %s

// CHECK-LABEL: @weights
// CHECK-NEXT: onnx.Constant dense<{{\[}}[2.000000e+00, 8.000000e+00], [4.000000e+00, 1.000000e+01], [6.000000e+00, 1.200000e+01]]> : tensor<3x2xf32>
// CHECK-NEXT: return
func.func @weights() -> tensor<*xf32> {
  %squares = onnx.Constant dense<[[1, 4, 9], [16, 25, 36]]> : tensor<2x3xui8>
  %two = onnx.Constant dense<2.0> : tensor<f32>
  %0 = "onnx.Cast"(%squares) {to = f32} : (tensor<2x3xui8>) -> tensor<*xf32>
  %1 = "onnx.Sqrt"(%0) : (tensor<*xf32>) -> tensor<*xf32>
  %2 = "onnx.Transpose"(%1) : (tensor<*xf32>) -> tensor<*xf32>
  %3 = "onnx.Mul"(%2, %two) : (tensor<*xf32>, tensor<f32>) -> tensor<*xf32>
  return %3 : tensor<*xf32>
}

// CHECK-LABEL: @division_does_not_trap
// CHECK-DAG: dense<[0, -9223372036854775808, -2]> : tensor<3xi64>
// CHECK-DAG: dense<[0, -128, -2]> : tensor<3xi8>
func.func @division_does_not_trap() -> (tensor<3xi64>, tensor<3xi8>) {
  %a = onnx.Constant dense<[1, -9223372036854775808, -7]> : tensor<3xi64>
  %b = onnx.Constant dense<[0, -1, 3]> : tensor<3xi64>
  %c = onnx.Constant dense<[1, -128, -7]> : tensor<3xi8>
  %d = onnx.Constant dense<[0, -1, 3]> : tensor<3xi8>
  %0 = "onnx.Div"(%a, %b) : (tensor<3xi64>, tensor<3xi64>) -> tensor<3xi64>
  %1 = "onnx.Div"(%c, %d) : (tensor<3xi8>, tensor<3xi8>) -> tensor<3xi8>
  return %0, %1 : tensor<3xi64>, tensor<3xi8>
}

// CHECK-LABEL: @shape_chain
// CHECK-NEXT: onnx.Constant dense<7> : tensor<i64>
// CHECK-NEXT: onnx.Sizes {{.*}}%arg0 {values = ["7 * dim(0, 0)", "7 * dim(0, 1)", "49"]}
// CHECK-NEXT: return
func.func @shape_chain(%x: tensor<?x?x7xf32>) -> (tensor<*xi64>, tensor<*xi64>) {
  %last = onnx.Constant dense<-1> : tensor<i32>
  %0 = "onnx.Shape"(%x) : (tensor<?x?x7xf32>) -> tensor<*xi64>
  %1 = "onnx.Gather"(%0, %last) : (tensor<*xi64>, tensor<i32>) -> tensor<*xi64>
  %2 = "onnx.Mul"(%0, %1) : (tensor<*xi64>, tensor<*xi64>) -> tensor<*xi64>
  return %1, %2 : tensor<*xi64>, tensor<*xi64>
}

// How PyTorch exports `x.expand(x.size())`.
// CHECK-LABEL: @expand_to_its_own_shape
// CHECK-NEXT: return %arg0
func.func @expand_to_its_own_shape(%x: tensor<?x?xf32>) -> tensor<*xf32> {
  %keep = onnx.Constant dense<-1> : tensor<i64>
  %0 = "onnx.Shape"(%x) : (tensor<?x?xf32>) -> tensor<*xi64>
  %1 = "onnx.Shape"(%0) : (tensor<*xi64>) -> tensor<*xi64>
  %2 = "onnx.ConstantOfShape"(%1) {value = dense<1> : tensor<1xi64>} : (tensor<*xi64>) -> tensor<*xi64>
  %3 = "onnx.Mul"(%2, %keep) : (tensor<*xi64>, tensor<i64>) -> tensor<*xi64>
  %4 = "onnx.Equal"(%0, %3) : (tensor<*xi64>, tensor<*xi64>) -> tensor<*xi1>
  %5 = "onnx.Where"(%4, %2, %0) : (tensor<*xi1>, tensor<*xi64>, tensor<*xi64>) -> tensor<*xi64>
  %6 = "onnx.Expand"(%x, %5) : (tensor<?x?xf32>, tensor<*xi64>) -> tensor<*xf32>
  return %6 : tensor<*xf32>
}

// CHECK-LABEL: @growth_is_limited
// CHECK: onnx.Constant dense<0.000000e+00> : tensor<4x4xf32>
// CHECK: onnx.ConstantOfShape {{.*}} -> tensor<5x5xf32>
func.func @growth_is_limited() -> (tensor<*xf32>, tensor<*xf32>) {
  %small = onnx.Constant dense<4> : tensor<2xi64>
  %large = onnx.Constant dense<5> : tensor<2xi64>
  %0 = "onnx.ConstantOfShape"(%small) : (tensor<2xi64>) -> tensor<*xf32>
  %1 = "onnx.ConstantOfShape"(%large) : (tensor<2xi64>) -> tensor<*xf32>
  return %0, %1 : tensor<*xf32>, tensor<*xf32>
}

// CHECK-LABEL: @elided_weights_stay
// CHECK: onnx.Neg
func.func @elided_weights_stay() -> tensor<100xf32> {
  %0 = onnx.Constant dense_resource<elided> : tensor<100xf32>
  %1 = "onnx.Neg"(%0) : (tensor<100xf32>) -> tensor<100xf32>
  return %1 : tensor<100xf32>
}

// CHECK-LABEL: @condition_that_folds
// CHECK-NEXT: %[[Y:.*]] = onnx.Neg {{.*}}%arg0
// CHECK-NEXT: return %[[Y]]
func.func @condition_that_folds(%x: tensor<2xf32>) -> tensor<*xf32> {
  %high = onnx.Constant dense<2.0> : tensor<f32>
  %low = onnx.Constant dense<1.0> : tensor<f32>
  %holds = "onnx.Greater"(%high, %low) : (tensor<f32>, tensor<f32>) -> tensor<*xi1>
  %0 = "onnx.If"(%holds) ({
    %1 = "onnx.Neg"(%x) : (tensor<2xf32>) -> tensor<*xf32>
    onnx.Yield %1 : tensor<*xf32>
  }, {
    onnx.Yield %x : tensor<2xf32>
  }) : (tensor<*xi1>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}
