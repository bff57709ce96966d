#include "compiler_core/frontends/onnx/composites/Expansion.h"
#include "compiler_core/frontends/onnx/ir/WordOps.h"

using namespace mlir;

namespace stairwell::onnx {

namespace {

/// Unsigned integers of a few bits, packed into bytes from the low bits on. Each block of them
/// along the last axis has a scale and a zero point.
class Blocks {
public:
  explicit Blocks(Expansion &e) : e(e), bits(e.intOf("bits")), size(e.intOf("block_size")) {
    e.check(bits == 2 || bits == 4 || bits == 8, "bits must be 2, 4 or 8");
    e.check(size >= 16 && llvm::isPowerOf2_64(size), "block_size must be a power of 2, from 16 on");
  }

  Size bytesFor(Size count) const { return ceilDiv(count, 8 / bits); }

  /// The first `count` of each row.
  Expr unpacked(const Expr &bytes, Size count) const {
    e.check(bytes.type().isUnsignedInteger(8), "its integers must be packed in uint8");
    Expr all = bytes;
    if (bits < 8) {
      Expr shifts = (e.iota(8 / bits) * bits).cast(bytes.type());
      all = bytes.unsqueeze(bytes.rank())
                .apply("BitShift", {shifts}, e.stringAttr("direction", "RIGHT"))
                .apply("BitwiseAnd", {(1 << bits) - 1})
                .reshape(join({bytes.sizes(0, bytes.rank() - 1), bytes.size(-1) * (8 / bits)}));
    }
    return all.slice(all.rank() - 1, 0, count);
  }

  /// In f32. With no zero points, they are the middle of the range.
  Expr dequantized(const Expr &bytes, const Expr &scales, const Expr &zeroPoints,
                   Size count) const {
    int64_t last = scales.rank() - 1;
    Size filled = scales.size(last) * size;
    Expr x = unpacked(bytes.pad(Size(0), bytesFor(filled) - bytes.size(-1)), filled)
                 .reshape(join({scales.shape(), Size(size)}))
                 .cast(e.f32);
    x = zeroPoints ? x - unpacked(zeroPoints, scales.size(last)).cast(e.f32).unsqueeze(last + 1)
                   : x - (1 << (bits - 1));
    return (x * scales.cast(e.f32).unsqueeze(last + 1))
        .reshape(join({scales.sizes(0, last), filled}))
        .slice(last, 0, count);
  }

  Expansion &e;
  const int64_t bits, size;
};

Exprs matMulNBits(Expansion &e) {
  Blocks blocks(e);
  Size depth = e.intOf("K"), columns = e.intOf("N");
  if (!e.check(!e.input(4), "g_idx is not supported") ||
      !e.check(!e.flag("weight_prepacked"),
               "weights that were packed for a device are not supported") ||
      !e.check(depth.extent() > 0 && columns.extent() > 0, "K and N must be positive") ||
      !e.requireShape(e.input(5), "the bias", columns))
    return {};
  Size count = ceilDiv(depth, blocks.size);
  auto rows = [&](const Expr &x, StringRef name, Size length) {
    e.require(isEqual(x.count(), columns * length), name + " does not fit K, N and block_size");
    return x.reshape({columns, length});
  };
  Expr zeros = e.input(3);
  if (zeros && zeros.type().isInteger())
    zeros = blocks.unpacked(rows(zeros, "zero_points", blocks.bytesFor(count)), count);
  else if (zeros)
    zeros = rows(zeros, "zero_points", count);
  Size blockBytes = blocks.bytesFor(blocks.size);
  Expr bytes = rows(e.input(1), "B", count * blockBytes).reshape({columns, count, blockBytes});
  Expr x = e.input(0).cast(e.f32);
  if (!e.check(bytes.type().isUnsignedInteger(8), "its integers must be packed in uint8") ||
      !e.checkRank(x, "A", 1, INT64_MAX) ||
      !e.require(isEqual(x.size(-1), depth), "the last size of A is not K"))
    return {};
  SmallVector<NamedAttribute> attributes{e.intAttr("bits", blocks.bits),
                                         e.stringAttr("encoding", zeros ? "unsigned" : "centred")};
  if (e.intOf("accuracy_level") == 4)
    attributes.emplace_back(mayRoundAttrName, e.builder.getUnitAttr());
  Expr y = x.pad(Size(0), count * blocks.size - depth)
               .apply("BlockMatMul",
                      {bytes.apply("Words"), rows(e.input(2), "scales", count), zeros}, attributes);
  return {(e.input(5) ? y + e.input(5).cast(e.f32) : y).cast(e.input(0).type())};
}

/// The rows are picked before they are dequantised.
Exprs gatherNibbles(Expansion &e) {
  Expr data = e.input(0), indices = e.input(1);
  int64_t along = e.axisIn(e.intOf("gather_axis"), data.rank());
  int64_t blocked = e.axisIn(e.intOf("quantize_axis"), data.rank());
  Size block = e.intOf("block_size");
  if (!e.check(block.extent() > 0, "block_size must be positive"))
    return {};
  Shape shape =
      join({data.sizes(0, blocked), ceilDiv(data.size(blocked), block), data.sizes(blocked + 1)});
  if (!e.requireShape(e.input(2), "scales", shape) ||
      !e.requireShape(e.input(3), "zero_points", shape))
    return {};
  auto picked = [&](const Expr &parameter) {
    if (along == blocked)
      return parameter
          .gather((indices < 0).choose(indices + data.size(along), indices) / block, along)
          .cast(e.f32);
    return parameter.gather(indices, along)
        .cast(e.f32)
        .gather(e.iota(data.size(blocked)) / block,
                blocked < along ? blocked : blocked + indices.rank() - 1);
  };
  Expr y = data.gather(indices, along).cast(e.f32);
  return {((e.input(3) ? y - picked(e.input(3)) : y) * picked(e.input(2))).cast(e.input(2).type())};
}

Exprs gatherBlockQuantized(Expansion &e) {
  if (e.input(0).type().isInteger(4))
    return gatherNibbles(e);
  Blocks blocks(e);
  Expr data = e.input(0), scales = e.input(2), zeros = e.input(3);
  if (!e.checkRank(data, "data", 2, INT64_MAX) ||
      !e.check(e.axisIn(e.intOf("gather_axis"), data.rank()) == 0 &&
                   e.axisIn(e.intOf("quantize_axis"), data.rank()) == data.rank() - 1,
               "bytes are gathered along the first axis, and quantised along the last"))
    return {};
  Shape leading = data.sizes(0, data.rank() - 1);
  Size length = data.size(-1) * (8 / blocks.bits), count = ceilDiv(length, blocks.size);
  if (!e.requireShape(scales, "scales", join({leading, count})) ||
      !e.requireShape(zeros, "zero_points", join({leading, blocks.bytesFor(count)})))
    return {};
  auto picked = [&](const Expr &x) { return x ? x.gather(e.input(1), 0) : x; };
  return {
      blocks.dequantized(picked(data), picked(scales), picked(zeros), length).cast(scales.type())};
}

} // namespace

void defineMicrosoftBlockWeights(DefinitionTable &table) {
  table["microsoft.GatherBlockQuantized"] = gatherBlockQuantized;
  table["microsoft.MatMulNBits"] = matMulNBits;
}

} // namespace stairwell::onnx
