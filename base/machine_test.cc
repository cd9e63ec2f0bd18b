#include "base/machine.h"

#include <sched.h>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>

#include "base/testing/test_folder.h"
#include "gtest/gtest.h"

namespace parallax::base {
namespace {

constexpr int kHostCores = 64;
constexpr int64_t kHostMemory = int64_t{256} << 30;

class MachineTest : public testing::Test {
 protected:
  void Write(const std::string& path, const std::string& text) const {
    std::filesystem::create_directories(std::filesystem::path(root_ + path).parent_path());
    std::ofstream(root_ + path) << text << "\n";
  }

  void MountVersion2(const std::string& own) const {
    Write("/proc/self/cgroup", "0::" + own);
    Write("/proc/self/mountinfo",
          "25 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
          "30 25 0:26 / /cg rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate");
  }

  // As Docker does: the top of each mount is the container's own cgroup.
  void MountVersion1() const {
    Write("/proc/self/cgroup", "5:cpuset:/\n4:memory:/docker/a\n2:cpu,cpuacct:/docker/a\n0::/");
    Write("/proc/self/mountinfo",
          "31 30 0:27 / /cg/cpuset ro - cgroup cgroup rw,cpuset\n"
          "32 30 0:28 /docker/a /cg/cpu,cpuacct ro master:9 - cgroup cgroup rw,cpu,cpuacct\n"
          "33 30 0:29 /docker/a /cg/memory ro - cgroup cgroup rw,memory");
    Write("/cg/cpu,cpuacct/cpu.cfs_period_us", "100000");
  }

  Machine Read() const { return {kHostCores, kHostMemory, root_}; }

  void ExpectNoLimit() const {
    EXPECT_EQ(Read().cores(), kHostCores);
    EXPECT_EQ(Read().memory_bytes(), kHostMemory);
    EXPECT_FALSE(Read().MemoryIsShort());
  }

  const std::string root_ = FreshTestFolder();
};

TEST_F(MachineTest, WithoutCgroupsItIsTheHost) { ExpectNoLimit(); }

TEST_F(MachineTest, Version2LimitsCountAndAPartOfACoreIsAWholeOne) {
  MountVersion2("/");
  Write("/cg/cpu.max", "250000 100000");
  Write("/cg/memory.max", "2000");
  EXPECT_EQ(Read().cores(), 3);
  EXPECT_EQ(Read().memory_bytes(), 2000);
  Write("/cg/cpu.max", "10000 100000");
  Write("/cg/memory.high", "1500");
  EXPECT_EQ(Read().cores(), 1);
  EXPECT_EQ(Read().memory_bytes(), 1500);
}

TEST_F(MachineTest, Version1LimitsCount) {
  MountVersion1();
  Write("/cg/cpu,cpuacct/cpu.cfs_quota_us", "200000");
  Write("/cg/memory/memory.limit_in_bytes", "2000");
  EXPECT_EQ(Read().cores(), 2);
  EXPECT_EQ(Read().memory_bytes(), 2000);
}

TEST_F(MachineTest, TheTightestAncestorCountsAndASiblingDoesNot) {
  MountVersion2("/pods/ours/app");
  Write("/cg/pods/cpu.max", "400000 100000");
  Write("/cg/pods/ours/app/cpu.max", "800000 100000");
  Write("/cg/pods/memory.max", "9000");
  Write("/cg/pods/ours/memory.max", "3000");
  Write("/cg/pods/ours/app/memory.max", "max");
  Write("/cg/pods/theirs/memory.max", "1000");
  EXPECT_EQ(Read().cores(), 4);
  EXPECT_EQ(Read().memory_bytes(), 3000);
}

TEST_F(MachineTest, UnlimitedBrokenAndGenerousValuesSetNoLimit) {
  MountVersion1();
  Write("/cg/cpu,cpuacct/cpu.cfs_quota_us", "-1");
  Write("/cg/memory/memory.limit_in_bytes", "9223372036854771712");
  ExpectNoLimit();
  MountVersion2("/");
  for (const char* text : {"max 100000", "", "100000", "100000 0", "x y", "9900000 100000"}) {
    SCOPED_TRACE(text);
    Write("/cg/cpu.max", text);
    ExpectNoLimit();
  }
}

TEST_F(MachineTest, AMountThatDoesNotHoldThisProcessSetsNoLimit) {
  MountVersion1();
  Write("/proc/self/cgroup", "4:memory:/docker/ab");
  Write("/cg/memory/memory.limit_in_bytes", "2000");
  ExpectNoLimit();
  MountVersion2("/../other");
  Write("/cg/memory.max", "2000");
  ExpectNoLimit();
}

TEST_F(MachineTest, MemoryIsShortByWhatCannotBeDropped) {
  MountVersion2("/");
  Write("/cg/memory.max", "1000");
  const Machine version2 = Read();
  Write("/cg/memory.stat", "anon 600\nfile 390\nshmem 100\nanon_thp 500");
  EXPECT_FALSE(version2.MemoryIsShort());
  Write("/cg/memory.stat", "anon 600\nfile 390\nshmem 200");
  EXPECT_TRUE(version2.MemoryIsShort());

  MountVersion1();
  Write("/cg/memory/memory.limit_in_bytes", "1000");
  const Machine version1 = Read();
  Write("/cg/memory/memory.stat", "rss 1\nshmem 1\ntotal_cache 390\ntotal_rss 600\ntotal_shmem 1");
  EXPECT_FALSE(version1.MemoryIsShort());
  Write("/cg/memory/memory.stat", "rss 1\nshmem 1\ntotal_rss 600\ntotal_shmem 200");
  EXPECT_TRUE(version1.MemoryIsShort());
}

TEST(Machine, ThisOneKeepsToItsAffinity) {
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
  EXPECT_EQ(Machine::This().cores(), 1);
  EXPECT_GT(Machine::This().memory_bytes(), 0);
}

}  // namespace
}  // namespace parallax::base
