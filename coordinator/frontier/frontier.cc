#include "coordinator/frontier/frontier.h"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/clock.h"
#include "web/url/site_host.h"

namespace parallax::coordinator {
namespace {

constexpr size_t kHexDigits = 16;
// So many hosts get one lease each even when slow hosts hold all the site's share.
constexpr int kSpareLeases = 64;

std::string Hex(uint64_t value) { return absl::StrCat(absl::Hex(value, absl::kZeroPad16)); }

// The `n`th hex number from the end of a key, counting from 1.
uint64_t NumberIn(absl::string_view key, size_t n) {
  uint64_t value = 0;
  return absl::SimpleHexAtoi(key.substr(key.size() - n * kHexDigits, kHexDigits), &value) ? value
                                                                                          : 0;
}

absl::Time DueTimeOf(absl::string_view delayed_key) {
  return absl::FromUnixMillis(static_cast<int64_t>(NumberIn(delayed_key, 2)));
}

std::string HostOf(const std::string& url) { return std::string(web::HostAndPort(url)); }

std::string TimeOfDay(absl::Time time) {
  return absl::FormatTime("%H:%M:%S UTC", time, absl::UTCTimeZone());
}

internal::Lease LeaseOf(const std::string& key, const internal::Task& task, absl::Time expires_at) {
  internal::Lease lease;
  lease.set_key(key);
  lease.set_kind(task.kind());
  lease.set_url(task.url());
  lease.set_attempt(task.attempt());
  *lease.mutable_expires_at() = base::ToProto(expires_at);
  return lease;
}

}  // namespace

Frontier::Frontier(keys::PerCrawl keys, runtime::Step& step) : keys_(std::move(keys)) {
  internal::Task task;
  const auto count = [&](const runtime::Entry& entry) {
    if (!step.Parse(entry, task)) return false;
    ++unsettled_by_rank_[task.rank()];
    next_number_ = std::max(next_number_, NumberIn(entry.key, 1) + 1);
    return true;
  };
  step.ForEach(keys_.Queue(), [&](const runtime::Entry& entry) {
    if (!count(entry)) return false;
    ++hosts_[HostOf(task.url())].queues[task.rank()].unleased;
    return true;
  });
  step.ForEach(keys_.Delayed(), [&](const runtime::Entry& entry) {
    next_due_ = std::min(next_due_, DueTimeOf(entry.key));
    return count(entry);
  });
  step.ForEach(keys_.Host(), [&](const runtime::Entry& entry) {
    internal::HostRecord record;
    if (!step.Parse(entry, record)) return false;
    hosts_[entry.key.substr(keys_.Host().size())].throttle = HostThrottle(std::move(record));
    return true;
  });
}

std::string Frontier::QueuePrefix(absl::string_view host, uint32_t rank) const {
  return absl::StrCat(keys_.Queue(), host, "/", absl::Hex(rank, absl::kZeroPad8));
}

void Frontier::Add(const internal::Task& task, runtime::Step& step) {
  ++unsettled_by_rank_[task.rank()];
  Enqueue(task, step);
}

void Frontier::AddAt(absl::Time due, const internal::Task& task, runtime::Step& step) {
  ++unsettled_by_rank_[task.rank()];
  std::string key =
      absl::StrCat(keys_.Delayed(), Hex(absl::ToUnixMillis(due) + 1), Hex(next_number_++));
  next_due_ = std::min(next_due_, DueTimeOf(key));
  step.Write(std::move(key), task);
}

void Frontier::Enqueue(const internal::Task& task, runtime::Step& step) {
  const std::string host = HostOf(task.url());
  const std::string prefix = QueuePrefix(host, task.rank());
  auto [queue, is_new] = hosts_[host].queues.try_emplace(task.rank());
  // Starting behind the settled tasks spares the store a walk over their tombstones.
  if (is_new) queue->second.cursor = prefix + Hex(next_number_ - 1);
  ++queue->second.unleased;
  step.Write(prefix + Hex(next_number_++), task);
}

void Frontier::EnqueueDue(runtime::Step& step) {
  if (step.now() < next_due_) return;
  const runtime::KeyRange range = {.prefix = keys_.Delayed()};
  const std::vector<runtime::Entry> entries = step.Scan(range);
  next_due_ = entries.size() < range.limit ? absl::InfiniteFuture() : step.now();
  for (const runtime::Entry& entry : entries) {
    if (DueTimeOf(entry.key) > step.now()) {
      next_due_ = DueTimeOf(entry.key);
      return;
    }
    internal::Task task;
    if (!step.Parse(entry, task)) return;
    step.Delete(entry.key);
    Enqueue(task, step);
  }
}

std::vector<Frontier::Leased> Frontier::Lease(const Limits& limits, runtime::Step& step) {
  EnqueueDue(step);
  std::vector<Leased> result;
  for (auto entry = hosts_.begin(); entry != hosts_.end();) {
    auto& [name, host] = *entry;
    if (step.now() >= host.throttle.not_before()) {
      int room = std::min(host.throttle.Window(limits.concurrency) - host.leased,
                          limits.leases - leased());
      if (host.leased == 0 && leased() < limits.leases + kSpareLeases) room = std::max(room, 1);
      LeaseFrom(name, host, room, limits, step, result);
    }
    // The only host is kept, as it is about to get the links of the pages just settled.
    const bool idle =
        host.leased == 0 && host.queues.empty() && !host.throttle.HasStateAt(step.now());
    entry = idle && hosts_.size() > 1 ? hosts_.erase(entry) : std::next(entry);
  }
  return result;
}

void Frontier::LeaseFrom(const std::string& name, Host& host, int room, const Limits& limits,
                         runtime::Step& step, std::vector<Leased>& leased) {
  for (auto& [rank, queue] : host.queues) {
    if (room <= 0 || rank > limits.max_rank) return;
    if (queue.unleased == 0) continue;
    const auto wanted = static_cast<size_t>(std::min<int64_t>(room, queue.unleased));
    for (const runtime::Entry& entry :
         step.Scan({.prefix = QueuePrefix(name, rank), .after = queue.cursor, .limit = wanted})) {
      auto& [lease, task] = leased.emplace_back();
      if (!step.Parse(entry, task)) return leased.pop_back();
      const absl::Time expires_at = step.now() + limits.lifetime * (1 << task.lost_leases());
      lease = LeaseOf(entry.key, task, expires_at);
      leases_[entry.key] = {.since = step.now(), .expires_at = expires_at, .task = task};
      next_expiry_ = std::min(next_expiry_, expires_at);
      queue.cursor = entry.key;
      --queue.unleased;
      ++host.leased;
      --room;
    }
  }
}

std::optional<internal::Task> Frontier::Find(const internal::Lease& lease,
                                             runtime::Step& step) const {
  internal::Task task;
  if (const auto active = leases_.find(lease.key()); active != leases_.end()) {
    task = active->second.task;
  } else if (!absl::StartsWith(lease.key(), keys_.Queue()) || !step.Read(lease.key(), task)) {
    return std::nullopt;
  }
  // A number can be given out again after a restart, so the key alone does not prove the match.
  if (task.url() == lease.url() && task.kind() == lease.kind() &&
      task.attempt() == lease.attempt()) {
    return task;
  }
  return std::nullopt;
}

void Frontier::Renew(internal::Lease& lease, absl::Time now) {
  ActiveLease& active = leases_.at(lease.key());
  active.expires_at += now - std::exchange(active.since, now);
  *lease.mutable_expires_at() = base::ToProto(active.expires_at);
}

void Frontier::UpdateThrottle(const internal::Extracted& result, bool refused,
                              runtime::Step& step) {
  const internal::Lease& lease = result.lease();
  const auto active = leases_.find(lease.key());
  const absl::Duration round_trip =
      active == leases_.end() ? absl::ZeroDuration() : step.now() - active->second.since;
  const std::string name = HostOf(lease.url());
  HostThrottle& throttle = hosts_[name].throttle;
  if (throttle.Observe(result.pacing(), refused, round_trip, step.now(),
                       base::FromProto(result.page().time_in_tab()))) {
    step.Write(keys_.Host(name), throttle.record());
  }
}

void Frontier::Settle(const std::string& key, const internal::Task& task, runtime::Step& step) {
  Host& host = hosts_[HostOf(task.url())];
  if (leases_.erase(key) > 0) {
    --host.leased;
  } else {
    --host.queues[task.rank()].unleased;
  }
  // A queue's cursor matters for as long as one of its tasks may be leased.
  if (host.leased == 0) {
    std::erase_if(host.queues, [](const auto& queue) { return queue.second.unleased == 0; });
  }
  if (--unsettled_by_rank_[task.rank()] == 0) unsettled_by_rank_.erase(task.rank());
  step.Delete(key);
}

std::vector<internal::Lease> Frontier::ExpiredLeases(absl::Time now) {
  if (now < next_expiry_) return {};
  next_expiry_ = absl::InfiniteFuture();
  std::vector<internal::Lease> expired;
  for (const auto& [key, active] : leases_) {
    if (active.expires_at <= now) {
      expired.push_back(LeaseOf(key, active.task, active.expires_at));
    } else {
      next_expiry_ = std::min(next_expiry_, active.expires_at);
    }
  }
  std::ranges::sort(expired, {}, &internal::Lease::key);
  return expired;
}

void Frontier::UnpauseHosts(runtime::Step& step) {
  for (auto& [name, host] : hosts_) {
    if (!host.throttle.IsPaused(step.now())) continue;
    host.throttle.Unpause();
    step.Delete(keys_.Host(name));
  }
}

std::optional<uint32_t> Frontier::lowest_rank() const {
  if (unsettled_by_rank_.empty()) return std::nullopt;
  return unsettled_by_rank_.begin()->first;
}

bool Frontier::HasUnleased(uint32_t max_rank, absl::Time now) const {
  return std::ranges::any_of(hosts_, [&](const auto& host) {
    if (host.second.throttle.not_before() > now) return false;
    return std::ranges::any_of(host.second.queues, [&](const auto& queue) {
      return queue.first <= max_rank && queue.second.unleased > 0;
    });
  });
}

absl::Time Frontier::NextWake(absl::Time now) const {
  absl::Time wake = std::min(next_due_, next_expiry_);
  for (const auto& [name, host] : hosts_) {
    if (host.throttle.not_before() > now) wake = std::min(wake, host.throttle.not_before());
  }
  return wake;
}

int64_t Frontier::unleased() const {
  int64_t unsettled = 0;
  for (const auto& [rank, count] : unsettled_by_rank_) unsettled += count;
  return unsettled - leased();
}

int64_t Frontier::CountOf(uint32_t rank) const {
  const auto found = unsettled_by_rank_.find(rank);
  return found == unsettled_by_rank_.end() ? 0 : found->second;
}

Frontier::Waiting Frontier::Describe(absl::Time now) const {
  if (!leases_.empty()) {
    return {v1::WAIT_PAGES, absl::StrCat(leases_.size(), " being fetched or extracted")};
  }
  for (const auto& [name, host] : hosts_) {
    const HostThrottle& throttle = host.throttle;
    if (throttle.not_before() <= now) continue;
    const std::string until = TimeOfDay(throttle.not_before());
    if (throttle.IsPaused(now)) {
      return {v1::WAIT_HOST_PAUSED,
              absl::StrCat(name, " is paused until ", until, " after ",
                           throttle.record().refusals(), " 429s or bot challenges in a row")};
    }
    if (throttle.delay() > absl::ZeroDuration()) {
      return {v1::WAIT_HOST_DELAY,
              absl::StrCat(name, " gets ", absl::FormatDuration(throttle.delay()),
                           " between pages; the next is due at ", until)};
    }
    return {v1::WAIT_HOST_DELAY, absl::StrCat(name, " is left alone until ", until)};
  }
  if (next_due_ == absl::InfiniteFuture()) return {v1::WAIT_PAGES, "URLs are being queued"};
  return {v1::WAIT_HOST_DELAY, absl::StrCat("a retry at ", TimeOfDay(next_due_))};
}

}  // namespace parallax::coordinator
