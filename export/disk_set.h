#ifndef PARALLAX_EXPORT_DISK_SET_H_
#define PARALLAX_EXPORT_DISK_SET_H_

#include <cstdint>
#include <cstdio>
#include <memory>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace parallax::exports {

// A set of (kind, name) pairs in flat memory: a table of their 64-bit hashes, which goes on in a
// nameless temporary file once it outgrows `memory_slots`. After a failure its answers mean
// nothing, so check `status` before using them.
class DiskSet {
 public:
  // `memory_slots` is a power of two.
  explicit DiskSet(uint64_t memory_slots = uint64_t{1} << 20) : memory_(memory_slots) {}

  // Whether it is new.
  bool Insert(absl::string_view kind, absl::string_view name);
  bool Contains(absl::string_view kind, absl::string_view name);

  const absl::Status& status() const { return status_; }

 private:
  struct Closer {
    void operator()(FILE* file) const { static_cast<void>(std::fclose(file)); }
  };
  struct Table {
    std::unique_ptr<FILE, Closer> file;
    uint64_t slots = 0;
  };
  struct Probe {
    uint64_t slot = 0;
    bool found = false;
  };

  Probe FindInMemory(uint64_t hash) const;
  Probe FindOnDisk(const Table& table, uint64_t hash);
  void AddOnDisk(const Table& table, uint64_t slot, uint64_t hash);
  void Grow();
  void Fail(absl::string_view action);

  // The first hashes stay here, and the rest go to `disk_`. Zero marks a free slot in both.
  std::vector<uint64_t> memory_;
  uint64_t in_memory_ = 0;
  Table disk_;
  uint64_t on_disk_ = 0;
  absl::Status status_;
};

}  // namespace parallax::exports

#endif  // PARALLAX_EXPORT_DISK_SET_H_
