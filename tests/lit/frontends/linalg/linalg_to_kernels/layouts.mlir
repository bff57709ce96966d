// RUN: stairwell-opt %s --linalg-to-kernels --fuse-kernels | FileCheck %s

// CHECK-LABEL: @padded_convolution
// CHECK-NOT: "Pad"
// CHECK: kernel.formula "Conv"
// CHECK: kernel.dot {{.*}} where
func.func @padded_convolution(%x: tensor<1x8x8x16xf32>, %w: tensor<3x3x16x8xf32>) -> tensor<1x8x8x8xf32> {
  %zero = arith.constant 0.0 : f32
  %zeros = arith.constant dense<0.0> : tensor<1x8x8x8xf32>
  %padded = tensor.pad %x low[0, 1, 1, 0] high[0, 1, 1, 0] {
  ^bb0(%n: index, %h: index, %v: index, %c: index):
    tensor.yield %zero : f32
  } : tensor<1x8x8x16xf32> to tensor<1x10x10x16xf32>
  %y = linalg.conv_2d_nhwc_hwcf ins(%padded, %w : tensor<1x10x10x16xf32>, tensor<3x3x16x8xf32>) outs(%zeros : tensor<1x8x8x8xf32>) -> tensor<1x8x8x8xf32>
  return %y : tensor<1x8x8x8xf32>
}

// CHECK-LABEL: @product_told_by_its_maps
// CHECK: kernel.formula "MatMul_Exp"
// CHECK-NOT: kernel.formula
// CHECK: return
func.func @product_told_by_its_maps(%a: tensor<6x20xf32>, %b: tensor<8x20xf32>) -> tensor<6x8xf32> {
  %zeros = arith.constant dense<0.0> : tensor<6x8xf32>
  %p = linalg.generic {indexing_maps = [affine_map<(k, n, m) -> (m, k)>, affine_map<(k, n, m) -> (n, k)>, affine_map<(k, n, m) -> (m, n)>],
                       iterator_types = ["reduction", "parallel", "parallel"]}
      ins(%a, %b : tensor<6x20xf32>, tensor<8x20xf32>) outs(%zeros : tensor<6x8xf32>) {
  ^bb0(%l: f32, %r: f32, %sum: f32):
    %term = arith.mulf %l, %r : f32
    %next = arith.addf %term, %sum : f32
    linalg.yield %next : f32
  } -> tensor<6x8xf32>
  %y = linalg.exp ins(%p : tensor<6x8xf32>) outs(%zeros : tensor<6x8xf32>) -> tensor<6x8xf32>
  return %y : tensor<6x8xf32>
}

// CHECK-LABEL: @long_sum_of_columns
// CHECK: kernel.formula "SumBlocks" {{.*}} -> tensor<2x512xf32>
// CHECK: kernel.fold addf {{.*}} : f32
// CHECK: kernel.fold addf {{.*}} : f64
func.func @long_sum_of_columns(%x: tensor<3000x512xf32>, %start: tensor<512xf32>) -> tensor<512xf32> {
  %y = linalg.reduce { arith.addf } ins(%x : tensor<3000x512xf32>) outs(%start : tensor<512xf32>) dimensions = [0]
  return %y : tensor<512xf32>
}
