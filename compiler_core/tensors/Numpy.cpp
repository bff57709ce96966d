#include "compiler_core/tensors/Numpy.h"

#include "compiler_core/records/TensorValues.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/tensors/TensorSize.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/EndianStream.h"

#include <zip.h>

#include <cstring>

using namespace llvm;

namespace stairwell {
namespace {

using records::Tensor;

constexpr StringLiteral magic = "\x93NUMPY";

/// Arrays of ml_dtypes.bfloat16 are saved as two opaque bytes.
constexpr std::pair<StringLiteral, records::ElementType> typeCodes[] = {
    {"f2", records::FLOAT16}, {"f4", records::FLOAT32}, {"f8", records::FLOAT64},
    {"i1", records::INT8},    {"i2", records::INT16},   {"i4", records::INT32},
    {"i8", records::INT64},   {"u1", records::UINT8},   {"u2", records::UINT16},
    {"u4", records::UINT32},  {"u8", records::UINT64},  {"b1", records::BOOL},
    {"V2", records::BFLOAT16}};

struct Header {
  records::ElementType type = records::UNDEFINED;
  bool bigEndian = false;
  bool columnMajor = false;
  SmallVector<int64_t> shape;
};

/// What follows a key in the header, which is a Python dictionary.
StringRef textAfterKey(StringRef dictionary, StringRef key) {
  return dictionary.split(key).second.split(':').second.ltrim();
}

Expected<Header> parseHeader(StringRef dictionary) {
  StringRef description = textAfterKey(dictionary, "descr");
  StringRef order = textAfterKey(dictionary, "fortran_order");
  StringRef sizes = textAfterKey(dictionary, "shape");
  if (description.empty() || !(order.starts_with("True") || order.starts_with("False")) ||
      !sizes.consume_front("("))
    return badInput("the .npy header is damaged");
  if (description.starts_with("["))
    return badInput("it holds a structured array; save one of its fields");

  description = description.drop_front().split(description.front()).first;
  Header header{.bigEndian = description.starts_with(">"), .columnMajor = order.starts_with("T")};
  for (auto [code, type] : typeCodes)
    if (description.ltrim("<>|=") == code)
      header.type = type;
  if (header.type == records::UNDEFINED)
    return badInput("it holds NumPy's type '{0}', and only bool, integers and floats of up to 64 "
                    "bits can be read",
                    description);

  for (StringRef size : split(sizes.split(')').first, ','))
    if (!size.trim().empty() &&
        size.trim().rtrim('L').getAsInteger(10, header.shape.emplace_back()))
      return badInput("the .npy header has '{0}' as a size", size.trim());
  return header;
}

/// Copies elements whose first index varies fastest.
void copyColumnMajor(StringRef source, Tensor &tensor) {
  int64_t size = elementSize(tensor.type());
  SmallVector<int64_t> strides(tensor.shape_size(), size);
  for (int axis = tensor.shape_size() - 1; axis > 0; --axis)
    strides[axis - 1] = strides[axis] * tensor.shape(axis);
  for (int64_t index = 0, count = elementCount(tensor); index < count; ++index) {
    int64_t rest = index;
    int64_t offset = 0;
    for (auto [extent, stride] : zip_equal(tensor.shape(), strides)) {
      offset += rest % extent * stride;
      rest /= extent;
    }
    std::memcpy(tensor.mutable_data()->data() + offset, source.data() + index * size, size);
  }
}

Expected<std::string> readEntry(zip_t *archive, const zip_stat_t &entry) {
  if (entry.size > INT32_MAX)
    return badInput("it is over the limit of 2 GB for one tensor");
  std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(archive, entry.index, 0),
                                                          zip_fclose);
  if (!file)
    return badInput("{0}", zip_strerror(archive));
  // The checksum is compared by the read that finds the end.
  std::string bytes(entry.size + 1, '\0');
  if (zip_fread(file.get(), bytes.data(), bytes.size()) != static_cast<int64_t>(entry.size) ||
      zip_fread(file.get(), &bytes.back(), 1) != 0)
    return badInput("the archive is damaged ({0})", zip_file_strerror(file.get()));
  bytes.pop_back();
  return bytes;
}

} // namespace

Expected<Tensor> parseNpy(StringRef bytes) {
  if (!bytes.consume_front(magic))
    return badInput("this is not a NumPy .npy file");
  DataExtractor fields(bytes, /*IsLittleEndian=*/true, sizeof(void *));
  DataExtractor::Cursor cursor(0);
  uint8_t majorVersion = fields.getU8(cursor);
  fields.skip(cursor, 1);
  uint64_t headerLength = fields.getUnsigned(cursor, majorVersion == 1 ? 2 : 4);
  StringRef dictionary = fields.getBytes(cursor, headerLength);
  if (errorToBool(cursor.takeError()))
    return badInput("the file ends inside its .npy header");

  Expected<Header> header = parseHeader(dictionary);
  if (!header)
    return header.takeError();
  Expected<int64_t> needed = checkedByteCount(header->type, header->shape);
  if (!needed)
    return needed.takeError();
  StringRef data = bytes.drop_front(cursor.tell());
  if (std::ssize(data) < *needed)
    return badInput("the file is cut short: {0} {1} needs {2} bytes, and it holds {3}",
                    typeName(header->type), shapeText(header->shape), *needed, data.size());

  Expected<Tensor> tensor = allocateTensor(header->type, header->shape);
  if (!tensor)
    return tensor;
  char *elements = tensor->mutable_data()->data();
  if (header->columnMajor)
    copyColumnMajor(data, *tensor);
  else
    std::memcpy(elements, data.data(), *needed);
  if (header->bigEndian)
    for (int64_t at = 0, size = elementSize(header->type); at < *needed; at += size)
      std::reverse(elements + at, elements + at + size);
  if (header->type == records::BOOL)
    for (char &element : *tensor->mutable_data())
      element = element != 0;
  return tensor;
}

Expected<std::vector<Tensor>> parseNpz(StringRef bytes) {
  zip_error_t error;
  zip_error_init(&error);
  scope_exit freeError([&] { zip_error_fini(&error); });
  zip_source_t *source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, &error);
  std::unique_ptr<zip_t, decltype(&zip_discard)> archive(
      zip_open_from_source(source, ZIP_RDONLY, &error), zip_discard);
  if (!archive) {
    zip_source_free(source);
    return badInput("this is not a whole NumPy .npz file ({0})", zip_error_strerror(&error));
  }

  std::vector<Tensor> tensors;
  zip_stat_t entry;
  for (uint64_t index = 0; zip_stat_index(archive.get(), index, 0, &entry) == 0; ++index) {
    StringRef name = entry.name;
    if (!name.consume_back(".npy") || name.starts_with("__MACOSX/"))
      continue;
    Expected<std::string> contents = readEntry(archive.get(), entry);
    Expected<Tensor> tensor = contents ? parseNpy(*contents) : contents.takeError();
    if (!tensor)
      return withPlace("array '" + name + "'", tensor.takeError());
    tensor->set_name(name.str());
    tensors.push_back(std::move(*tensor));
  }
  if (tensors.empty())
    return badInput("the archive holds no NumPy arrays");
  return tensors;
}

void printNpy(raw_ostream &stream, const Tensor &tensor) {
  if (tensor.type() != numpyTypeFor(tensor.type()))
    return printNpy(stream, convertElements(tensor, numpyTypeFor(tensor.type())));
  std::string header = elementSize(tensor.type()) == 1 ? "{'descr': '|" : "{'descr': '<";
  for (auto [code, type] : typeCodes)
    if (type == tensor.type())
      header += code;
  header += formatv("', 'fortran_order': False, 'shape': ({0}{1}), }",
                    iterator_range(tensor.shape()), tensor.shape_size() == 1 ? "," : "");
  // The data starts at a multiple of 64 bytes.
  constexpr size_t preambleAndNewline = 11;
  header.resize(alignTo(header.size() + preambleAndNewline, 64) - preambleAndNewline, ' ');
  stream << magic << '\1' << '\0';
  support::endian::write<uint16_t>(stream, header.size() + 1, endianness::little);
  stream << header << '\n' << tensor.data();
}

} // namespace stairwell
