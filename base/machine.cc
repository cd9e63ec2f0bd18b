#include "base/machine.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <optional>
#include <thread>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "base/file.h"

namespace parallax::base {
namespace {

std::vector<std::string> Pieces(const std::string& path, absl::string_view separators) {
  return absl::StrSplit(ReadWholeFile(path).value_or(""), absl::ByAnyChar(separators),
                        absl::SkipEmpty());
}

// The word at `index` in a file, if it is a positive number. "max" and -1 both mean no limit.
std::optional<int64_t> NumberIn(const std::string& path, size_t index = 0) {
  const std::vector<std::string> words = Pieces(path, " \n");
  int64_t number = 0;
  if (index >= words.size() || !absl::SimpleAtoi(words[index], &number) || number <= 0) {
    return std::nullopt;
  }
  return number;
}

bool Lists(absl::string_view list, absl::string_view name) {
  return absl::c_linear_search(absl::StrSplit(list, ','), name);
}

// This process's cgroup in the hierarchy of `controller`. Version 2 has one hierarchy, named "".
std::optional<std::string> OwnCgroup(const std::string& root, absl::string_view controller) {
  for (const std::string& line : Pieces(root + "/proc/self/cgroup", "\n")) {
    const std::vector<std::string> fields = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (fields.size() == 3 && Lists(fields[1], controller)) return fields[2];
  }
  return std::nullopt;
}

// The folders of this process's cgroups for `controller`, and of their visible ancestors.
std::vector<std::string> CgroupFolders(const std::string& root, absl::string_view controller) {
  std::vector<std::string> folders;
  for (const std::string& line : Pieces(root + "/proc/self/mountinfo", "\n")) {
    // ID PARENT DEVICE TOP MOUNT-POINT OPTIONS [TAG…] - TYPE SOURCE CONTROLLERS
    const std::vector<absl::string_view> fields = absl::StrSplit(line, ' ');
    if (fields.size() < 10) continue;
    const absl::string_view type = fields[fields.size() - 3];
    const bool version1 = type == "cgroup" && Lists(fields.back(), controller);
    if (!version1 && type != "cgroup2") continue;
    const std::optional<std::string> own = OwnCgroup(root, version1 ? controller : "");
    if (!own) continue;
    // A container may be given only its own part of the hierarchy.
    const std::string path = *own + "/";
    absl::string_view below = path;
    if (!absl::ConsumePrefix(&below, absl::StrCat(absl::StripSuffix(fields[3], "/"), "/")) ||
        absl::StartsWith(below, "../")) {
      continue;
    }
    folders.push_back(absl::StrCat(root, fields[4]));
    for (const absl::string_view name : absl::StrSplit(below, '/', absl::SkipEmpty())) {
      folders.push_back(absl::StrCat(folders.back(), "/", name));
    }
  }
  return folders;
}

std::optional<int64_t> CoreLimit(const std::string& folder) {
  std::optional<int64_t> quota = NumberIn(folder + "/cpu.max");
  std::optional<int64_t> period = NumberIn(folder + "/cpu.max", 1);
  if (!quota) {
    quota = NumberIn(folder + "/cpu.cfs_quota_us");
    period = NumberIn(folder + "/cpu.cfs_period_us");
  }
  if (!quota || !period) return std::nullopt;
  return ((*quota - 1) / *period) + 1;
}

int CoresInAffinity() {
  cpu_set_t allowed;
  // The call fails on a host with more cores than the set can hold.
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return static_cast<int>(std::thread::hardware_concurrency());
}

}  // namespace

const Machine& Machine::This() {
  static const Machine* const kThis =
      new Machine(CoresInAffinity(), sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE), "");
  return *kThis;
}

Machine::Machine(int host_cores, int64_t host_memory_bytes, const std::string& root)
    : cores_(std::max(host_cores, 1)), memory_bytes_(host_memory_bytes) {
  for (const std::string& folder : CgroupFolders(root, "cpu")) {
    const std::optional<int64_t> limit = CoreLimit(folder);
    if (limit && *limit < cores_) cores_ = static_cast<int>(*limit);
  }
  for (const std::string& folder : CgroupFolders(root, "memory")) {
    for (const char* file : {"/memory.max", "/memory.high", "/memory.limit_in_bytes"}) {
      const std::optional<int64_t> limit = NumberIn(folder + file);
      if (!limit || *limit >= memory_bytes_) continue;
      memory_bytes_ = *limit;
      memory_cgroup_ = folder;
    }
  }
}

bool Machine::MemoryIsShort() const {
  if (memory_cgroup_.empty()) return false;
  const std::vector<std::string> words = Pieces(memory_cgroup_ + "/memory.stat", " \n");
  const auto bytes_of = [&](absl::string_view name) -> int64_t {
    const auto found = absl::c_find(words, name);
    int64_t bytes = 0;
    return words.end() - found > 1 && absl::SimpleAtoi(found[1], &bytes) ? bytes : 0;
  };
  // Version 1 counts the cgroups below only in its totals.
  const int64_t used = std::max(bytes_of("anon") + bytes_of("shmem"),
                                bytes_of("total_rss") + bytes_of("total_shmem"));
  return used > memory_bytes_ / 4 * 3;
}

}  // namespace parallax::base
