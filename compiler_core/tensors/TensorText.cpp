#include "compiler_core/tensors/TensorText.h"

#include "compiler_core/records/TensorValues.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/tensors/TensorSize.h"
#include "compiler_core/tensors/ValueGrid.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace stairwell {
namespace {

using records::Tensor;
using Shape = SmallVector<int64_t>;

/// How many values one step along each axis covers, and how many there are in all.
SmallVector<uint64_t> spansOf(ArrayRef<int64_t> shape) {
  SmallVector<uint64_t> spans = {1};
  for (uint64_t size : reverse(shape))
    spans.push_back(SaturatingMultiply(spans.back(), size));
  return spans;
}

/// The shape that values laid out as `written` have for a tensor of the sizes `wanted`. One
/// unknown size follows from the count; several are those of the last written axes.
std::optional<Shape> resolveShape(Shape written, Shape wanted) {
  auto unknown = [](int64_t size) { return size < 0; };
  uint64_t count = spansOf(written).back();
  if (count_if(wanted, unknown) == 1) {
    int64_t &size = *find_if(wanted, unknown);
    size = 1;
    size = count / std::max<uint64_t>(spansOf(wanted).back(), 1);
  }
  for (int64_t &size : reverse(wanted)) {
    int64_t given = written.empty() ? 1 : written.pop_back_val();
    size = unknown(size) ? given : size;
  }
  return spansOf(wanted).back() == count ? std::optional(wanted) : std::nullopt;
}

/// Rows and lists must end where the tensor's own do, so that a transposed table is refused.
bool endsAlign(ArrayRef<int64_t> written, ArrayRef<int64_t> shape) {
  return all_of(spansOf(written),
                [spans = spansOf(shape)](uint64_t span) { return is_contained(spans, span); });
}

/// A comma inside a value is a decimal comma, unless it may as well separate thousands.
Error checkDecimalCommas(StringRef text, ArrayRef<StringRef> values) {
  const StringRef *first = find_if(values, [](StringRef value) { return value.contains(','); });
  auto provesDecimal = [](StringRef value) {
    auto [whole, fraction] = value.ltrim("+-").split(',');
    return !fraction.empty() && (fraction.size() != 3 || whole.size() > 3 || whole == "0");
  };
  if (first == values.end() ||
      (any_of(values, provesDecimal) &&
       none_of(values, [](StringRef value) { return value.contains('.'); })))
    return Error::success();
  return badInput("line {0}: the comma in '{1}' may mark decimals or thousands; write decimal "
                  "points and no thousands separators",
                  lineOf(text, *first), *first);
}

Expected<Tensor> convert(StringRef text, ArrayRef<StringRef> values, records::ElementType type,
                         ArrayRef<int64_t> shape) {
  if (Error error = checkDecimalCommas(text, values))
    return error;
  Expected<Tensor> tensor = allocateTensor(type, shape);
  if (!tensor)
    return tensor;
  std::string plain;
  for (int64_t index = 0, count = elementCount(*tensor); index < count; ++index) {
    StringRef value = values[values.size() == 1 ? 0 : index];
    plain = value.starts_with("\u2212") ? "-" + value.drop_front(3).str() : value.str();
    std::ranges::replace(plain, ',', '.');
    if (setValueFromText(*tensor, index, plain))
      continue;
    if (value.empty())
      return badInput("line {0}: a value is missing", lineOf(text, value));
    return badInput("line {0}: '{1}' is not a value of type {2}", lineOf(text, value),
                    value.take_front(40), typeName(type));
  }
  return tensor;
}

Expected<ValueGrid> splitText(StringRef bytes) {
  Expected<StringRef> text = asText(bytes);
  return text ? splitValues(*text) : text.takeError();
}

} // namespace

Expected<Tensor> parseTensorText(StringRef text, const records::TensorSpec &spec) {
  Expected<ValueGrid> grid = splitText(text);
  if (!grid)
    return grid.takeError();
  Shape wanted = spec.unranked() ? grid->shape : Shape(spec.shape().begin(), spec.shape().end());
  std::optional<Shape> shape = resolveShape(grid->shape, wanted);
  if (grid->values.size() == 1 && !is_contained(wanted, -1))
    shape = wanted;
  if (!shape || (!grid->values.empty() && !endsAlign(grid->shape, *shape)))
    return badInput("'{0}' needs {1}, and got {2} values laid out as {3}", spec.name(),
                    describe(spec), grid->values.size(), shapeText(grid->shape));
  Expected<Tensor> tensor = convert(text, grid->values, spec.type(), *shape);
  if (tensor)
    tensor->set_name(spec.name());
  return tensor;
}

Expected<Tensor> parseTensorText(StringRef text) {
  Expected<ValueGrid> grid = splitText(text);
  return grid ? convert(text, grid->values, records::FLOAT64, grid->shape) : grid.takeError();
}

void printCsv(raw_ostream &stream, const Tensor &tensor) {
  int64_t columns = tensor.shape().empty() ? 1 : *tensor.shape().rbegin();
  for (int64_t index = 0, count = elementCount(tensor); index < count; ++index)
    stream << valueText(tensor, index) << ((index + 1) % columns == 0 ? '\n' : ',');
}

} // namespace stairwell
