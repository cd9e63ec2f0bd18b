#ifndef PARALLAX_COORDINATOR_FRONTIER_FRONTIER_H_
#define PARALLAX_COORDINATOR_FRONTIER_FRONTIER_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/time/time.h"
#include "coordinator/frontier/host_throttle.h"
#include "coordinator/keys.h"
#include "parallax/internal/coordinator_store.pb.h"
#include "runtime/stage/stage.h"

namespace parallax::coordinator {

// The tasks of one site's crawl: a queue in the store for each host, lowest rank first.
//
// A task stays in the store until it is settled. Leases live only in memory, so a new Frontier
// leases again all that was out, and whichever answer comes first settles the task.
class Frontier {
 public:
  struct Limits {
    // Only tasks up to this rank.
    uint32_t max_rank = 0;
    // For all hosts together, and the least for each.
    int leases = 0;
    int concurrency = 0;
    // Doubled for each lease that the task has lost.
    absl::Duration lifetime;
  };

  struct Leased {
    internal::Lease lease;
    internal::Task task;
  };

  struct Waiting {
    v1::Wait wait = v1::WAIT_PAGES;
    std::string text;
  };

  Frontier(keys::PerCrawl keys, runtime::Step& step);

  void Add(const internal::Task& task, runtime::Step& step);
  void AddAt(absl::Time due, const internal::Task& task, runtime::Step& step);

  // Leases what may start now. Each lease has all but its site and `is_seed`.
  std::vector<Leased> Lease(const Limits& limits, runtime::Step& step);

  // The task that `lease` is for; nothing if it has been settled.
  std::optional<internal::Task> Find(const internal::Lease& lease, runtime::Step& step) const;
  bool IsLeased(const std::string& key) const { return leases_.contains(key); }
  // Starts the time of a lease that is out anew, for one more request.
  void Renew(internal::Lease& lease, absl::Time now);
  // Lets the host's throttle learn from a result. Call it before `Settle`.
  void UpdateThrottle(const internal::Extracted& result, bool refused, runtime::Step& step);
  // Removes a task that `Find` or `Lease` gave. To try it again, add it again.
  void Settle(const std::string& key, const internal::Task& task, runtime::Step& step);
  // The leases that have run out, in key order. The caller must settle each.
  std::vector<internal::Lease> ExpiredLeases(absl::Time now);

  // Lets paused hosts go on.
  void UnpauseHosts(runtime::Step& step);

  // Among the tasks that are queued, leased or delayed; nothing if there is none.
  std::optional<uint32_t> lowest_rank() const;
  // How many of them have this rank.
  int64_t CountOf(uint32_t rank) const;
  // Whether a task up to `max_rank` waits only for room, on a host that may be asked now.
  bool HasUnleased(uint32_t max_rank, absl::Time now) const;
  int leased() const { return static_cast<int>(leases_.size()); }
  // The tasks that are queued or delayed.
  int64_t unleased() const;
  // When time alone lets something be leased or expire.
  absl::Time NextWake(absl::Time now) const;
  Waiting Describe(absl::Time now) const;

 private:
  // A host's tasks of one rank. Those up to `cursor` are leased.
  struct RankQueue {
    int64_t unleased = 0;
    std::string cursor;
  };
  struct Host {
    HostThrottle throttle;
    std::map<uint32_t, RankQueue> queues;
    int leased = 0;
  };
  struct ActiveLease {
    absl::Time since;
    absl::Time expires_at;
    internal::Task task;
  };

  std::string QueuePrefix(absl::string_view host, uint32_t rank) const;
  void Enqueue(const internal::Task& task, runtime::Step& step);
  void EnqueueDue(runtime::Step& step);
  void LeaseFrom(const std::string& name, Host& host, int room, const Limits& limits,
                 runtime::Step& step, std::vector<Leased>& leased);

  keys::PerCrawl keys_;
  std::map<std::string, Host> hosts_;
  absl::flat_hash_map<std::string, ActiveLease> leases_;
  std::map<uint32_t, int64_t> unsettled_by_rank_;
  uint64_t next_number_ = 1;
  absl::Time next_due_ = absl::InfiniteFuture();
  // No lease expires before this.
  absl::Time next_expiry_ = absl::InfiniteFuture();
};

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_FRONTIER_FRONTIER_H_
