#include "compiler_core/support/ir/Reasons.h"

#include "compiler_core/support/ir/Weights.h"

using namespace mlir;

namespace stairwell {
namespace {

thread_local bool isSilent = false;

} // namespace

Reasons::Silence::Silence() : wasSilent(isSilent, true) {}

Reasons::Reasons(Location place, StringRef topic, StringRef subject)
    : place(place->getContext()->getRemarkEngine() && !isSilent ? LocationAttr(place) : nullptr),
      topic(topic), subject(subject) {}

void Reasons::say(Emit emit, std::string sentence) const {
  if (subject.empty())
    sentence.front() = llvm::toUpper(sentence.front());
  emit(place, remark::RemarkOpts::name("why").category(topic))
      << remark::reason("{0}{1}{2}.", subject, subject.empty() ? "" : ": ", sentence);
}

std::string sizeInWords(Type shaped) {
  auto type = cast<ShapedType>(shaped);
  if (!type.hasStaticShape() || !type.getElementType().isIntOrFloat())
    return llvm::formatv("a {0}", type);
  return llvm::formatv("{0}", Bytes{static_cast<double>(type.getNumElements()) *
                                    elementBytes(type.getElementType())});
}

} // namespace stairwell

void llvm::format_provider<stairwell::Bytes>::format(const stairwell::Bytes &bytes,
                                                     raw_ostream &stream, StringRef) {
  constexpr double kibibyte = 1024, mebibyte = kibibyte * kibibyte;
  if (bytes.count < 10 * kibibyte)
    stream << formatv("{0:N} bytes", static_cast<int64_t>(bytes.count));
  else if (bytes.count < mebibyte)
    stream << formatv("{0:F0} KiB", bytes.count / kibibyte);
  else
    stream << formatv("{0:F1} MiB", bytes.count / mebibyte);
}
