#include "compiler_core/records/TensorValues.h"

#include "compiler_core/records/NarrowNumbers.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>

namespace stairwell {
namespace {

using records::ElementType;
using records::Tensor;

template <typename T>
constexpr bool isNibble = requires { T::highest; };

/// Calls `visit` with a zero of the C++ type that stores elements of `type`.
template <typename Visitor>
auto withStorage(ElementType type, Visitor visit) {
  switch (type) {
  case records::FLOAT64:
    return visit(double{});
  case records::FLOAT32:
    return visit(float{});
  case records::FLOAT16:
    return visit(_Float16{});
  case records::BFLOAT16:
    return visit(BFloat16{});
  case records::FLOAT8_E4M3FN:
    return visit(Float8<3, 7, 0x7E>{});
  case records::FLOAT8_E4M3FNUZ:
    return visit(Float8<3, 8, 0x7F>{});
  case records::FLOAT8_E5M2:
    return visit(Float8<2, 15, 0x7B>{});
  case records::FLOAT8_E5M2FNUZ:
    return visit(Float8<2, 16, 0x7F>{});
  case records::INT4:
    return visit(Nibble<true>{});
  case records::UINT4:
    return visit(Nibble<false>{});
  case records::INT64:
    return visit(int64_t{});
  case records::INT32:
    return visit(int32_t{});
  case records::INT16:
    return visit(int16_t{});
  case records::INT8:
    return visit(int8_t{});
  case records::UINT64:
    return visit(uint64_t{});
  case records::UINT32:
    return visit(uint32_t{});
  case records::UINT16:
    return visit(uint16_t{});
  default:
    return visit(uint8_t{});
  }
}

template <typename T>
T load(const Tensor &tensor, int64_t index) {
  T value;
  std::memcpy(&value, tensor.data().data() + index * sizeof(T), sizeof(T));
  return value;
}

template <typename T>
void store(Tensor &tensor, int64_t index, T value) {
  std::memcpy(tensor.mutable_data()->data() + index * sizeof(T), &value, sizeof(T));
}

template <typename... Arguments>
std::string toText(Arguments... arguments) {
  std::array<char, 40> buffer;
  return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + 40, arguments...).ptr};
}

template <typename T>
bool fromText(std::string_view text, T &value) {
  auto [end, code] = std::from_chars(text.data(), text.data() + text.size(), value);
  return code == std::errc() && end == text.data() + text.size();
}

template <typename T>
bool parseElement(std::string_view text, T &value) {
  if constexpr (std::is_integral_v<T> || std::is_same_v<T, float>)
    if (fromText(text, value))
      return true;
  double wide = 0;
  if (!fromText(text, wide))
    return false;
  if constexpr (std::is_integral_v<T>) {
    // NumPy saves integers as 3.000e+00. From 2^53 on, such text may not be the integer meant.
    if (wide != std::trunc(wide) || std::abs(wide) >= 0x1p53 ||
        wide < static_cast<double>(std::numeric_limits<T>::min()) ||
        wide > static_cast<double>(std::numeric_limits<T>::max()))
      return false;
  }
  if constexpr (isNibble<T>)
    if (wide != std::trunc(wide) || wide < T::lowest || wide > T::highest)
      return false;
  value = static_cast<T>(wide);
  return !std::isfinite(wide) || std::isfinite(static_cast<double>(value));
}

} // namespace

int64_t elementSize(ElementType type) {
  if (type == records::UNDEFINED || !records::ElementType_IsValid(type))
    return 0;
  return withStorage(type, [](auto zero) { return int64_t{sizeof(zero)}; });
}

bool isFloat(ElementType type) {
  return withStorage(type, []<typename T>(T) { return !std::is_integral_v<T> && !isNibble<T>; });
}

std::string typeName(ElementType type) {
  std::string name = records::ElementType_Name(type);
  for (char &letter : name)
    if (letter >= 'A' && letter <= 'Z')
      letter += 'a' - 'A';
  return name;
}

std::vector<int64_t> shapeOf(const Tensor &tensor) {
  return {tensor.shape().begin(), tensor.shape().end()};
}

int64_t elementCount(const Tensor &tensor) {
  return std::accumulate(tensor.shape().begin(), tensor.shape().end(), uint64_t{1},
                         std::multiplies<>());
}

std::string shapeText(std::span<const int64_t> shape) {
  std::string text;
  for (int64_t size : shape)
    text += (text.empty() ? "" : "x") + (size < 0 ? "?" : toText(size));
  return shape.empty() ? "scalar" : text;
}

std::string describe(const Tensor &tensor) {
  return typeName(tensor.type()) + " " + shapeText(shapeOf(tensor));
}

std::string describe(const records::TensorSpec &spec) {
  if (spec.unranked())
    return typeName(spec.type());
  std::string text = typeName(spec.type()) + " ";
  if (std::ranges::all_of(spec.size_names(), &std::string::empty))
    return text + shapeText({spec.shape().data(), static_cast<size_t>(spec.shape_size())});
  for (int axis = 0; axis < spec.shape_size(); ++axis) {
    int64_t size = spec.shape(axis);
    bool named = size < 0 && axis < spec.size_names_size() && !spec.size_names(axis).empty();
    text += (axis ? " x " : "") + (named ? spec.size_names(axis) : shapeText({&size, 1}));
  }
  return text;
}

std::vector<int64_t> positionOf(const Tensor &tensor, int64_t index) {
  std::vector<int64_t> position(tensor.shape_size());
  for (int axis = tensor.shape_size() - 1; axis >= 0 && index > 0; --axis) {
    position[axis] = index % tensor.shape(axis);
    index /= tensor.shape(axis);
  }
  return position;
}

std::string positionText(const Tensor &tensor, int64_t index) {
  std::string text;
  for (int64_t coordinate : positionOf(tensor, index))
    text += (text.empty() ? "" : ", ") + toText(coordinate);
  return "[" + text + "]";
}

Tensor zeroTensor(ElementType type, std::span<const int64_t> shape) {
  Tensor tensor;
  tensor.set_type(type);
  tensor.mutable_shape()->Assign(shape.begin(), shape.end());
  tensor.mutable_data()->resize(elementCount(tensor) * elementSize(type));
  return tensor;
}

double valueAt(const Tensor &tensor, int64_t index) {
  return withStorage(tensor.type(),
                     [&]<typename T>(T) { return static_cast<double>(load<T>(tensor, index)); });
}

std::string valueText(const Tensor &tensor, int64_t index) {
  if (std::isnan(valueAt(tensor, index)))
    return "nan";
  return withStorage(tensor.type(), [&]<typename T>(T) {
    if constexpr (std::is_integral_v<T> || sizeof(T) > 2) {
      return toText(load<T>(tensor, index));
    } else if constexpr (sizeof(T) == 1) {
      return toText(valueAt(tensor, index));
    } else {
      double value = valueAt(tensor, index);
      for (int digits = 1;; ++digits) {
        double rounded = 0;
        if (fromText(toText(value, std::chars_format::general, digits), rounded) &&
            static_cast<double>(static_cast<T>(rounded)) == value)
          return toText(rounded);
      }
    }
  });
}

void setValue(Tensor &tensor, int64_t index, double value) {
  if (tensor.type() == records::BOOL)
    value = value != 0;
  withStorage(tensor.type(), [&]<typename T>(T) { store(tensor, index, static_cast<T>(value)); });
}

bool setValueFromText(Tensor &tensor, int64_t index, std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-"))
    text.remove_prefix(1);
  else if (text == "true" || text == "True" || text == "TRUE")
    text = "1";
  else if (text == "false" || text == "False" || text == "FALSE")
    text = "0";
  return withStorage(tensor.type(), [&]<typename T>(T value) {
    if (!parseElement(text, value) ||
        (tensor.type() == records::BOOL && static_cast<double>(value) > 1))
      return false;
    store(tensor, index, value);
    return true;
  });
}

ElementType numpyTypeFor(ElementType type) {
  if (type == records::INT4 || type == records::UINT4)
    return type == records::INT4 ? records::INT8 : records::UINT8;
  return type == records::BFLOAT16 || (isFloat(type) && elementSize(type) == 1) ? records::FLOAT32
                                                                                : type;
}

Tensor convertElements(const Tensor &tensor, ElementType type) {
  Tensor converted = zeroTensor(type, shapeOf(tensor));
  converted.set_name(tensor.name());
  for (int64_t index = 0, count = elementCount(tensor); index < count; ++index)
    setValue(converted, index, valueAt(tensor, index));
  return converted;
}

} // namespace stairwell
