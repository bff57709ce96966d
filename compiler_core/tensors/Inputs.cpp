#include "compiler_core/tensors/Inputs.h"

#include "compiler_core/records/TensorValues.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/tensors/Image.h"
#include "compiler_core/tensors/TensorFiles.h"
#include "compiler_core/tensors/TensorSize.h"
#include "compiler_core/tensors/TensorText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"

#include <cmath>
#include <random>

using namespace llvm;

namespace stairwell {
namespace {

using records::Tensor;
using records::TensorSpec;

StringRef sizeName(const TensorSpec &spec, int axis) {
  return spec.shape(axis) < 0 && axis < spec.size_names_size() ? StringRef(spec.size_names(axis))
                                                               : "";
}

/// The inputs of one run while they are being filled.
class InputList {
public:
  explicit InputList(const records::Signature &signature)
      : specs(signature.inputs()), tensors(specs.size()) {}

  Error addFiles(ArrayRef<std::string> files, const records::ImageSettings &image);
  Error addValues(ArrayRef<std::string> values);
  /// By name if all the names are inputs, otherwise in order. Inputs that are set stay.
  Error addSet(std::vector<Tensor> given);
  Error addAll(const InputSources &sources);
  std::vector<Tensor> takeGiven();
  Expected<std::vector<Tensor>> finish(uint64_t seed, std::optional<ValueRange> range);

private:
  std::optional<int> indexOf(StringRef name) const;
  /// The input that `argument` names, which is then cut from it. Names can hold '=' too.
  std::optional<int> consumeName(StringRef &argument) const;
  Expected<int> nextFree(StringRef what) const;
  Error unknownName(StringRef argument) const;
  Error set(int index, Expected<Tensor> tensor, StringRef source = "");

  const google::protobuf::RepeatedPtrField<TensorSpec> &specs;
  std::vector<std::optional<Tensor>> tensors;
  /// For each named size, its value and the input that gave it.
  StringMap<std::pair<int64_t, StringRef>> namedSizes;
};

std::optional<int> InputList::indexOf(StringRef name) const {
  auto found = find_if(specs, [&](const TensorSpec &spec) { return spec.name() == name; });
  if (found != specs.end())
    return found - specs.begin();
  // So that a command does not depend on whether JAX wrote its names into the file.
  int position = 0;
  if (name.consume_front("input_") && to_integer(name, position) && position >= 0 &&
      position < specs.size() &&
      none_of(
          specs,
          [](const TensorSpec &spec) { return StringRef(spec.name()).starts_with("input_"); }))
    return position;
  return std::nullopt;
}

std::optional<int> InputList::consumeName(StringRef &argument) const {
  for (size_t at = argument.find('='); at != StringRef::npos; at = argument.find('=', at + 1))
    if (std::optional<int> index = indexOf(argument.take_front(at))) {
      argument = argument.drop_front(at + 1);
      return index;
    }
  return std::nullopt;
}

Expected<int> InputList::nextFree(StringRef what) const {
  auto found = find_if(tensors, [](const auto &tensor) { return !tensor; });
  if (found == tensors.end() || specs[found - tensors.begin()].needs_name())
    return badInput("{0}: no input is left for it; the model has {1}", what,
                    found - tensors.begin());
  return found - tensors.begin();
}

Error InputList::unknownName(StringRef argument) const {
  return badInput("there is no input '{0}'; the inputs are: {1}", argument.split('=').first,
                  join(map_range(specs, [](const TensorSpec &spec) { return spec.name(); }), ", "));
}

Error InputList::set(int index, Expected<Tensor> tensor, StringRef source) {
  const TensorSpec &spec = specs[index];
  if (!tensor)
    return tensor.takeError();
  if (tensors[index])
    return badInput("input '{0}' is given twice", spec.name());
  tensor = fitInput(std::move(*tensor), spec);
  if (!tensor)
    return source.empty() ? tensor.takeError() : withPlace(source, tensor.takeError());
  tensors[index] = std::move(*tensor);
  for (int axis = 0; axis < spec.shape_size(); ++axis) {
    StringRef name = sizeName(spec, axis);
    int64_t size = tensors[index]->shape(axis);
    if (!name.empty())
      namedSizes.try_emplace(name, size, spec.name());
    if (auto known = namedSizes.find(name);
        known != namedSizes.end() && known->second.first != size)
      return badInput("input '{0}' needs {1}, and got {2}, but {3} is {4} in input '{5}'",
                      spec.name(), describe(spec), describe(*tensors[index]), name,
                      known->second.first, known->second.second);
  }
  return Error::success();
}

Error InputList::addFiles(ArrayRef<std::string> files, const records::ImageSettings &image) {
  auto read = [&](StringRef file, const TensorSpec &spec) {
    return isImageFile(file) ? readImage(file, spec, image) : readTensor(file, spec);
  };
  SmallVector<StringRef> unnamed;
  for (StringRef file : files) {
    if (std::optional<int> index = consumeName(file)) {
      if (Error error = set(*index, read(file, specs[*index]), file))
        return error;
    } else if (file.contains('=') && !sys::fs::exists(file)) {
      return unknownName(file);
    } else {
      unnamed.push_back(file);
    }
  }
  for (StringRef file : unnamed) {
    Expected<int> index = nextFree(file);
    if (!index)
      return index.takeError();
    if (extensionOf(file) != ".npz") {
      if (Error error = set(*index, read(file, specs[*index]), file))
        return error;
      continue;
    }
    auto arrays = readTensors(file);
    if (!arrays)
      return arrays.takeError();
    for (Tensor &array : *arrays) {
      // NumPy numbers the arrays that were saved without a name.
      std::optional<int> named = indexOf(array.name());
      if (!named && arrays->size() > 1 && !StringRef(array.name()).starts_with("arr_"))
        return withPlace(file, unknownName(array.name()));
      Expected<int> target = named ? Expected<int>(*named) : nextFree(file);
      if (Error error = target ? set(*target, std::move(array), file) : target.takeError())
        return error;
    }
  }
  return Error::success();
}

Error InputList::addValues(ArrayRef<std::string> values) {
  for (StringRef text : values) {
    std::optional<int> named = consumeName(text);
    if (!named && text.split('[').first.contains('='))
      return unknownName(text);
    Expected<int> index = named ? Expected<int>(*named) : nextFree(text);
    if (!index)
      return index.takeError();
    if (Error error = set(*index, parseTensorText(text, specs[*index])))
      return withPlace("the values of '" + specs[*index].name() + "'", std::move(error));
  }
  return Error::success();
}

Error InputList::addSet(std::vector<Tensor> given) {
  bool byName = all_of(given, [&](const Tensor &tensor) { return indexOf(tensor.name()); });
  if (std::ssize(given) > specs.size())
    return badInput("the test data has {0} inputs, and the model takes {1}", given.size(),
                    specs.size());
  for (auto [position, tensor] : enumerate(given)) {
    int index = byName ? *indexOf(tensor.name()) : position;
    if (!byName && specs[index].needs_name())
      return badInput("the test data's input {0} needs the name of one of the model's", position);
    if (!tensors[index])
      if (Error error = set(index, std::move(tensor)))
        return error;
  }
  return Error::success();
}

Error InputList::addAll(const InputSources &sources) {
  if (Error error = addValues(sources.values))
    return error;
  if (Error error = addFiles(sources.files, sources.image))
    return error;
  return addSet(sources.tensors);
}

std::vector<Tensor> InputList::takeGiven() {
  std::vector<Tensor> given;
  for (std::optional<Tensor> &tensor : tensors)
    if (tensor)
      given.push_back(std::move(*tensor));
  return given;
}

Expected<std::vector<Tensor>> InputList::finish(uint64_t seed, std::optional<ValueRange> range) {
  std::vector<Tensor> inputs;
  for (auto [index, tensor] : enumerate(tensors)) {
    if (tensor) {
      inputs.push_back(std::move(*tensor));
      continue;
    }
    TensorSpec spec = specs[index];
    for (int axis = 0; axis < spec.shape_size(); ++axis)
      if (auto known = namedSizes.find(sizeName(spec, axis)); known != namedSizes.end())
        spec.set_shape(axis, known->second.first);
    Expected<Tensor> random = randomTensor(spec, seed * specs.size() + index, range);
    if (!random)
      return random.takeError();
    inputs.push_back(std::move(*random));
  }
  return inputs;
}

/// The part of a range that a type can hold.
ValueRange clampToType(ValueRange range, records::ElementType type) {
  if (isFloat(type))
    return range;
  bool isSigned = typeName(type).starts_with("int");
  int width = type == numpyTypeFor(type) ? 8 * elementSize(type) : 4;
  int bits = type == records::BOOL ? 1 : std::min(width - isSigned, 52);
  double limit = std::ldexp(1, bits);
  return {std::max(std::ceil(range.lowest), isSigned ? -limit : 0),
          std::min(std::floor(range.highest), limit - 1)};
}

} // namespace

Expected<Tensor> fitInput(Tensor tensor, const TensorSpec &spec) {
  bool narrows = spec.type() != tensor.type() && numpyTypeFor(spec.type()) == tensor.type();
  bool sizesFit = spec.unranked() || std::ranges::equal(spec.shape(), tensor.shape(),
                                                        [](int64_t wanted, int64_t size) {
                                                          return wanted < 0 || wanted == size;
                                                        });
  if (!sizesFit || (tensor.type() != spec.type() && !narrows))
    return badInput("input '{0}' needs {1}, and got {2}", spec.name(), describe(spec),
                    describe(tensor));
  tensor.set_name(spec.name());
  if (!narrows)
    return tensor;
  Tensor narrow = convertElements(tensor, spec.type());
  for (int64_t index = 0, count = elementCount(tensor); index < count; ++index)
    if (double given = valueAt(tensor, index), kept = valueAt(narrow, index);
        isFloat(spec.type()) ? std::isfinite(given) && !std::isfinite(kept) : given != kept)
      return badInput("input '{0}' needs {1}, which cannot hold the {2} at {3}", spec.name(),
                      typeName(spec.type()), valueText(tensor, index), positionText(tensor, index));
  return narrow;
}

Expected<Tensor> randomTensor(const TensorSpec &spec, uint64_t seed,
                              std::optional<ValueRange> range) {
  bool floats = isFloat(spec.type());
  auto [lowest, highest] =
      clampToType(range.value_or(ValueRange{floats ? -1. : 0., 1}), spec.type());
  if (!(lowest <= highest) || !std::isfinite(highest - lowest))
    return badInput("input '{0}': the range of random values holds no {1}", spec.name(),
                    typeName(spec.type()));
  SmallVector<int64_t> shape;
  for (int64_t size : spec.shape())
    shape.push_back(size < 0 ? 1 : size);
  Expected<Tensor> tensor = allocateTensor(spec.type(), shape);
  if (!tensor)
    return withPlace("input '" + spec.name() + "'", tensor.takeError());
  tensor->set_name(spec.name());

  // The standard fixes this engine's numbers, but not those of its distributions.
  std::mt19937_64 engine(seed);
  for (int64_t index = 0, count = elementCount(*tensor); index < count; ++index) {
    double fraction = static_cast<double>(engine() >> 11) * 0x1p-53;
    setValue(*tensor, index,
             lowest + (floats ? fraction * (highest - lowest)
                              : std::floor(fraction * (highest - lowest + 1))));
  }
  return tensor;
}

Expected<std::vector<Tensor>> gatherInputs(const records::Signature &signature,
                                           const InputSources &sources) {
  InputList inputs(signature);
  if (Error error = inputs.addAll(sources))
    return error;
  return sources.onlyGiven ? inputs.takeGiven() : inputs.finish(sources.seed, sources.range);
}

} // namespace stairwell
