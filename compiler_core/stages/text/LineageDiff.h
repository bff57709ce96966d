#pragma once

#include "compiler_core/records/Diff.pb.h"
#include "compiler_core/stages/StageReader.h"

namespace stairwell {

/// Says which lines only make constants and buffers.
void markMinorLines(const ScannedText &left, const ScannedText &right, records::Diff &diff);

/// Whether so few of the left's lines are left that pairing lines shows nothing. The minor lines
/// must be marked.
bool isMostlyRewritten(const records::Diff &diff);

/// Gives the ops of the left that an op of the right came from.
using SourcesOf = llvm::function_ref<llvm::SmallVector<int32_t, 4>(int32_t op)>;

/// Replaces the rows of a diff by bands, in which each op stands beside what it became.
void alignByLineage(const PrintedStage &left, const PrintedStage &right, SourcesOf sourcesOf,
                    records::Diff &diff);

} // namespace stairwell
