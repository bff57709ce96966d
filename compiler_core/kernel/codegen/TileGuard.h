#pragma once

#include "compiler_core/kernel/codegen/FormulaCode.h"
#include "compiler_core/kernel/codegen/FusibleFloat.h"
#include "compiler_core/kernel/ir/Winograd.h"
#include "compiler_core/kernel/ir/WinogradGuard.h"

namespace stairwell::kernel {

/// The index `offset` cells into the tile or patch of that number.
mlir::Value cellOf(FormulaCode &code, mlir::Value tileIndex, int64_t tile, int64_t offset);

/// What all the tiles of a kernel share. It is made outside their loops.
struct GuardOperands {
  GuardOperands(WinogradOutputOp op, FormulaCode &code);

  /// By `GuardPart`.
  llvm::SmallVector<FormulaCode::Operand, 0> parts;
  /// For the rows and the columns of the image.
  std::array<mlir::Value, 2> imageSizes;
  llvm::ArrayRef<int64_t> pads;
  int64_t channels, tableRows;
};

/// Builds the guard of one Winograd tile; see WinogradGuard.h for the method and its terms.
class TileGuard {
public:
  /// Builds what all filters share. `tileAt` is the batch, the tile's row and its column.
  TileGuard(const GuardOperands &operands, Winograd algorithm, mlir::ValueRange tileAt,
            FormulaCode &code);

  /// Starts on one filter, given its transformed products in row-major order.
  void beginFilter(mlir::Value filter, llvm::ArrayRef<FusibleFloat> products);
  /// Tries the two cheap bounds on one output of the tile.
  void check(int64_t row, int64_t column, FusibleFloat output);
  /// Calls `store` with the plain sum of each output that no bound can vouch for.
  void replaceDoubtful(
      llvm::function_ref<void(mlir::Value row, mlir::Value column, mlir::Value sum)> store);

private:
  using Values = llvm::SmallVector<mlir::Value>;
  struct Window {
    FusibleFloat magnitudes;
    mlir::Value floorRow;
  };

  Window describeWindow(FusibleFloat magnitudes, FusibleFloat squares);
  Values sumWindow(mlir::Value row, mlir::Value column);
  Values sumChannels(mlir::ValueRange pixel, mlir::Value tap, mlir::ValueRange totals);
  mlir::Value fallsShort(mlir::Value mass);
  FusibleFloat load(GuardPart part, mlir::ValueRange at);
  mlir::Value isBelow(mlir::Value index, mlir::Value size);
  Values when(mlir::Value condition, mlir::ValueRange otherwise, llvm::function_ref<Values()> body);
  Values loop(mlir::Value begin, mlir::Value end, int64_t step, mlir::ValueRange initial,
              llvm::function_ref<Values(mlir::Value, mlir::ValueRange)> body);
  template <typename Op>
  mlir::Value apply(mlir::Value index, int64_t operand);

  const GuardOperands &operands;
  Winograd algorithm;
  FormulaCode &code;
  mlir::ImplicitLocOpBuilder &builder;
  Values tileAt;
  FusibleFloat patchNorm;
  llvm::SmallVector<Window, 16> windows;

  mlir::Value filter;
  FusibleFloat demand;
  /// An i32 with a bit for each output.
  mlir::Value doubts;
};

} // namespace stairwell::kernel
