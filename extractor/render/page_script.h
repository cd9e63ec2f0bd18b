#ifndef PARALLAX_EXTRACTOR_RENDER_PAGE_SCRIPT_H_
#define PARALLAX_EXTRACTOR_RENDER_PAGE_SCRIPT_H_

#include <string>

namespace parallax::extractor {

// Runs in every document before its own scripts. It puts on the virtual clock what would otherwise
// wait for real time, and defines `__parallax(force)`. That function lets a real frame pass if the
// page can tell the difference or `force` is set, and resolves to a sum of these flags.
std::string PageScript();

// Since the last call, an observer began to watch or was notified, an animation ended, or a
// worker sent a message.
inline constexpr int kPageWasActive = 1;
// The page is waiting for another thread: a worker, storage or cryptography.
inline constexpr int kPageAwaitsWorker = 2;
inline constexpr int kPageHasWorkers = 4;

// The header of a response that the browser was given whole, though its server had not ended it.
inline constexpr char kOpenResponseHeader[] = "x-parallax-open";

// The message with which the script refuses a service worker. It is no fault of the page.
inline constexpr char kServiceWorkerRefusal[] = "Service workers are off in this crawler";

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_RENDER_PAGE_SCRIPT_H_
