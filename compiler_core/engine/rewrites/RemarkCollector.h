#pragma once

#include "compiler_core/records/Rewrites.pb.h"
#include "compiler_core/support/errors/Observer.h"

#include "mlir/IR/Location.h"
#include "llvm/ADT/StringSet.h"

namespace stairwell {

/// Gathers a context's remarks, and the warnings and notes of a pass, each once. The context must
/// make none after this is gone.
class RemarkCollector : public Observer {
public:
  RemarkCollector(mlir::MLIRContext &context, Observer &next);

  void onActivity(const records::Activity &activity) override { next.onActivity(activity); }
  void onDiagnostic(const records::Diagnostic &diagnostic) override;
  void add(records::Remark remark);

  records::Remarks remarks;

private:
  Observer &next;
  llvm::StringSet<> seen;
};

} // namespace stairwell
