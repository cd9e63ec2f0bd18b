#include "coordinator/coordinator.h"

#include <algorithm>
#include <utility>

#include "base/message_arena.h"
#include "base/status_macros.h"
#include "coordinator/api/page_content.h"
#include "coordinator/api/project_view.h"
#include "coordinator/pages/retention.h"
#include "coordinator/project/crawl_history.h"
#include "coordinator/project/project_crawls.h"
#include "coordinator/site/site_scheduler.h"
#include "parallax/internal/coordinator_store.pb.h"
#include "runtime/facts/upgrade.h"

namespace parallax::coordinator {
namespace {

absl::Status ParseInto(absl::string_view bytes, google::protobuf::MessageLite& message) {
  if (message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) return absl::OkStatus();
  return absl::InvalidArgumentError("not a " + message.GetTypeName());
}

template <typename Message>
absl::StatusOr<Message> Parse(absl::string_view bytes) {
  Message message;
  RETURN_IF_ERROR(ParseInto(bytes, message));
  return message;
}

template <typename Message>
absl::StatusOr<std::string> Serialize(const absl::StatusOr<Message>& reply) {
  if (!reply.ok()) return reply.status();
  return reply->SerializeAsString();
}

// One shard: the crawls of the projects that hash to it, and the sites that do.
class Coordinator final : public runtime::Stage {
 public:
  Coordinator(const CoordinatorOptions& options, runtime::ShardId shard, runtime::BodyStore& bodies,
              const ParityTestMaker& make_parity_test, runtime::Step& step)
      : crawls_(shard, options.keep_crawls.has_value(), step),
        retention_(options.keep_crawls, bodies),
        sites_(shard, retention_, make_parity_test, step) {
    if (options.start_paused) {
      crawls_.PauseAll(step);
      sites_.PauseAll(step);
    }
  }

  absl::Status Apply(const runtime::Record& record, runtime::Step& step) override {
    if (record.topic == runtime::Topic::kExtracted) {
      base::MessageArena arena;
      auto& result = arena.New<internal::Extracted>();
      RETURN_IF_ERROR(ParseInto(record.value, result));
      if (!result.has_lease()) return absl::InvalidArgumentError("a result without a lease");
      runtime::Upgrade(result);
      sites_.Handle(result, step);
      return absl::OkStatus();
    }
    ASSIGN_OR_RETURN(auto message, Parse<internal::FrontierMessage>(record.value));
    if (message.has_spec()) {
      sites_.Handle(std::move(*message.mutable_spec()), step);
    } else if (message.has_seeds()) {
      sites_.Handle(message.seeds(), step);
    } else if (message.has_report()) {
      crawls_.Handle(message.report(), step);
    } else if (message.has_retention_due()) {
      sites_.Handle(message.retention_due(), step);
    } else if (message.audit_progress().forgotten()) {
      retention_.OnAuditRemoved(message.audit_progress());
    } else if (message.has_audit_progress()) {
      sites_.Handle(message.audit_progress());
    } else {
      return absl::InvalidArgumentError("a frontier message of no known kind");
    }
    return absl::OkStatus();
  }

  absl::StatusOr<std::string> Answer(absl::string_view request, runtime::Step& step) override {
    ASSIGN_OR_RETURN(auto call, Parse<internal::CoordinatorCall>(request));
    const std::string& project = call.project_id();
    if (call.has_submit()) {
      return Serialize(crawls_.Submit(project, std::move(*call.mutable_submit()), step));
    }
    if (call.has_change_state())
      return Serialize(crawls_.ChangeState(project, call.change_state(), step));
    if (call.has_acknowledge())
      return Serialize(crawls_.Acknowledge(project, call.acknowledge(), step));
    internal::PruneProgress progress;
    if (call.has_prune() && sites_.IsCrawling(call.prune().site_id())) {
      progress.set_busy(true);
    } else if (call.has_prune()) {
      progress = retention_.Poll(project, call.prune(), step);
    } else if (call.cancel_crawls()) {
      progress.set_done(crawls_.CancelAll(project, step));
    } else if (call.delete_project()) {
      ASSIGN_OR_RETURN(const bool done, ProjectCrawls::DeleteRecords(project, step));
      progress.set_done(done);
    } else {
      return absl::UnimplementedError("a coordinator call of no known kind");
    }
    return progress.SerializeAsString();
  }

  absl::Time Advance(runtime::Step& step) override {
    const absl::Time crawls = crawls_.Advance(step);
    return std::min(crawls, sites_.Advance(step));
  }

 private:
  ProjectCrawls crawls_;
  Retention retention_;
  SiteScheduler sites_;
};

}  // namespace

runtime::StageSpec CoordinatorStage(CoordinatorOptions options, runtime::BodyStore& bodies,
                                    ParityTestMaker make_parity_test) {
  return {.role = runtime::Role::kCoordinator,
          .inputs = {runtime::Topic::kExtracted, runtime::Topic::kFrontier},
          // A commit costs about as much as a small page, so it pays to share one.
          .linger = absl::Milliseconds(2),
          .start = [options, &bodies, make_parity_test = std::move(make_parity_test)](
                       runtime::ShardId shard, runtime::Step& step) {
            return std::make_unique<Coordinator>(options, shard, bodies, make_parity_test, step);
          }};
}

absl::StatusOr<std::string> FindCrawlId(runtime::Shards& coordinators, absl::string_view project,
                                        absl::string_view crawl_id) {
  ASSIGN_OR_RETURN(const internal::CrawlRecord record,
                   ReadCrawl(*coordinators.Reader(coordinators.Of(project)), project, crawl_id));
  return record.crawl().crawl_id();
}

absl::StatusOr<v1::PageVersion> FindBodies(runtime::Shards& coordinators,
                                           const std::string& project, const std::string& page_id,
                                           const std::string& version_id) {
  const ProjectView view(coordinators, project);
  if (!version_id.empty()) return view.Version(version_id);
  ASSIGN_OR_RETURN(const internal::PageRecord record, view.Page(page_id));
  if (!record.page().has_current_version_id()) {
    return absl::NotFoundError(record.page().url() + " has no stored body: it never answered 2xx");
  }
  ASSIGN_OR_RETURN(v1::PageVersion content, view.Version(record.page().current_version_id()));
  const internal::StoredResponse& latest = record.stored();
  if (!record.has_stored()) return content;
  content.set_content_hash(latest.content_hash());
  if (latest.has_charset()) content.set_charset(latest.charset());
  if (!latest.dom_hash().empty() && !latest.render_facts().navigated_away()) {
    content.set_dom_hash(latest.dom_hash());
  }
  return content;
}

absl::StatusOr<internal::Content> FindContent(runtime::Shards& coordinators,
                                              const ContentLoader& load, const std::string& project,
                                              const v1::PageVersion& version) {
  const ProjectView view(coordinators, project);
  ASSIGN_OR_RETURN(const internal::PageRecord page, view.Page(version.page_id()));
  return LoadContent(view, load, page, version.version_id());
}

}  // namespace parallax::coordinator
