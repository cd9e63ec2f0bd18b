#ifndef PARALLAX_BASE_MACHINE_H_
#define PARALLAX_BASE_MACHINE_H_

#include <cstdint>
#include <string>

namespace parallax::base {

// The cores and memory that this process and its children may use: the host's, or less where a
// cgroup (version 1 or 2) or one of its ancestors sets a limit. Thread-safe.
class Machine {
 public:
  // This process's, as they were at the first call.
  static const Machine& This();

  // Reads `root`/proc/self and the cgroups mounted under `root`. What cannot be read sets no limit.
  Machine(int host_cores, int64_t host_memory_bytes, const std::string& root);

  // At least 1. A part of a core counts as a whole one.
  int cores() const { return cores_; }
  int64_t memory_bytes() const { return memory_bytes_; }

  // Whether more than three quarters of a cgroup's memory limit are in use now, not counting cached
  // files, which the kernel can drop. False if there is no such limit.
  bool MemoryIsShort() const;

 private:
  int cores_;
  int64_t memory_bytes_;
  // The folder of the cgroup that sets `memory_bytes_`, if one does.
  std::string memory_cgroup_;
};

}  // namespace parallax::base

#endif  // PARALLAX_BASE_MACHINE_H_
