#include <algorithm>
#include <atomic>
#include <exception>

#include <helixgrad/engine/memory.hpp>
#include <helixgrad/engine/scoped.hpp>
#include <helixgrad/engine/system.hpp>
#include <helixgrad/engine/threads.hpp>

namespace helixgrad {
namespace {

constexpr Index kCostPerThread = 32768;  // about two microseconds, the price of waking a thread
constexpr Index kPiecesPerThread = 16;

thread_local int chosen_threads = 0;

/// One thread's run of pieces. Threads start on their own run, so that successive ops find the same rows in the same
/// core's cache, and then help with the others', so that a slow core holds nobody up.
struct alignas(kAlignment) Share {
  std::atomic<Index> next;
  Index end;
};

}  // namespace

int thread_count() {
#ifdef _OPENMP
  static const int cpus = available_cpus();
  return chosen_threads > 0 ? chosen_threads : cpus;
#else
  return 1;
#endif
}

void set_thread_count(int count) { chosen_threads = count; }

void parallel_for(Index count, Index cost, FunctionRef<void(Index, Index)> body) {
  if (count <= 0) return;
  const Index worthwhile = std::min(count, count * cost / kCostPerThread);
  const int threads = worthwhile < 2 ? 1 : static_cast<int>(std::min<Index>(worthwhile, thread_count()));
  if (threads == 1) {
    const FlushDenormals flush;
    body(0, count);
    return;
  }

  const Index pieces = cost >= kHeavy ? count : std::min(worthwhile, threads * kPiecesPerThread);
  PoolVector<Share> shares(threads);
  for (int thread = 0; thread < threads; ++thread) {
    shares[thread].next = pieces * thread / threads;
    shares[thread].end = pieces * (thread + 1) / threads;
  }
  std::atomic<bool> failed = false;
  std::exception_ptr failure;

  // The team keeps its full size even for little work: OpenMP ends and restarts threads when the size changes.
#pragma omp parallel for schedule(static, 1) num_threads(thread_count())
  for (int thread = 0; thread < threads; ++thread) {
    const FlushDenormals flush;
    const Scoped alone(chosen_threads, 1);
    try {
      for (int turn = 0; turn < threads; ++turn) {
        Share& share = shares[(thread + turn) % threads];
        for (Index piece = share.next++; piece < share.end && !failed; piece = share.next++) {
          body(count * piece / pieces, count * (piece + 1) / pieces);
        }
      }
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace helixgrad
