#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <future>
#include <iterator>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/machine.h"
#include "base/testing/test_folder.h"
#include "extractor/render/browser/render_capacity.h"
#include "extractor/render/chromium_check.h"
#include "extractor/render/find_chromium.h"
#include "extractor/render/renderer.h"
#include "extractor/testing/test_site.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace parallax::extractor {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

std::string Contents(const fs::path& path) {
  std::string text;
  std::getline(std::ifstream(path), text, '\n');
  return text;
}

bool Eventually(const std::function<bool()>& holds) {
  const absl::Time deadline = absl::Now() + absl::Seconds(30);
  while (!holds() && absl::Now() < deadline) absl::SleepFor(absl::Milliseconds(20));
  return holds();
}

// A machine whose cgroup allows 384 MiB, of which `used_mib` are taken.
base::Machine SmallContainer(int64_t used_mib) {
  const std::string root = base::FreshTestFolder();
  fs::create_directories(root + "/proc/self");
  std::ofstream(root + "/proc/self/cgroup") << "0::/";
  std::ofstream(root + "/proc/self/mountinfo") << "2 1 0:2 / / rw - cgroup2 cgroup2 rw";
  std::ofstream(root + "/memory.max") << (384 << 20);
  std::ofstream(root + "/memory.stat") << "anon " << (used_mib << 20);
  return {64, int64_t{64} << 30, root};
}

// Gives each test a temporary folder, by which its browsers' processes can be told from others.
class BrowserLife : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_NE(mkdtemp(folder_.data()), nullptr);
    setenv("TMPDIR", folder_.c_str(), 1);
  }
  void TearDown() override { fs::remove_all(folder_); }

  std::vector<pid_t> Processes() const {
    std::vector<pid_t> found;
    for (const fs::directory_entry& entry : fs::directory_iterator("/proc")) {
      pid_t pid = 0;
      if (absl::SimpleAtoi(entry.path().filename().string(), &pid) &&
          absl::StrContains(Contents(entry.path() / "cmdline"), "--user-data-dir=" + folder_)) {
        found.push_back(pid);
      }
    }
    return found;
  }

  void SignalBrowser(int signal) const {
    for (const pid_t pid : Processes()) kill(pid, signal);
  }

  bool NothingIsLeft() const { return Processes().empty() && fs::is_empty(folder_); }

  std::string Script(const std::string& commands) const {
    const std::string path = folder_ + "/browser";
    std::ofstream(path) << "#!/bin/sh\n" << commands << "\n";
    fs::permissions(path, fs::perms::owner_all);
    return path;
  }

  std::string folder_ = "/tmp/browser-test-XXXXXX";
  TestSite site_;
};

TEST_F(BrowserLife, ARecycledBrowserEndsAndSoDoesTheLast) {
  auto renderer = Renderer::Start({.tabs = 1, .pages_per_browser = 2}, site_);
  std::set<fs::path> profiles;
  for (int page = 0; page < 3; ++page) {
    EXPECT_EQ(TitleOf(StartRender(*renderer, PageWith("")).get()), "Raw");
    EXPECT_EQ(std::distance(fs::directory_iterator(folder_), {}), 1);
    profiles.insert(fs::directory_iterator(folder_)->path());
  }
  EXPECT_EQ(profiles.size(), 2);
  renderer.reset();
  EXPECT_TRUE(fs::is_empty(folder_));
  EXPECT_TRUE(Eventually([this] { return NothingIsLeft(); }));
}

TEST_F(BrowserLife, ShortMemoryEndsTabsAndBrowsersEarly) {
  site_.Serve("/a.js", Answer("", "text/javascript", 200, {{"cache-control", "max-age=600"}}));
  for (const bool is_short : {false, true}) {
    const base::Machine machine = SmallContainer(is_short ? 380 : 100);
    const auto renderer = Renderer::Start({.pages_per_browser = 20, .machine = &machine}, site_);
    const size_t asked_before = site_.Asked("/a.js").size();
    std::set<fs::path> profiles;
    for (int page = 0; page < 3; ++page) {
      EXPECT_EQ(TitleOf(StartRender(*renderer, PageWith("", "<script src=/a.js></script>")).get()),
                "Raw");
      profiles.insert(fs::directory_iterator(folder_), {});
    }
    EXPECT_EQ(profiles.size(), is_short ? 2 : 1);
    // Each new tab asks for the script.
    EXPECT_EQ(site_.Asked("/a.js").size() - asked_before, is_short ? 3 : 1);
  }
}

TEST_F(BrowserLife, APageThatOutgrowsItsContainerCostsOnlyItself) {
  const base::Machine machine = SmallContainer(0);
  const auto renderer = Renderer::Start({.machine = &machine}, site_);
  RenderRequest page = PageWith("a = []; while (a.length < 50) a.push(Array(1e6).fill(0.5))");
  page.policy.mutable_options()->mutable_render_timeout()->set_seconds(120);
  EXPECT_THAT(StartRender(*renderer, page).get().failure, HasSubstr("crashed its tab"));
  EXPECT_EQ(TitleOf(StartRender(*renderer, PageWith("")).get()), "Raw");
}

TEST_F(BrowserLife, ManyTabsAreSpreadOverSeveralBrowsers) {
  const auto renderer = Renderer::Start(
      {.chromium = Script("touch \"$TMPDIR.started\"; sleep 600"), .tabs = kTabsPerBrowser + 1},
      site_);
  for (int page = 0; page <= kTabsPerBrowser; ++page) StartRender(*renderer, PageWith(""));
  EXPECT_TRUE(Eventually([this] {
    return std::count_if(fs::directory_iterator(folder_), {}, [](const fs::directory_entry& entry) {
             return entry.path().extension() == ".started";
           }) == 2;
  }));
}

TEST_F(BrowserLife, NothingOutlivesAKillOfOurWholeGroup) {
  int ready[2];
  ASSERT_EQ(pipe(ready), 0);
  const pid_t child = fork();
  if (child == 0) {
    setpgid(0, 0);
    site_.Handle("/ready", [&](const runtime::ResourceLoader::Callbacks&) { close(ready[1]); });
    const auto renderer = Renderer::Start({.tabs = 1}, site_);
    StartRender(*renderer, PageWith("fetch('/ready')")).wait();
    _exit(1);
  }
  // The read ends only if the browser has not inherited the other end.
  close(ready[1]);
  char byte = 0;
  ASSERT_EQ(read(ready[0], &byte, 1), 0);
  close(ready[0]);
  EXPECT_FALSE(Processes().empty());
  for (const pid_t pid : Processes()) EXPECT_NE(getsid(pid), getsid(0));
  // Stopped, it cannot end by itself when its pipe closes.
  SignalBrowser(SIGSTOP);
  kill(-child, SIGKILL);
  waitpid(child, nullptr, 0);
  EXPECT_TRUE(Eventually([this] { return NothingIsLeft(); }));
}

TEST_F(BrowserLife, ACrashIsNotChargedToThePage) {
  int asked = 0;
  site_.Handle("/a.js", [&](const runtime::ResourceLoader::Callbacks& callbacks) {
    if (++asked == 1) return SignalBrowser(SIGKILL);
    callbacks.finished(asked == 2 ? Answer("", "text/plain", 429) : Answer("document.title = 1"));
  });
  const auto renderer = Renderer::Start({.tabs = 1}, site_);
  EXPECT_EQ(TitleOf(StartRender(*renderer, PageWith("", "<script src=/a.js></script>")).get()),
            "1");
}

TEST_F(BrowserLife, AHungBrowserIsReplaced) {
  const auto renderer = Renderer::Start({.tabs = 1}, site_);
  site_.Handle("/a.js", [&](const runtime::ResourceLoader::Callbacks& callbacks) {
    if (site_.Asked("/a.js").size() == 1) SignalBrowser(SIGSTOP);
    callbacks.finished(Answer("document.title = 'Done'"));
  });
  RenderRequest page = PageWith("", "<script src=/a.js></script>");
  page.policy.mutable_options()->mutable_render_timeout()->set_seconds(5);
  EXPECT_EQ(TitleOf(StartRender(*renderer, page).get()), "Done");
}

TEST_F(BrowserLife, ABrowserThatCannotStartSaysWhy) {
  const auto renderer =
      Renderer::Start({.chromium = Script("echo 'libnss3.so is missing' >&2; exit 127")}, site_);
  const RenderResult result = StartRender(*renderer, PageWith("")).get();
  EXPECT_THAT(result.failure, HasSubstr("did not start: libnss3.so is missing"));
  EXPECT_EQ(result.facts.failure(), v1::RENDER_FAILURE_OWN_LIMITS);
}

TEST_F(BrowserLife, TheCheckRefusesABrowserThatCannotStartOrIsTooOld) {
  EXPECT_TRUE(CheckChromium({}).ok());
  EXPECT_TRUE(fs::is_empty(folder_));
  EXPECT_THAT(CheckChromium({.chromium = Script("echo broken >&2")}).ToString(),
              HasSubstr("did not start: broken"));
  const std::string old = Script(R"(head -c 1 <&3
      printf '{"id":1,"result":{"product":"Chrome/120.0.1"}}\0' >&4; sleep 600)");
  EXPECT_THAT(CheckChromium({.chromium = old}).ToString(), HasSubstr("it is Chromium 120"));
}

TEST_F(BrowserLife, BuffersOutsideTheScriptHeapAreBoundedToo) {
  const base::Machine machine(1, int64_t{384} << 20, folder_);
  const auto renderer = Renderer::Start({.machine = &machine}, site_);
  const RenderRequest page =
      PageWith("a = []; while (a.length < 40) a.push(new Uint8Array(1e7).fill(1)); for (;;);");
  EXPECT_THAT(StartRender(*renderer, page).get().failure, HasSubstr("the browser crashed"));
  EXPECT_EQ(TitleOf(StartRender(*renderer, PageWith("")).get()), "Raw");
}

TEST_F(BrowserLife, AStartRemovesAbandonedProfilesAndNoOthers) {
  const auto running = Renderer::Start({.tabs = 1}, site_);
  StartRender(*running, PageWith("")).wait();
  const fs::path in_use = fs::directory_iterator(folder_)->path();
  fs::create_directories(folder_ + "/parallax-chromium-killed/profile");
  fs::create_directories(folder_ + "/other");
  Renderer::Start({.tabs = 1}, site_);
  EXPECT_EQ(std::set<fs::path>(fs::directory_iterator(folder_), {}),
            std::set<fs::path>({in_use, folder_ + "/other"}));
}

TEST_F(BrowserLife, TheSandboxIsOffOnlyForRootOrWhenAsked) {
  const std::string program =
      Script(R"(case "$*" in *--no-sandbox*) echo off;; *) echo on;; esac >&2)");
  for (const bool asked : {false, true}) {
    const auto renderer = Renderer::Start({.chromium = program, .no_sandbox = asked}, site_);
    EXPECT_THAT(StartRender(*renderer, PageWith("")).get().failure,
                testing::EndsWith(asked || geteuid() == 0 ? ": off" : ": on"));
  }
}

TEST(FindChromium, AMissingProgramIsNamed) {
  EXPECT_TRUE(FindChromium({}).ok());
  EXPECT_THAT(FindChromium({.chromium = "/no/such/browser"}).status().ToString(),
              HasSubstr("/no/such/browser"));
}

}  // namespace
}  // namespace parallax::extractor
