#include "compiler_core/backend/exports/wheel/Wheel.h"

#include "compiler_core/records/TensorValues.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/errors/Utf8.h"

#include "llvm/Support/Base64.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SHA256.h"
#include "llvm/TargetParser/Triple.h"

#include <deque>
#include <zip.h>

using namespace llvm;

namespace stairwell {
namespace {

constexpr char packageSource[] = {
#embed "package.py"
    , 0};

constexpr StringLiteral version = "1.0";

/// Python's keywords, and the modules that the package itself imports.
bool isTaken(StringRef name) {
  constexpr StringLiteral words =
      "False None True and as assert async await break class continue def del elif else except "
      "finally for from global if import in is lambda nonlocal not or pass raise return try while "
      "with yield collections ctypes errno json numpy pathlib typing weakref";
  return is_contained(split(words, ' '), name);
}

bool isPythonName(StringRef name) {
  return !name.empty() && isAlpha(name.front()) && !isTaken(name) &&
         all_of(name, [](char letter) { return isAlnum(letter) || letter == '_'; });
}

/// Types that NumPy lacks are given as the unsigned integers that hold them.
std::string numpyTypeOf(records::ElementType type) {
  using enum records::ElementType;
  if (type == BOOL)
    return "bool_";
  if (is_contained(
          {BFLOAT16, INT4, UINT4, FLOAT8_E4M3FN, FLOAT8_E4M3FNUZ, FLOAT8_E5M2, FLOAT8_E5M2FNUZ},
          type))
    return "uint" + std::to_string(8 * elementSize(type));
  return StringRef(ElementType_Name(type)).lower();
}

json::Array specsOf(const google::protobuf::RepeatedPtrField<records::TensorSpec> &specs) {
  json::Array all;
  for (const records::TensorSpec &spec : specs) {
    json::Array shape;
    for (auto [axis, size] : enumerate(spec.shape()))
      shape.push_back(size >= 0 ? json::Value(size)
                      : std::cmp_less(axis, spec.size_names_size()) &&
                              !spec.size_names(axis).empty()
                          ? json::Value(validUtf8(spec.size_names(axis)))
                          : nullptr);
    all.push_back(json::Object{{"name", validUtf8(spec.name())},
                               {"dtype", numpyTypeOf(spec.type())},
                               {"holds", StringRef(ElementType_Name(spec.type())).lower()},
                               {"onnx_type", static_cast<int>(spec.type())},
                               {"shape", std::move(shape)}});
  }
  return all;
}

std::string stubOf(const records::Signature &signature) {
  std::vector<std::string> parameters, results;
  for (const records::TensorSpec &input : signature.inputs())
    parameters.push_back(input.name() + ": ArrayLike");
  if (!all_of(signature.inputs(), [](auto &input) { return isPythonName(input.name()); }))
    parameters = {"*in_order: ArrayLike", "**by_name: ArrayLike"};
  for (const records::TensorSpec &output : signature.outputs())
    results.push_back("np." + numpyTypeOf(output.type()));
  return formatv(R"(from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

class Spec(NamedTuple):
    name: str
    dtype: np.dtype[Any]
    shape: tuple[int | str | None, ...]

class UnsupportedCpuError(RuntimeError): ...

inputs: tuple[Spec, ...]
outputs: tuple[Spec, ...]

def run({0}) -> list[NDArray[{1}]]: ...
def set_threads(count: int) -> int: ...
def seed(value: int) -> None: ...
def cpu() -> str | None: ...
)",
                 join(parameters, ", "),
                 !results.empty() && all_equal(results) ? results[0] : "Any");
}

/// A zip file, with the record of its members that a wheel needs.
class Archive {
public:
  explicit Archive(std::string path)
      : path(std::move(path)), zip(zip_open(this->path.c_str(), ZIP_CREATE, nullptr), zip_discard) {
  }

  void addText(const std::string &name, std::string text) {
    const StringRef kept = texts.emplace_back(std::move(text));
    record(name, [&](const ByteSink &sink) { sink(kept); });
    add(name, zip_source_buffer_create(kept.data(), kept.size(), 0, nullptr), ZIP_CM_DEFLATE);
  }

  /// Weights hardly shrink, so it is stored as it is.
  void addFile(const std::string &name, const std::string &file) {
    record(name, contentOfFile(file, failure));
    add(name, zip_source_file_create(file.c_str(), 0, -1, nullptr), ZIP_CM_STORE);
  }

  Error finish(const std::string &recordName) {
    addText(recordName, lines + recordName + ",,\n");
    if (!failure && zip_close(zip.get()) != 0)
      failure = {path, zip_strerror(zip.get())};
    if (!failure)
      std::ignore = zip.release();
    return toError(failure);
  }

private:
  void record(const std::string &name, const FileContent &content) {
    SHA256 hash;
    size_t size = 0;
    content([&](std::string_view piece) {
      hash.update(StringRef(piece));
      size += piece.size();
    });
    std::string digest = encodeBase64(hash.final());
    std::ranges::replace(digest, '+', '-');
    std::ranges::replace(digest, '/', '_');
    lines += formatv("{0},sha256={1},{2}\n", name, StringRef(digest).rtrim('='), size);
  }

  void add(const std::string &name, zip_source_t *source, int32_t method) {
    constexpr uint32_t readableFile = 0100644U << 16;
    const int64_t index = zip && source ? zip_file_add(zip.get(), name.c_str(), source, 0) : -1;
    if (index < 0) {
      zip_source_free(source);
      failure = {path, zip ? zip_strerror(zip.get()) : "it cannot be made"};
      return;
    }
    zip_set_file_compression(zip.get(), index, method, 0);
    zip_file_set_external_attributes(zip.get(), index, 0, ZIP_OPSYS_UNIX, readableFile);
  }

  std::string path, lines;
  std::deque<std::string> texts;
  std::unique_ptr<zip_t, decltype(&zip_discard)> zip;
  std::optional<WriteFailure> failure;
};

} // namespace

std::string moduleNameFor(StringRef modelFile) {
  SmallVector<StringRef> words;
  std::string stem = sys::path::stem(modelFile).lower();
  std::ranges::replace_if(stem, [](char letter) { return !isAlnum(letter); }, '_');
  SplitString(stem, words, "_");
  if (words.empty() || !isPythonName(join(words, "_")))
    words.insert(words.begin(), "model");
  return join(words, "_");
}

WrittenFiles exportWheel(AddVersions addVersions, StringRef name, StringRef folder) {
  if (!isPythonName(name) || name.ends_with("_"))
    return badInput("'{0}' cannot name the module: start with a letter, end with a letter or a "
                    "digit, and use no word of Python's own",
                    name);
  LinkedModel model({.weightsName = "model.weights"});
  if (Error error = addVersions(model))
    return error;
  Expected<std::string> library = model.link();
  if (!library)
    return library.takeError();
  const CInterface &interface = model.interface();

  const std::string tag =
      ("py3-none-linux_" + Triple(interface.target().triple).getArchName()).str();
  const std::string release = (name + "-" + version).str(), info = release + ".dist-info/";
  const std::string package = name.str() + "/", draft = *library + ".whl";
  Archive wheel(draft);
  wheel.addText(package + "__init__.py", packageSource);
  wheel.addText(package + "__init__.pyi", stubOf(interface.signature));
  wheel.addText(package + "py.typed", "");
  wheel.addText(package + "model.json",
                formatv("{0:2}\n", json::Value(json::Object{
                                       {"entry", interface.entryName},
                                       {"inputs", specsOf(interface.signature.inputs())},
                                       {"outputs", specsOf(interface.signature.outputs())}})));
  wheel.addFile(package + "model.so", *library);
  wheel.addFile(package + model.options.weightsName, model.weightsPath());
  wheel.addText(
      info + "METADATA",
      formatv("Metadata-Version: 2.1\nName: {0}\nVersion: {1}\nSummary: A model compiled by "
              "Stairwell\nRequires-Python: >=3.9\nRequires-Dist: numpy\n",
              name, version));
  wheel.addText(info + "WHEEL",
                "Wheel-Version: 1.0\nGenerator: stairwell\nRoot-Is-Purelib: false\nTag: " + tag +
                    "\n");
  if (Error error = wheel.finish(info + "RECORD"))
    return error;

  SmallString<128> path = folder;
  sys::path::append(path, release + "-" + tag + ".whl");
  std::optional<WriteFailure> unread;
  FileBatch files;
  files.makeFolder(folder.str());
  files.add(std::string(path), contentOfFile(draft, unread));
  if (Error error = toError(unread ? unread : files.commit()))
    return error;
  return std::vector{std::string(path)};
}

} // namespace stairwell
