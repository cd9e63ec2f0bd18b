#ifndef PARALLAX_EXTRACTOR_RENDER_BROWSER_BROWSER_PROCESS_H_
#define PARALLAX_EXTRACTOR_RENDER_BROWSER_BROWSER_PROCESS_H_

#include <sys/types.h>

#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace parallax::extractor {

struct BrowserSettings {
  bool sandbox = true;
  // The most that the scripts of one tab may hold.
  int script_heap_mib = 0;
};

// A running Chromium that has no network, and its profile folder. A watchdog process removes both
// when this object or this process ends, however it ends.
class BrowserProcess {
 public:
  // Returns once the program runs, which may be long before it answers.
  static absl::StatusOr<std::unique_ptr<BrowserProcess>> Launch(const std::string& program,
                                                                const BrowserSettings& settings);

  BrowserProcess(const BrowserProcess&) = delete;
  BrowserProcess& operator=(const BrowserProcess&) = delete;
  // Waits until the browser and its folder are gone.
  ~BrowserProcess();

  // Carries DevTools messages both ways. It stays this object's.
  int socket() const { return socket_; }

  // The lines of its stderr that best explain why it ended; "" if it wrote none.
  std::string StderrSummary() const;

 private:
  BrowserProcess() = default;

  absl::Status StartWatchdog();
  absl::Status StartBrowser(const std::string& program, const BrowserSettings& settings);

  std::string folder_;
  pid_t watchdog_ = -1;
  pid_t browser_ = -1;
  // The watchdog acts when this closes.
  int watchdog_pipe_ = -1;
  int socket_ = -1;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_RENDER_BROWSER_BROWSER_PROCESS_H_
