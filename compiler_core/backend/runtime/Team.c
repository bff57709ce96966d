// A run takes a team at its first parallel loop, and keeps it to its end. Runs at the same time
// have a team each. A team belongs to one process, so a child of fork() starts its own.

#include "compiler_core/backend/runtime/Team.h"

#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

// Before glibc 2.34 these are in a library of their own. Without it, one thread does all.
#pragma weak pthread_create
#pragma weak pthread_join

/// A waiting thread spins, then lets others have its core between spins, and sleeps if no run has
/// needed it for a few milliseconds.
enum { SpinsBeforeYield = 1000, SpinsBetweenYields = 50, IdleSpins = 100000, CacheLine = 128 };

enum { Waiting, Asleep, Called };

typedef struct Worker {
  _Alignas(CacheLine) _Atomic int32_t state;
  int32_t member, members;
  /// Null tells it to end.
  StairwellTask *task;
  void *captured;
  struct Worker *next;
  const atomic_bool *isInRun;
  pthread_t thread;
} Worker;

typedef struct Team {
  atomic_bool isTaken;
  _Atomic pid_t process;
  Worker *workers;
  struct Team *next;
} Team;

typedef struct {
  Team *team;
  int32_t wanted;
  /// Of the loop that it is in; no members outside any.
  int32_t member, members;
} Thread;

static Team *_Atomic teams;
static _Atomic int32_t mostThreads = INT32_MAX;
static _Thread_local Thread self;

static void spin(int64_t count) {
  if (count >= SpinsBeforeYield && count % SpinsBetweenYields == 0)
    sched_yield();
#ifdef __x86_64__
  __builtin_ia32_pause();
#else
  __asm__ volatile("isb");
#endif
}

static void runShare(StairwellTask *task, void *captured, int32_t member, int32_t members) {
  const Thread outside = self;
  self.member = member;
  self.members = members;
  task(&member, &member, captured);
  self = outside;
}

static void awaitCall(Worker *worker) {
  for (int64_t count = 0, idle = 0; worker->state != Called; ++count) {
    spin(count);
    idle += count > SpinsBeforeYield && !*worker->isInRun;
    int32_t expected = Waiting;
    if (idle > IdleSpins && atomic_compare_exchange_strong(&worker->state, &expected, Asleep))
      while (worker->state == Asleep)
        syscall(SYS_futex, &worker->state, FUTEX_WAIT_PRIVATE, Asleep, NULL);
  }
}

static void *work(void *given) {
  Worker *worker = given;
  for (awaitCall(worker); worker->task; awaitCall(worker)) {
    runShare(worker->task, worker->captured, worker->member, worker->members);
    atomic_store_explicit(&worker->state, Waiting, memory_order_release);
  }
  return NULL;
}

static void call(Worker *worker, StairwellTask *task, void *captured, int32_t members) {
  worker->task = task;
  worker->captured = captured;
  worker->members = members;
  if (atomic_exchange(&worker->state, Called) == Asleep)
    syscall(SYS_futex, &worker->state, FUTEX_WAKE_PRIVATE, 1);
}

/// Null if the system gives none. The program's signals are left to its own threads.
static Worker *startWorker(Team *team, int32_t member) {
  Worker *worker = pthread_create ? aligned_alloc(CacheLine, sizeof(Worker)) : NULL;
  if (!worker)
    return NULL;
  *worker = (Worker){.member = member, .isInRun = &team->isTaken};
  sigset_t blocked, before;
  sigfillset(&blocked);
  const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
  for (size_t fault = 0; fault < sizeof(faults) / sizeof(*faults); ++fault)
    sigdelset(&blocked, faults[fault]);
  sigprocmask(SIG_SETMASK, &blocked, &before);
  const bool started = pthread_create(&worker->thread, NULL, work, worker) == 0;
  sigprocmask(SIG_SETMASK, &before, NULL);
  if (started)
    return worker;
  free(worker);
  return NULL;
}

static Team *takeFreeTeam(pid_t process) {
  for (Team *team = teams; team; team = team->next) {
    // A later process may get the number of the one that this team was of.
    if (team->process != process)
      team->process = 0;
    else if (!atomic_exchange(&team->isTaken, true))
      return team;
  }
  return NULL;
}

static Team *takeTeam(void) {
  const pid_t process = getpid();
  Team *team = takeFreeTeam(process);
  if (team || !(team = malloc(sizeof(Team))))
    return team;
  *team = (Team){.isTaken = true, .process = process, .next = teams};
  while (!atomic_compare_exchange_weak(&teams, &team->next, team))
    continue;
  return team;
}

void stairwellReleaseTeam(void) {
  if (self.team)
    self.team->isTaken = false;
  self.team = NULL;
}

/// Their code goes when a library is unloaded.
__attribute__((destructor)) static void endTeams(void) {
  for (Team *team = takeFreeTeam(getpid()); team; team = takeFreeTeam(getpid()))
    while (team->workers) {
      Worker *worker = team->workers;
      team->workers = worker->next;
      call(worker, NULL, NULL, 0);
      pthread_join(worker->thread, NULL);
      free(worker);
    }
}

void stairwellLimitThreads(int32_t most) { mostThreads = most; }

int32_t stairwellThreadNumber(const void *place) {
  (void)place;
  return 0;
}

void stairwellAskForThreads(const void *place, int32_t thread, int32_t count) {
  (void)place, (void)thread;
  self.wanted = count;
}

/// How many threads there are for this loop, this one included.
static int32_t gatherMembers(void) {
  const int32_t most = mostThreads, wanted = self.wanted < most ? self.wanted : most;
  if (wanted <= 1 || self.members > 0 || (!self.team && !(self.team = takeTeam())))
    return 1;
  int32_t members = 1;
  for (Worker **worker = &self.team->workers;
       members < wanted && (*worker || (*worker = startWorker(self.team, members)));
       worker = &(*worker)->next)
    ++members;
  return members;
}

void stairwellFork(const void *place, int32_t pointers, StairwellTask *task, ...) {
  (void)place;
  va_list rest;
  va_start(rest, task);
  void *captured = pointers > 0 ? va_arg(rest, void *) : NULL;
  va_end(rest);

  const int32_t members = gatherMembers();
  Worker *const first = members > 1 ? self.team->workers : NULL;
  for (Worker *worker = first; worker && worker->member < members; worker = worker->next)
    call(worker, task, captured, members);
  runShare(task, captured, 0, members);
  for (Worker *worker = first; worker && worker->member < members; worker = worker->next)
    for (int64_t count = 0; worker->state == Called; ++count)
      spin(count);
}

void stairwellBeginShare(const void *place, int32_t thread, int32_t schedule, int32_t *hasLast,
                         uint64_t *first, uint64_t *last, int64_t *stride, int64_t step,
                         int64_t chunk) {
  (void)place, (void)thread, (void)schedule, (void)step, (void)chunk;
  const uint64_t members = self.members > 0 ? self.members : 1, member = self.member;
  const uint64_t trips = *last - *first + 1, share = trips / members, longer = trips % members;
  const uint64_t skipped = member * share + (member < longer ? member : longer);
  const uint64_t own = share + (member < longer);
  *hasLast = own > 0 && skipped + own == trips;
  *stride = (int64_t)trips;
  *first += skipped;
  *last = *first + own - 1;
}

void stairwellEndShare(const void *place, int32_t thread) { (void)place, (void)thread; }
