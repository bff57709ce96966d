#pragma once

#include "compiler_core/records/Profile.pb.h"
#include "compiler_core/session/Session.h"

#include "llvm/Support/JSON.h"

namespace stairwell {

llvm::Expected<records::Profile> profile(const records::ProfileRequest &request, Session &session);

llvm::json::Object toJson(const records::Profile::Kernel &kernel);

llvm::Error saveChromeTrace(const records::Profile &profile, llvm::StringRef file);

} // namespace stairwell
