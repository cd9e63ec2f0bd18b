#include "server/cluster/cluster_resources.h"

#include <functional>
#include <optional>
#include <set>
#include <thread>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"
#include "base/log.h"
#include "base/metrics.h"
#include "grpcpp/channel.h"
#include "parallax/internal/peer.grpc.pb.h"
#include "runtime/facts/fetch_error.h"
#include "runtime/rpc/rpc.h"

namespace parallax::server {
namespace {

// Carries a load's events from the fetcher's threads to the call's, which may have ended.
class EventQueue {
 public:
  void Push(internal::LoadResponse event) {
    const absl::MutexLock lock(&mutex_);
    events_.push_back(std::move(event));
  }

  std::vector<internal::LoadResponse> Take(absl::Duration timeout) {
    const absl::MutexLock lock(&mutex_);
    mutex_.AwaitWithTimeout(absl::Condition(this, &EventQueue::HasEvents), timeout);
    return std::exchange(events_, {});
  }

 private:
  bool HasEvents() const { return !events_.empty(); }

  absl::Mutex mutex_;
  std::vector<internal::LoadResponse> events_;
};

runtime::ResourceLoader::Callbacks CallbacksInto(const std::shared_ptr<EventQueue>& queue) {
  const auto started = [queue] {
    internal::LoadResponse event;
    event.set_started(true);
    queue->Push(std::move(event));
  };
  const auto finished = [queue](internal::ResourceResponse response) {
    internal::LoadResponse event;
    *event.mutable_finished() = std::move(response);
    queue->Push(std::move(event));
  };
  const auto progressed = [queue](internal::ResourceResponse part) {
    internal::LoadResponse event;
    *event.mutable_progressed() = std::move(part);
    queue->Push(std::move(event));
  };
  return {started, finished, progressed};
}

class ResourceService final : public internal::ResourceService::Service {
 public:
  ResourceService(runtime::ResourceLoader& fetcher, const Peers& peers)
      : fetcher_(fetcher), peers_(peers) {}

  grpc::Status Load(grpc::ServerContext* context, const internal::ResourceRequest* request,
                    grpc::ServerWriter<internal::LoadResponse>* stream) override {
    if (const absl::Status known = peers_.Verify(*context); !known.ok())
      return runtime::ToGrpc(known);
    const auto queue = std::make_shared<EventQueue>();
    const runtime::ResourceLoader::Cancel cancel =
        fetcher_.Load("", *request, CallbacksInto(queue));
    while (!context->IsCancelled()) {
      for (const internal::LoadResponse& event : queue->Take(absl::Milliseconds(50))) {
        stream->Write(event);
        if (event.has_finished()) return grpc::Status::OK;
      }
    }
    cancel();
    return grpc::Status::CANCELLED;
  }

 private:
  runtime::ResourceLoader& fetcher_;
  const Peers& peers_;
};

// Loads one resource, trying one fetcher after another. Any thread may cancel it.
class RemoteLoad {
 public:
  RemoteLoad(internal::ResourceRequest request, runtime::ResourceLoader::Callbacks callbacks)
      : request_(std::move(request)), callbacks_(std::move(callbacks)) {}

  // OK once the resource has been delivered.
  absl::Status Through(const std::string& fetcher, Peers& peers) {
    grpc::ClientContext context;
    peers.Sign(context);
    if (!SetCall(&context)) return absl::CancelledError();
    internal::ResourceService::Stub stub(peers.ChannelTo(fetcher));
    const auto stream = stub.Load(&context, request_);
    bool delivered = false;
    bool begun = false;
    for (internal::LoadResponse event; stream->Read(&event);) {
      if (event.has_finished()) {
        callbacks_.finished(std::move(*event.mutable_finished()));
        delivered = true;
      } else if (event.has_progressed()) {
        if (callbacks_.progressed) callbacks_.progressed(std::move(*event.mutable_progressed()));
        begun = true;
      } else if (const auto started = std::exchange(callbacks_.started, nullptr)) {
        started();
      }
    }
    const grpc::Status status = stream->Finish();
    SetCall(nullptr);
    // Another fetcher's response would not continue these bytes.
    if (begun) callbacks_.progressed = nullptr;
    return delivered ? absl::OkStatus()
                     : absl::UnavailableError(fetcher + ": " + status.error_message());
  }

  void Lose(const absl::Status& cause) {
    base::Log(base::LogLevel::kWarning, "no fetcher answered for a render resource",
              {{"url", request_.url()}, {"cause", cause.message()}});
    internal::ResourceResponse answer;
    answer.set_lost_to_us(true);
    answer.mutable_response()->set_url(request_.url());
    runtime::SetFetchError({v1::FETCH_ERROR_KIND_INTERNAL, "no fetcher answered"},
                           *answer.mutable_response());
    callbacks_.finished(std::move(answer));
  }

  void Cancel() {
    const absl::MutexLock lock(&mutex_);
    cancelled_ = true;
    if (call_ != nullptr) call_->TryCancel();
  }

  // Waits for up to `timeout` for that to be so.
  bool Cancelled(absl::Duration timeout = absl::ZeroDuration()) {
    const absl::MutexLock lock(&mutex_);
    return mutex_.AwaitWithTimeout(absl::Condition(&cancelled_), timeout);
  }

 private:
  // False once cancelled.
  bool SetCall(grpc::ClientContext* call) {
    const absl::MutexLock lock(&mutex_);
    call_ = cancelled_ ? nullptr : call;
    return !cancelled_;
  }

  const internal::ResourceRequest request_;
  runtime::ResourceLoader::Callbacks callbacks_;
  absl::Mutex mutex_;
  bool cancelled_ = false;
  grpc::ClientContext* call_ = nullptr;
};

// Each load has a thread, whose cost is slight beside that of the request in the browser.
class ClusterLoader final : public runtime::ResourceLoader {
 public:
  ClusterLoader(ClusterLoaderOptions options, Peers& peers, const FetcherRegistry& registry)
      : options_(std::move(options)), peers_(peers), registry_(registry) {}

  ~ClusterLoader() override {
    const absl::MutexLock lock(&mutex_);
    for (RemoteLoad* load : loads_) load->Cancel();
    mutex_.Await(absl::Condition(this, &ClusterLoader::Idle));
  }

  Cancel Load(absl::string_view fetcher, internal::ResourceRequest request,
              Callbacks callbacks) override {
    if (options_.local != nullptr && fetcher == options_.local_address) {
      return options_.local->Load(fetcher, std::move(request), std::move(callbacks));
    }
    auto load = std::make_shared<RemoteLoad>(std::move(request), std::move(callbacks));
    const absl::MutexLock lock(&mutex_);
    loads_.insert(load.get());
    std::thread([this, load, named = std::string(fetcher)] {
      Run(*load, named);
      const absl::MutexLock ending(&mutex_);
      loads_.erase(load.get());
    }).detach();
    return [load] { load->Cancel(); };
  }

 private:
  void Run(RemoteLoad& load, const std::string& named) {
    static const base::Counter loads("remote_resources_total",
                                     "Render resources asked of another process, by who answered.",
                                     "by");
    std::optional<absl::Time> deadline;
    do {
      const absl::Status failure = load.Through(named, peers_);
      if (failure.ok()) return loads.Add("owner");
      if (load.Cancelled()) return;
      if (ThroughReplacement(load, named)) return loads.Add("stand-in");
      if (!deadline.has_value()) deadline = absl::Now() + options_.max_wait;
      if (absl::Now() >= *deadline) {
        loads.Add("nobody");
        return load.Lose(failure);
      }
    } while (!load.Cancelled(absl::Milliseconds(250)));
  }

  bool ThroughReplacement(RemoteLoad& load, const std::string& named) {
    for (const std::string& other :
         registry_.ReplacementsFor(named).value_or(std::vector<std::string>())) {
      if (!load.Through(other, peers_).ok()) continue;
      const absl::MutexLock lock(&mutex_);
      if (std::exchange(last_gone_, named) != named) {
        base::Log(base::LogLevel::kWarning,
                  "a fetcher has gone; another loads its pages' render resources",
                  {{"gone", named}, {"stand_in", other}});
      }
      return true;
    }
    return false;
  }

  bool Idle() const { return loads_.empty(); }

  const ClusterLoaderOptions options_;
  Peers& peers_;
  const FetcherRegistry& registry_;
  absl::Mutex mutex_;
  std::set<RemoteLoad*> loads_;
  std::string last_gone_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeResourceService(runtime::ResourceLoader& fetcher,
                                                   const Peers& peers) {
  return std::make_unique<ResourceService>(fetcher, peers);
}

std::unique_ptr<runtime::ResourceLoader> MakeClusterLoader(ClusterLoaderOptions options,
                                                           Peers& peers,
                                                           const FetcherRegistry& registry) {
  return std::make_unique<ClusterLoader>(std::move(options), peers, registry);
}

}  // namespace parallax::server
