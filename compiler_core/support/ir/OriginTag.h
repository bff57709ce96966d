#pragma once

#include "mlir/IR/Location.h"

namespace stairwell {

/// While a pass runs, each op's location is wrapped in a tag that holds the op's id.
struct OriginTag {
  static mlir::Location wrap(mlir::Location location, size_t id) {
    return mlir::OpaqueLoc::get(id, mlir::TypeID::get<OriginTag>(), location);
  }

  /// Null unless the location is one.
  static mlir::OpaqueLoc of(mlir::Location location) {
    auto opaque = mlir::dyn_cast<mlir::OpaqueLoc>(location);
    return opaque && opaque.getUnderlyingTypeID() == mlir::TypeID::get<OriginTag>()
               ? opaque
               : mlir::OpaqueLoc();
  }

  /// The id of an op that a location came from, while tags are on.
  static std::optional<int32_t> firstIn(mlir::Location location) {
    auto opaque = location->findInstanceOf<mlir::OpaqueLoc>();
    return opaque && of(opaque) ? std::optional<int32_t>(opaque.getUnderlyingLocation())
                                : std::nullopt;
  }

  /// The ids of all such ops.
  static llvm::SmallVector<int32_t, 4> allIn(mlir::Location location) {
    llvm::SmallVector<int32_t, 4> ids;
    location->walk([&](mlir::Location part) {
      mlir::OpaqueLoc tag = of(part);
      if (tag)
        ids.push_back(tag.getUnderlyingLocation());
      return tag ? mlir::WalkResult::skip() : mlir::WalkResult::advance();
    });
    return ids;
  }
};

} // namespace stairwell
