#include "server/cluster/cluster_shards.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/log.h"
#include "base/metrics.h"
#include "base/status_macros.h"
#include "grpcpp/channel.h"
#include "parallax/internal/peer.grpc.pb.h"
#include "runtime/rpc/rpc.h"

namespace parallax::server {
namespace {

using Stub = internal::ShardService::Stub;

constexpr size_t kMaxScanBytes = size_t{1} << 20;

void ScanSome(runtime::StoreReader& store, const internal::ScanRequest& request,
              internal::ScanResponse& response) {
  constexpr size_t kBatch = 64;
  runtime::KeyRange range{.prefix = request.prefix(), .after = request.after()};
  size_t bytes = 0;
  for (size_t wanted = request.limit(); wanted > 0; wanted -= range.limit) {
    range.limit = std::min(wanted, kBatch);
    std::vector<runtime::Entry> entries = store.Scan(range);
    for (runtime::Entry& entry : entries) {
      if (bytes >= kMaxScanBytes) return response.set_cut_short(true);
      bytes += entry.key.size() + entry.value.size();
      internal::ScanResponse::Entry& sent = *response.add_entries();
      sent.set_key(std::move(entry.key));
      sent.set_value(std::move(entry.value));
    }
    if (entries.size() < range.limit) return;
    range.after = response.entries().rbegin()->key();
  }
}

class ShardService final : public internal::ShardService::Service {
 public:
  ShardService(const std::map<runtime::Role, runtime::Shards*>& local, const Peers& peers)
      : local_(local), peers_(peers) {}

  grpc::Status Get(grpc::ServerContext* context, const internal::GetRequest* request,
                   internal::GetResponse* response) override {
    return Serve(*context, request->shard(), [&](runtime::Shards& shards) {
      const std::unique_ptr<runtime::StoreReader> store = shards.Reader(request->shard().index());
      if (auto value = store->Get(request->key())) response->set_value(*std::move(value));
      return store->status();
    });
  }

  grpc::Status Scan(grpc::ServerContext* context, const internal::ScanRequest* request,
                    internal::ScanResponse* response) override {
    return Serve(*context, request->shard(), [&](runtime::Shards& shards) {
      const std::unique_ptr<runtime::StoreReader> store = shards.Reader(request->shard().index());
      ScanSome(*store, *request, *response);
      return store->status();
    });
  }

  grpc::Status Call(grpc::ServerContext* context, const internal::CallRequest* request,
                    internal::CallResponse* response) override {
    return Serve(*context, request->shard(), [&](runtime::Shards& shards) {
      ASSIGN_OR_RETURN(*response->mutable_reply(),
                       shards.Call(request->shard().index(), request->request()));
      return absl::OkStatus();
    });
  }

 private:
  grpc::Status Serve(const grpc::ServerContext& context, const internal::ShardName& shard,
                     const std::function<absl::Status(runtime::Shards&)>& handle) const {
    if (const absl::Status known = peers_.Verify(context); !known.ok())
      return runtime::ToGrpc(known);
    for (const auto& [role, shards] : local_) {
      if (runtime::RoleName(role) == shard.role() && shard.index() >= 0 &&
          shard.index() < shards->count()) {
        return runtime::ToGrpc(handle(*shards));
      }
    }
    return runtime::ToGrpc(absl::UnavailableError("the process at that address does not run it"));
  }

  const std::map<runtime::Role, runtime::Shards*>& local_;
  const Peers& peers_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeShardService(
    const std::map<runtime::Role, runtime::Shards*>& local, const Peers& peers) {
  return std::make_unique<ShardService>(local, peers);
}

// One shard, where it is thought to be running at this moment: here, or else at a peer.
class ClusterShards::Owner {
 public:
  Owner(const Options& options, Peers& peers, int shard)
      : options_(options), peers_(peers), shard_(shard) {
    if (options.local != nullptr) here_ = options.local->Reader(shard);
    if (here_ != nullptr && absl::IsUnavailable(here_->status())) here_.reset();
  }

  absl::Status Get(absl::string_view key, std::optional<std::string>& value) {
    if (here_ != nullptr) {
      value = here_->Get(key);
      return here_->status();
    }
    internal::GetRequest request;
    request.set_key(std::string(key));
    ASSIGN_OR_RETURN(internal::GetResponse response, Ask(&Stub::Get, request));
    if (response.has_value()) value = std::move(*response.mutable_value());
    return absl::OkStatus();
  }

  absl::Status Scan(const runtime::KeyRange& range, std::vector<runtime::Entry>& entries) {
    if (here_ != nullptr) {
      entries = here_->Scan(range);
      return here_->status();
    }
    entries.clear();
    internal::ScanRequest request;
    request.set_prefix(range.prefix);
    while (true) {
      request.set_after(entries.empty() ? range.after : entries.back().key);
      request.set_limit(range.limit - entries.size());
      ASSIGN_OR_RETURN(internal::ScanResponse response, Ask(&Stub::Scan, request));
      for (internal::ScanResponse::Entry& entry : *response.mutable_entries()) {
        entries.push_back({std::move(*entry.mutable_key()), std::move(*entry.mutable_value())});
      }
      if (!response.cut_short()) return absl::OkStatus();
    }
  }

  absl::StatusOr<std::string> Call(absl::string_view bytes) {
    if (here_ != nullptr) return options_.local->Call(shard_, bytes);
    internal::CallRequest request;
    request.set_request(std::string(bytes));
    ASSIGN_OR_RETURN(internal::CallResponse response, Ask(&Stub::Call, request));
    return std::move(*response.mutable_reply());
  }

 private:
  template <typename Request, typename Response>
  absl::StatusOr<Response> Ask(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                            Response*),
                               Request& request) {
    ASSIGN_OR_RETURN(const std::string address, options_.owner(shard_));
    request.mutable_shard()->set_role(std::string(runtime::RoleName(options_.role)));
    request.mutable_shard()->set_index(shard_);
    grpc::ClientContext context;
    peers_.Sign(context);
    Stub stub(peers_.ChannelTo(address));
    Response response;
    const absl::Status status = runtime::FromGrpc((stub.*method)(&context, request, &response));
    if (status.ok()) return response;
    const std::string cause = absl::StrCat(address, ": ", status.message());
    // The roles' secrets differ, which the client must not take for a fault of its own token.
    if (absl::IsUnauthenticated(status)) return absl::InternalError(cause);
    // A stopping server cancels its calls, and another role may have got a dead owner's port.
    const bool gone =
        absl::IsUnavailable(status) || absl::IsCancelled(status) || absl::IsUnimplemented(status);
    return gone ? absl::UnavailableError(cause) : status;
  }

  const Options& options_;
  Peers& peers_;
  const int shard_;
  std::unique_ptr<runtime::StoreReader> here_;
};

class ClusterShards::ShardReader final : public runtime::StoreReader {
 public:
  ShardReader(ClusterShards& shards, int shard) : shards_(shards), shard_(shard) {}

  std::optional<std::string> Get(absl::string_view key) override {
    std::optional<std::string> value;
    return Try([&](Owner& owner) { return owner.Get(key, value); }) ? std::move(value)
                                                                    : std::nullopt;
  }

  std::vector<runtime::Entry> Scan(const runtime::KeyRange& range) override {
    std::vector<runtime::Entry> entries;
    if (!Try([&](Owner& owner) { return owner.Scan(range, entries); })) entries.clear();
    return entries;
  }

 private:
  bool Try(const std::function<absl::Status(Owner&)>& read) {
    if (status().ok()) Fail(shards_.RetryOnOwner(shard_, read));
    return status().ok();
  }

  ClusterShards& shards_;
  const int shard_;
};

ClusterShards::ClusterShards(Options options, Peers& peers)
    : options_(std::move(options)), peers_(peers) {}

std::unique_ptr<runtime::StoreReader> ClusterShards::Reader(int shard) {
  return std::make_unique<ShardReader>(*this, shard);
}

absl::StatusOr<std::string> ClusterShards::Call(int shard, absl::string_view request) {
  absl::StatusOr<std::string> reply;
  RETURN_IF_ERROR(RetryOnOwner(shard, [&](Owner& owner) {
    // A failed call may have run, so it is a read that finds out whether the owner is there.
    std::optional<std::string> unused;
    RETURN_IF_ERROR(owner.Get("", unused));
    reply = owner.Call(request);
    return absl::OkStatus();
  }));
  return reply;
}

absl::Status ClusterShards::RetryOnOwner(int shard,
                                         const std::function<absl::Status(Owner&)>& attempt) {
  static const base::Counter misses(
      "shard_misses_total", "Tries to reach a shard that was moving or had no owner.", "role");
  const absl::string_view role = runtime::RoleName(options_.role);
  const absl::Time deadline = absl::Now() + options_.max_wait;
  for (absl::Duration pause = absl::Milliseconds(10);;
       pause = std::min(pause * 2, absl::Milliseconds(250))) {
    Owner owner(options_, peers_, shard);
    absl::Status status = attempt(owner);
    if (!absl::IsUnavailable(status)) return status;
    misses.Add(role);
    if (!waiting_ || absl::Now() > deadline) {
      const std::string message =
          absl::StrCat("no ", role, " answers for shard ", shard, " (", status.message(), ")");
      base::Log(base::LogLevel::kWarning, "gave up waiting for a shard", {{"cause", message}});
      return absl::UnavailableError(message);
    }
    absl::SleepFor(pause);
  }
}

}  // namespace parallax::server
