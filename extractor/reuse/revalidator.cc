#include "extractor/reuse/revalidator.h"

#include <utility>

#include "absl/synchronization/mutex.h"
#include "base/metrics.h"
#include "extractor/render/input_log.h"

namespace parallax::extractor {

struct Revalidator::Progress {
  const internal::RawResponse& page;
  internal::RenderInputs inputs;
  std::function<void(Outcome)> done;
  int asked = 0;
  Outcome outcome = {.unchanged = true};
};

// Takes answers to the threads, for as long as the revalidator is there.
struct Revalidator::Mailbox {
  void Post(std::function<void()> work) {
    const absl::MutexLock lock(&mutex);
    if (threads != nullptr) threads->SubmitFirst(std::move(work));
  }

  absl::Mutex mutex;
  base::ThreadPool* threads = nullptr;
};

Revalidator::Revalidator(runtime::ResourceLoader& loader, base::ThreadPool& threads)
    : loader_(loader), mailbox_(std::make_shared<Mailbox>()) {
  mailbox_->threads = &threads;
}

Revalidator::~Revalidator() {
  const absl::MutexLock lock(&mailbox_->mutex);
  mailbox_->threads = nullptr;
}

void Revalidator::Check(const internal::RawResponse& page, internal::RenderInputs inputs,
                        std::function<void(Outcome)> done) {
  AskNext(std::make_shared<Progress>(Progress{page, std::move(inputs), std::move(done)}));
}

void Revalidator::AskNext(const std::shared_ptr<Progress>& progress) {
  if (!progress->outcome.unchanged || progress->asked == progress->inputs.inputs_size()) {
    static const base::Counter checks("render_revalidations_total",
                                      "Stored DOMs whose inputs were revalidated.", "result");
    checks.Add(progress->outcome.unchanged ? "unchanged" : "changed");
    return progress->done(std::move(progress->outcome));
  }
  const internal::RawResponse& page = progress->page;
  internal::ResourceRequest request =
      RevalidationOf(progress->inputs.inputs(progress->asked++), page.response().url());
  *request.mutable_policy() = page.request().policy();
  const auto finished = [this, progress, mailbox = mailbox_](internal::ResourceResponse answer) {
    progress->outcome.unchanged = answer.unchanged();
    if (answer.has_probe()) progress->outcome.probes.push_back(std::move(*answer.mutable_probe()));
    mailbox->Post([this, progress] { AskNext(progress); });
  };
  loader_.Load(page.fetcher_address(), std::move(request),
               {.started = [] {}, .finished = finished});
}

}  // namespace parallax::extractor
