#ifndef PARALLAX_RUNTIME_KAFKA_OFFSET_TRACKER_H_
#define PARALLAX_RUNTIME_KAFKA_OFFSET_TRACKER_H_

#include <cstddef>
#include <cstdint>
#include <map>

namespace parallax::runtime {

// Which of a worker's records are unfinished, and so how far each partition may be committed.
// Records finish in any order. Not thread-safe.
class OffsetTracker {
 public:
  using Ticket = uint64_t;

  // Starts to follow a partition, at `offset`.
  void Open(int partition, int64_t offset);
  // Its unfinished records still count as in hand, but no longer for any offset.
  void Close(int partition);
  bool IsOpen(int partition) const { return partitions_.contains(partition); }

  // Notes that the partition has nothing more before `offset`.
  void Skip(int partition, int64_t offset);

  // Takes a record of an open partition in hand, with one hold on it.
  Ticket Take(int partition, int64_t offset, size_t bytes);
  // The record is finished when every hold has been released.
  void Hold(Ticket ticket);
  void Release(Ticket ticket);

  size_t records() const { return in_flight_.size(); }
  size_t bytes() const { return bytes_; }

  // By open partition: the offset before which all is finished.
  std::map<int, int64_t> Finished() const;

 private:
  struct Partition {
    int64_t next = 0;
    // The offsets of the unfinished records. Tickets rise with them.
    std::map<Ticket, int64_t> unfinished;
  };
  struct InFlight {
    int partition = 0;
    size_t bytes = 0;
    int holds = 1;
  };

  std::map<int, Partition> partitions_;
  std::map<Ticket, InFlight> in_flight_;
  size_t bytes_ = 0;
  Ticket next_ticket_ = 0;
};

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_KAFKA_OFFSET_TRACKER_H_
