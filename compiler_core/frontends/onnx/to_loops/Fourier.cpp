// The fast Fourier transform, in f64, of one row at a time.
//
// A length whose prime factors are at most 7 takes Stockham's passes. Each pass splits off one
// factor, its radix, and moves the row from one half of the scratch memory to the other, so that
// nothing has to be put in order afterwards.
//
// Any other length n takes Bluestein's way. Since 2jk = j^2 + k^2 - (k - j)^2, the transform is a
// convolution with the chirp exp(pi i j^2 / n), between two multiplications by its conjugate. The
// convolution is two transforms of a power of two. That costs four to eight times as much.
//
// An inverse transform is the forward one between two conjugations. A length that is known only at
// run time gets the code of every radix and of both ways.

#include "compiler_core/frontends/onnx/ir/FourierOps.h"
#include "compiler_core/frontends/onnx/to_loops/RowWorkers.h"

#include "mlir/Dialect/Math/IR/Math.h"

#include <cmath>
#include <numbers>

using namespace mlir;

namespace stairwell {
namespace {

using onnx::Number;
using std::numbers::pi;
using Numbers = SequentialCode::Numbers;

constexpr int radices[] = {4, 2, 3, 5, 7};
constexpr int64_t stepsForPoint = 20;
/// Of the roots of unity, the first so many and each multiple of this are computed from their
/// angles. Any other is a product of two of those.
constexpr int64_t rootsInBlock = 64;

struct Complex {
  Number real, imaginary;

  Complex operator+(Complex other) const {
    return {real + other.real, imaginary + other.imaginary};
  }
  Complex operator-(Complex other) const {
    return {real - other.real, imaginary - other.imaginary};
  }
  Complex operator*(Complex other) const {
    return {real * other.real - imaginary * other.imaginary,
            real * other.imaginary + imaginary * other.real};
  }
  Complex operator*(Number factor) const { return {real * factor, imaginary * factor}; }
  Complex conjugate() const { return {real, -imaginary}; }
  Complex timesI() const { return {-imaginary, real}; }
};

/// The transform of a few points. Points r and p - r meet the same cosines and opposite sines, and
/// so do results k and p - k.
SmallVector<Complex> butterfly(ArrayRef<Complex> x) {
  int p = static_cast<int>(x.size());
  SmallVector<Complex> y(x);
  for (int k = 0; 2 * k <= p; ++k) {
    Complex cosines = x[0];
    std::optional<Complex> sines;
    for (int r = 1; 2 * r <= p; ++r) {
      int turn = r * k % p;
      auto scaled = [](Complex z, double factor) { return z * z.real.constant(factor); };
      // At a quarter turn the cosine is 0, and at a half turn the sine.
      if (4 * turn % p != 0 || 2 * turn % p == 0)
        cosines =
            cosines + scaled(2 * r == p ? x[r] : x[r] + x[p - r], std::cos(2 * pi * turn / p));
      if (2 * turn % p != 0) {
        Complex term = scaled(x[r] - x[p - r], std::sin(2 * pi * turn / p));
        sines = sines ? *sines + term : term;
      }
    }
    y[k] = sines ? cosines - sines->timesI() : cosines;
    if (sines)
      y[p - k] = cosines + sines->timesI();
  }
  return y;
}

/// The number of points that Stockham's passes work on.
int64_t pointsFor(int64_t length) {
  int64_t rest = length;
  for (int radix : radices)
    while (rest % radix == 0)
      rest /= radix;
  return rest == 1 ? length : static_cast<int64_t>(llvm::PowerOf2Ceil(2 * length - 2));
}

/// The forward transform of one length. Constructing it writes the tables that all rows share.
class Fft {
public:
  Fft(Lowering &lowering, RowWorkers &workers, Size period)
      : code(lowering), workers(workers), f64(lowering.builder.getF64Type()), zero(code.integer(0)),
        length(code.integer(period)),
        knownPoints(period.constant() ? pointsFor(*period.constant()) : 0),
        points(knownPoints ? code.integer(knownPoints) : pointsAtRunTime()),
        convolves(knownPoints ? Number(lowering.builder,
                                       lowering.conditionValue(isNot(isEqual(period, knownPoints))))
                              : points.differs(length)) {
    Size room = knownPoints ? Size(knownPoints) : period * 4;
    halves = workers.allocate(room * 4, f64);
    roots = lowering.allocateScratch(room * 2, f64);
    if (period != knownPoints) {
      chirp = lowering.allocateScratch(period * 2, f64);
      spectrum = lowering.allocateScratch(room * 2, f64);
    }
    writeRoots();
    code.when(convolves, [&] { writeChirp(); });
  }

  /// Asks `input` for each point of a row, and gives the first `count` results to `output`.
  void transform(function_ref<Complex(Number)> input, Number count,
                 function_ref<void(Number, Complex)> output) {
    auto replaceEach = [&](Number half, Number end, Value factors) {
      code.forEach(end, [&](Number j) { put(j, point(half + j) * entry(factors, j)); });
    };
    code.forEach(length, [&](Number j) { put(j, input(j)); });
    code.when(convolves, [&] {
      replaceEach(zero, length, chirp);
      clear(length);
      replaceEach(runPasses(), points, spectrum);
    });
    Number half = runPasses();
    code.when(convolves, [&] {
      // Transforming twice gives the points backwards, which saves the conjugations.
      code.forEach(count, [&](Number k) {
        put(points - half + k, point(half + ((-k) & (points - 1))) * entry(chirp, k));
      });
    });
    Number results = convolves.choose(points - half, half);
    code.forEach(count, [&](Number k) { output(k, point(results + k)); });
  }

private:
  /// As `pointsFor`.
  Number pointsAtRunTime() {
    Number rest = length;
    for (int radix : radices)
      rest = code.repeatWhile(
          rest, [&](Numbers left) { return (left[0] % code.integer(radix)).equals(0); },
          [&](Numbers left) { return Numbers{left[0] / code.integer(radix)}; })[0];
    Number power = code.repeatWhile(
        code.integer(1), [&](Numbers size) { return size[0] < length * 2 - 2; },
        [](Numbers size) { return Numbers{size[0] * 2}; })[0];
    return rest.equals(1).choose(length, power);
  }

  /// exp(-2 pi i * part / whole)
  Complex turned(Number part, Number whole) {
    Number angle = part.to(f64) / whole.to(f64) * (-2 * pi);
    return {angle.apply<math::CosOp>(), angle.apply<math::SinOp>()};
  }

  void writeRoots() {
    code.forEach(points, [&](Number j) {
      Number within = j % code.integer(rootsInBlock), block = j - within;
      Number isProduct = (within > 0) & (block > 0);
      code.when(isProduct.equals(0), [&] { enter(roots, j, turned(j, points)); });
      code.when(isProduct, [&] { enter(roots, j, entry(roots, block) * entry(roots, within)); });
    });
  }

  /// The conjugate chirp, and the chirp's own transform with the scale of an inverse.
  void writeChirp() {
    clear(zero);
    code.forEach(length, [&](Number j) {
      Complex value = turned(j * j % (length * 2), length * 2);
      enter(chirp, j, value);
      put(j, value.conjugate());
      put((-j) & (points - 1), value.conjugate());
    });
    Number half = runPasses(), scale = code.integer(1).to(f64) / points.to(f64);
    code.forEach(points, [&](Number j) { enter(spectrum, j, point(half + j) * scale); });
  }

  void clear(Number from) {
    code.forEach(from, points, [&](Number j) { put(j, {zero.to(f64), zero.to(f64)}); });
  }

  /// Transforms the first half, and gives the start of the half that then holds the result.
  Number runPasses() {
    // The length of the transforms that are still to do, how many of them are interleaved, and
    // where.
    Numbers state{points, code.integer(1), zero};
    int64_t knownRest = knownPoints;
    for (int radix : radices) {
      if (knownRest % radix != 0)
        continue;
      while (knownRest != 0 && knownRest % radix == 0)
        knownRest /= radix;
      state = code.repeatWhile(
          state, [&](Numbers now) { return (now[0] % code.integer(radix)).equals(0); },
          [&](Numbers now) {
            Number rest = now[0] / code.integer(radix);
            runPass(radix, rest, now[1], now[2]);
            return Numbers{rest, now[1] * radix, points - now[2]};
          });
    }
    return state[2];
  }

  void runPass(int radix, Number rest, Number interleaved, Number from) {
    code.forEach(rest, [&](Number j) {
      Number first = j * interleaved;
      SmallVector<Complex> twiddles;
      for (int k = 1; k < radix; ++k)
        twiddles.push_back(entry(roots, first * k));
      code.forEach(interleaved, [&](Number which) {
        SmallVector<Complex> x;
        for (int r = 0; r < radix; ++r)
          x.push_back(point(from + first + rest * interleaved * r + which));
        SmallVector<Complex> y = butterfly(x);
        for (int k = 0; k < radix; ++k)
          put(points - from + first * radix + interleaved * k + which,
              k == 0 ? y[k] : y[k] * twiddles[k - 1]);
      });
    });
  }

  Complex point(Number index) {
    return {workers.load(halves, index * 2), workers.load(halves, index * 2 + 1)};
  }
  void put(Number index, Complex value) {
    workers.store(value.real, halves, index * 2);
    workers.store(value.imaginary, halves, index * 2 + 1);
  }
  Complex entry(Value table, Number index) {
    return {code.load(table, index * 2), code.load(table, index * 2 + 1)};
  }
  void enter(Value table, Number index, Complex value) {
    code.store(value.real, table, index * 2);
    code.store(value.imaginary, table, index * 2 + 1);
  }

  SequentialCode code;
  RowWorkers &workers;
  Type f64;
  Number zero, length;
  /// 0 if the length is not known.
  int64_t knownPoints;
  Number points, convolves;
  Value halves, roots, chirp, spectrum;
};

void lowerDFT(onnx::DFTOp op, Lowering &lowering) {
  SequentialCode code(lowering);
  onnx::FourierAxis along = onnx::fourierAxisOf(op, lowering.shapes);
  ArrayRef<Size> from = lowering.shapeOf(op.getInput()), to = lowering.shapeOf(op.getOutput());
  bool inverse = op.getInverse() != 0, givesReals = inverse && op.getOnesided() != 0;
  Type type = lowering.shapes.elementTypeOf(op.getOutput()), f64 = lowering.builder.getF64Type();
  lowering.allocate(op.getOutput());
  Value x = code.flat(op.getInput()), y = code.flat(op.getOutput());
  RowWorkers workers(lowering, to.drop_back(), along.axis, along.length * stepsForPoint);
  Fft fft(lowering, workers, along.length);

  Number length = code.integer(along.length), parts = code.integer(from.back());
  Number stride = code.integer(product(to.drop_back().drop_front(along.axis + 1)));
  Number given = code.integer(from[along.axis]), nothing = code.integer(0).to(f64);
  workers.forEachRow([&](Number row) {
    Number outer = row / stride, inner = row % stride;
    auto startOf = [&](ArrayRef<Size> shape, Number index) {
      return ((outer * code.integer(shape[along.axis]) + index) * stride + inner) *
             code.integer(shape.back());
    };
    auto input = [&](Number j) {
      // The spectrum of real points is given up to its middle. The rest mirrors that, conjugated.
      Number mirrors = j * 2 > length, index = givesReals ? mirrors.choose(length - j, j) : j;
      auto part = [&](int which) {
        Number isGiven = (index < given) & (parts > which);
        return code.valueIf(isGiven, nothing,
                            [&] { return code.load(x, startOf(from, index) + which).to(f64); });
      };
      Complex value{part(0), part(1)};
      if (givesReals)
        return Complex{value.real, mirrors.choose(value.imaginary, -value.imaginary)};
      return inverse ? value.conjugate() : value;
    };
    fft.transform(input, code.integer(to[along.axis]), [&](Number k, Complex value) {
      if (inverse)
        value = value.conjugate() * (nothing.constant(1) / length.to(f64));
      code.store(value.real.to(type), y, startOf(to, k));
      if (!givesReals)
        code.store(value.imaginary.to(type), y, startOf(to, k) + 1);
    });
  });
}

} // namespace

void addFourierLowerings(LoweringTable &table) { table.add(lowerDFT); }

} // namespace stairwell
