#include "runtime/kafka/offset_tracker.h"

namespace parallax::runtime {

void OffsetTracker::Open(int partition, int64_t offset) {
  partitions_[partition] = {.next = offset};
}

void OffsetTracker::Close(int partition) { partitions_.erase(partition); }

void OffsetTracker::Skip(int partition, int64_t offset) { partitions_.at(partition).next = offset; }

OffsetTracker::Ticket OffsetTracker::Take(int partition, int64_t offset, size_t bytes) {
  const Ticket ticket = next_ticket_++;
  Partition& source = partitions_.at(partition);
  source.unfinished[ticket] = offset;
  source.next = offset + 1;
  in_flight_[ticket] = {.partition = partition, .bytes = bytes};
  bytes_ += bytes;
  return ticket;
}

void OffsetTracker::Hold(Ticket ticket) { ++in_flight_.at(ticket).holds; }

void OffsetTracker::Release(Ticket ticket) {
  InFlight& record = in_flight_.at(ticket);
  if (--record.holds > 0) return;
  if (const auto source = partitions_.find(record.partition); source != partitions_.end()) {
    source->second.unfinished.erase(ticket);
  }
  bytes_ -= record.bytes;
  in_flight_.erase(ticket);
}

std::map<int, int64_t> OffsetTracker::Finished() const {
  std::map<int, int64_t> offsets;
  for (const auto& [index, partition] : partitions_) {
    offsets[index] =
        partition.unfinished.empty() ? partition.next : partition.unfinished.begin()->second;
  }
  return offsets;
}

}  // namespace parallax::runtime
