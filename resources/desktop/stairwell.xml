<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-onnx">
    <comment>ONNX model</comment>
    <glob pattern="*.onnx"/>
  </mime-type>
  <mime-type type="text/x-mlir">
    <comment>MLIR text</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.mlir"/>
  </mime-type>
  <mime-type type="application/x-mlir-bytecode">
    <comment>MLIR bytecode</comment>
    <glob pattern="*.mlirbc"/>
    <magic>
      <match type="string" offset="0" value="ML\xefR"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-stairwell-workspace">
    <comment>Stairwell workspace</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.stairwell"/>
  </mime-type>
</mime-info>
