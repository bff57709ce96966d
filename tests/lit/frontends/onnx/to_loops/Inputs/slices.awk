# Prints a function that drops the first element 20,000 times, and returns the shape of the rest.
BEGIN {
  count = 20000
  print "func.func @slices(%x0: tensor<?xf32>) -> tensor<1xi64> {"
  print "%none = \"onnx.NoValue\"() {value} : () -> none"
  print "%one = onnx.Constant dense<1> : tensor<1xi64>"
  print "%end = onnx.Constant dense<9223372036854775807> : tensor<1xi64>"
  for (i = 0; i < count; i++)
    print "%x" i + 1 " = \"onnx.Slice\"(%x" i ", %one, %end, %none, %none) : (tensor<?xf32>, tensor<1xi64>, tensor<1xi64>, none, none) -> tensor<?xf32>"
  print "%shape = \"onnx.Shape\"(%x" count ") : (tensor<?xf32>) -> tensor<1xi64>"
  print "return %shape : tensor<1xi64>"
  print "}"
}
