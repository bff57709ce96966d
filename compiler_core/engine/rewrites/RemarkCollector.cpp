#include "compiler_core/engine/rewrites/RemarkCollector.h"

#include "compiler_core/support/errors/Utf8.h"
#include "compiler_core/support/ir/NodeNames.h"
#include "compiler_core/support/ir/OriginTag.h"

#include "mlir/IR/Remarks.h"

using namespace mlir;

namespace stairwell {
namespace {

records::Remark::Kind kindOf(const remark::detail::Remark &remark) {
  using enum llvm::remarks::Type;
  if (remark.getRemarkType() == Passed)
    return records::Remark::DONE;
  return remark.getRemarkType() == Missed || remark.getRemarkType() == Failure
             ? records::Remark::MISSED
             : records::Remark::ANALYSIS;
}

std::string messageOf(const remark::detail::Remark &remark) {
  auto parts = llvm::map_to_vector(remark.getArgs(), [](const remark::detail::Remark::Arg &part) {
    return part.key == "Reason" || part.key == "Remark" ? part.val : part.key + ": " + part.val;
  });
  std::string text = parts.empty() ? remark.getRemarkName().str() : llvm::join(parts, "; ");
  return validUtf8(text);
}

struct Streamer : remark::detail::MLIRRemarkStreamerBase {
  explicit Streamer(RemarkCollector &collector) : collector(collector) {}

  void streamOptimizationRemark(const remark::detail::Remark &remark) override {
    records::Remark record;
    record.set_kind(kindOf(remark));
    record.set_topic(remark.getCategoryName().str());
    record.set_message(messageOf(remark));
    for (StringRef node : nodeNames(remark.getLocation()))
      record.add_nodes(node.str());
    for (int32_t op : OriginTag::allIn(remark.getLocation()))
      record.add_ops(op);
    collector.add(std::move(record));
  }

  RemarkCollector &collector;
};

} // namespace

RemarkCollector::RemarkCollector(MLIRContext &context, Observer &next) : next(next) {
  // It fails only for a streamer that writes a file.
  (void)remark::enableOptimizationRemarks(context, std::make_unique<Streamer>(*this),
                                          std::make_unique<remark::RemarkEmittingPolicyAll>(),
                                          {".*", ".*", ".*", ".*", ".*"});
}

void RemarkCollector::onDiagnostic(const records::Diagnostic &diagnostic) {
  records::Remark record;
  if (diagnostic.severity() == records::Diagnostic::WARNING)
    record.set_kind(records::Remark::MISSED);
  record.set_message(diagnostic.message());
  *record.mutable_nodes() = diagnostic.nodes();
  if (diagnostic.has_op())
    record.add_ops(diagnostic.op());
  add(std::move(record));
}

void RemarkCollector::add(records::Remark remark) {
  if (seen.insert(remark.SerializeAsString()).second)
    *remarks.add_remarks() = std::move(remark);
}

} // namespace stairwell
