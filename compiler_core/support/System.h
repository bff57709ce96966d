#pragma once

// All that the workbench asks of the system beyond POSIX. Another system needs another
// SystemLinux.cpp, and its own sleep and wake in backend/runtime/Team.c.

#include <cstdint>
#include <functional>
#include <spawn.h>
#include <string>

namespace stairwell::os {

/// This process gets that signal when its parent ends.
bool signalWhenParentEnds(int signal);
void forbidCoreDump(pid_t process);
/// Whether this process has never started a thread.
bool isSingleThreaded();

/// These descriptors are closed by `exec`. -1 or false for a failure, with errno set.
int openAnonymousFile();
bool openPipe(int ends[2]);
bool openSocketPair(int ends[2]);
void closeFilesFrom(posix_spawn_file_actions_t &actions, int first);

/// A file in `folder` that has no name until it is given one. Some file systems have none.
int openUnnamedFile(const std::string &folder);
bool giveName(int unnamedFile, const std::string &path);

/// The folder that has a link for each of this process's descriptors.
extern const char *const descriptorFolder;

/// Empty if no file is mapped there.
std::string fileMappedAt(uintptr_t address);
/// The pages of a read-only mapping of a file leave this process, until they are read again.
void pageOut(const void *mapping, size_t bytes);
/// Gives back what `malloc` keeps of freed blocks.
void returnFreedMemory();

int64_t physicalMemoryBytes();
/// Of the data cache that one core has at that level, from 1; 0 if it is not known.
int64_t cacheBytes(int level);

/// The instruction at which a signal stopped a thread, from its handler's third argument.
uintptr_t interruptedAddress(void *context);
/// Sends this thread a signal at that period while `work` runs. False if it cannot, with errno set.
bool signalPeriodically(int signal, long nanoseconds, const std::function<void()> &work);

} // namespace stairwell::os
