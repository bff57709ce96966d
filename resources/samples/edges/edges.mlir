// Sobel's two filters on a grey picture, and the sum of their magnitudes.

func.func @main(%picture: tensor<1x64x64x1xui8>) -> tensor<1x64x64x1xui8> {
  %zero = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %wide_zero = "tosa.const"() {values = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %middle = "tosa.const"() {values = dense<128> : tensor<1xui8>} : () -> tensor<1xui8>
  %black = "tosa.const"() {values = dense<-128> : tensor<1xi8>} : () -> tensor<1xi8>
  // A scale is a multiplier over a power of two.
  %one = "tosa.const"() {values = dense<1073741824> : tensor<1xi32>} : () -> tensor<1xi32>
  %whole = "tosa.const"() {values = dense<30> : tensor<1xi8>} : () -> tensor<1xi8>
  %quarter = "tosa.const"() {values = dense<32> : tensor<1xi8>} : () -> tensor<1xi8>
  %unsigned_zero = "tosa.const"() {values = dense<0> : tensor<1xui8>} : () -> tensor<1xui8>
  %filters = "tosa.const"() {values = dense<[
    [[[-1], [0], [1]], [[-2], [0], [2]], [[-1], [0], [1]]],
    [[[-1], [-2], [-1]], [[0], [0], [0]], [[1], [2], [1]]]]> : tensor<2x3x3x1xi8>}
    : () -> tensor<2x3x3x1xi8>

  %signed = tosa.rescale %picture, %one, %whole, %middle, %zero
    {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = true,
     output_unsigned = false}
    : (tensor<1x64x64x1xui8>, tensor<1xi32>, tensor<1xi8>, tensor<1xui8>, tensor<1xi8>)
    -> tensor<1x64x64x1xi8>
  %slopes = tosa.conv2d %signed, %filters, %wide_zero, %black, %zero
    {acc_type = i32, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>,
     dilation = array<i64: 1, 1>}
    : (tensor<1x64x64x1xi8>, tensor<2x3x3x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>)
    -> tensor<1x64x64x2xi32>
  %sizes = tosa.abs %slopes : (tensor<1x64x64x2xi32>) -> tensor<1x64x64x2xi32>
  %sum = tosa.reduce_sum %sizes {axis = 3 : i32} : (tensor<1x64x64x2xi32>) -> tensor<1x64x64x1xi32>
  %bytes = tosa.rescale %sum, %one, %quarter, %wide_zero, %black
    {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false,
     output_unsigned = false}
    : (tensor<1x64x64x1xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>)
    -> tensor<1x64x64x1xi8>
  %edges = tosa.rescale %bytes, %one, %whole, %black, %unsigned_zero
    {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false,
     output_unsigned = true}
    : (tensor<1x64x64x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xui8>)
    -> tensor<1x64x64x1xui8>
  return %edges : tensor<1x64x64x1xui8>
}
