#include "compiler_core/frontends/stablehlo/Attributes.h"
#include "compiler_core/frontends/stablehlo/lower_rest/Lowerings.h"
#include "compiler_core/support/ir/Weights.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/IR/TypeUtilities.h"

#include <complex>
#include <numbers>

using namespace mlir;

namespace stairwell::stablehlo {
namespace {

/// A step of a transform reads this many elements for each that it writes.
int64_t radixOf(int64_t length) {
  for (int64_t radix : {4, 2, 3, 5, 7, 11, 13})
    if (length % radix == 0)
      return radix;
  return 0;
}

bool hasSmallFactors(int64_t length) {
  while (length > 1 && radixOf(length))
    length /= radixOf(length);
  return length <= 1;
}

/// Complex tensors and numbers are two values here: the real part and the imaginary one.
class Transforms {
public:
  Transforms(Code &code, Type real) : code(code), real(real) {}

  Value number(double value) {
    return arith::ConstantOp::create(code, code.getFloatAttr(real, value));
  }

  Values generate(ArrayRef<int64_t> shape, function_ref<Values(ValueRange)> element) {
    return code.generate(shape, {real, real}, element);
  }

  /// Not scaled. `sign` is that of the exponent.
  Values along(size_t axis, Values x, int sign) {
    const int64_t length = shapeOf(x[0])[axis];
    if (!hasSmallFactors(length))
      return byConvolution(axis, x, sign);
    const Values roots = table(length, [&](int64_t power) { return turn(sign * power, length); });
    for (int64_t done = 1; done < length; done *= radixOf(length / done))
      x = step(axis, x, roots, done);
    return x;
  }

  /// The spectrum of a real signal, from its first half.
  Values mirrored(size_t axis, ValueRange half, int64_t length) {
    return generate(with(shapeOf(half[0]), axis, length), [&](ValueRange at) {
      Value isGiven = code.isBelow(at[axis], code.index(length / 2 + 1));
      Values z = code.readEach(
          half, with(at, axis,
                     code.select(isGiven, at[axis], code.subtract(code.index(length), at[axis]))));
      return Values{z[0], code.select(isGiven, z[1], code.make<arith::NegFOp>(z[1]))};
    });
  }

private:
  static std::complex<double> turn(int64_t part, int64_t whole) {
    return std::polar(1.0, 2 * std::numbers::pi * static_cast<double>(part % whole) /
                               static_cast<double>(whole));
  }

  Values table(int64_t length, function_ref<std::complex<double>(int64_t)> entry) {
    return llvm::map_to_vector(llvm::seq(2), [&](int part) -> Value {
      return arith::ConstantOp::create(
          code,
          makeConstant(
              RankedTensorType::get(length, real), "twiddles", [&](MutableArrayRef<char> bytes) {
                for (int64_t position : llvm::seq(length))
                  if (const double value = part ? entry(position).imag() : entry(position).real();
                      real.isF32())
                    reinterpret_cast<float *>(bytes.data())[position] = static_cast<float>(value);
                  else
                    reinterpret_cast<double *>(bytes.data())[position] = value;
              }));
    });
  }

  Values product(ValueRange a, ValueRange b) {
    Values terms;
    for (int term : llvm::seq(4))
      terms.push_back(code.make<arith::MulFOp>(a[term / 2], b[term % 2]));
    return {code.make<arith::SubFOp>(terms[0], terms[3]),
            code.make<arith::AddFOp>(terms[1], terms[2])};
  }

  /// Stockham's: from the transforms of subsequences of length `done` to longer ones.
  Values step(size_t axis, ValueRange x, ValueRange roots, int64_t done) {
    const int64_t length = shapeOf(x[0])[axis], radix = radixOf(length / done), span = done * radix;
    auto remainder = [&](Value value, int64_t divisor) {
      return code.make<arith::RemUIOp>(value, code.index(divisor));
    };
    return generate(shapeOf(x[0]), [&](ValueRange at) {
      Value first = code.times(code.make<arith::DivUIOp>(at[axis], code.index(span)), done);
      first = code.add(first, remainder(at[axis], done));
      Values sum = code.readEach(x, with(at, axis, first));
      for (int64_t term : llvm::seq<int64_t>(1, radix)) {
        Values root = code.readEach(
            roots, code.times(remainder(code.times(at[axis], term), span), length / span));
        Values turned = product(
            code.readEach(x, with(at, axis, code.add(first, code.index(term * length / radix)))),
            root);
        for (auto [part, more] : llvm::zip(sum, turned))
          part = code.make<arith::AddFOp>(part, more);
      }
      return sum;
    });
  }

  /// Bluestein's: a convolution with a chirp, by transforms whose length is a power of two.
  Values byConvolution(size_t axis, ValueRange x, int sign) {
    const ArrayRef<int64_t> shape = shapeOf(x[0]);
    const int64_t length = shape[axis], padded = llvm::PowerOf2Ceil(2 * length - 1);
    auto chirpAt = [&](int64_t position) {
      return position < length ? turn(sign * position * position, 2 * length) : 0;
    };
    const Values chirp = table(padded, chirpAt);
    const Values filter =
        along(0,
              table(padded,
                    [&](int64_t position) {
                      return std::conj(chirpAt(std::min(position, padded - position))) /
                             static_cast<double>(padded);
                    }),
              -1);
    Values y = generate(with(shape, axis, padded), [&](ValueRange at) {
      Values element =
          code.readEach(x, with(at, axis, code.least(at[axis], code.index(length - 1))));
      return product(element, code.readEach(chirp, at[axis]));
    });
    auto scaled = [&](ArrayRef<int64_t> sizes, ValueRange z, ValueRange factors) {
      return generate(sizes, [&](ValueRange at) {
        Values element = code.readEach(z, at);
        return product(element, code.readEach(factors, at[axis]));
      });
    };
    y = scaled(shapeOf(y[0]), along(axis, y, -1), filter);
    return scaled(shape, along(axis, y, 1), chirp);
  }

  Code &code;
  Type real;
};

} // namespace

Values lowerFft(Operation *op, Code &code) {
  Value input = op->getOperand(0);
  const ArrayRef<int64_t> shape = shapeOf(op->getResult(0));
  const Type from = getElementTypeOrSelf(input), to = getElementTypeOrSelf(op->getResult(0));
  if (llvm::is_contained(shape, 0))
    return {code.empty(shape, to)};
  const SmallVector<int64_t> lengths = numbersOf(op, "fft_length");
  const bool isInverse = textOf(op, "fft_type").contains(" I");
  Transforms transforms(code,
                        isa<ComplexType>(from) ? cast<ComplexType>(from).getElementType() : from);
  Values x = transforms.generate(shapeOf(input), [&](ValueRange at) {
    Value z = code.read(input, at);
    return isa<ComplexType>(from) ? Values{code.make<complex::ReOp>(z), code.make<complex::ImOp>(z)}
                                  : Values{z, transforms.number(0)};
  });
  for (size_t axis = shape.size() - lengths.size(); axis < shape.size(); ++axis) {
    if (axis + 1 == shape.size() && !isa<ComplexType>(to))
      x = transforms.mirrored(axis, x, lengths.back());
    x = transforms.along(axis, x, isInverse ? 1 : -1);
  }
  return code.generate(shape, to, [&](ValueRange at) {
    Values z = code.readEach(x, at);
    for (Value &part : z)
      part = code.make<arith::MulFOp>(
          part,
          transforms.number(isInverse ? 1.0 / static_cast<double>(llvm::product_of(lengths)) : 1));
    return Values{isa<ComplexType>(to) ? code.make<complex::CreateOp>(to, z[0], z[1]) : z[0]};
  });
}

} // namespace stairwell::stablehlo
