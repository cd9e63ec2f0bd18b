#include "fetcher/testing/fetcher_rig.h"

#include <cstdint>
#include <cstdlib>
#include <utility>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "base/clock.h"
#include "base/ids.h"
#include "gtest/gtest.h"
#include "runtime/blobs/disk_body_store.h"

namespace parallax::fetcher {
namespace {

std::string NewFolder() {
  std::string name = ::testing::TempDir() + "/fetcher-XXXXXX";
  EXPECT_NE(mkdtemp(name.data()), nullptr);
  return name;
}

std::string RoutedBy(const internal::RawResponse& raw) { return raw.response().url(); }
std::string RoutedBy(const internal::Extracted& result) { return result.lease().site_id(); }

template <typename Message>
Message OnlyMessage(const std::vector<runtime::Record>& records, runtime::Topic topic) {
  EXPECT_EQ(records.size(), 1);
  const runtime::Record& record = records.at(0);
  EXPECT_EQ(record.topic, topic);
  Message message;
  EXPECT_TRUE(message.ParseFromString(record.value));
  EXPECT_EQ(record.route, base::RouteOf(RoutedBy(message)));
  return message;
}

}  // namespace

FetcherRig::FetcherRig()
    : folder_(NewFolder()), bodies_(runtime::OpenDiskBodyStore(folder_ / "bodies").value()) {
  policy_.set_project_id("project");
  policy_.set_crawl_id("crawl");
  policy_.set_site_id("site");
  policy_.set_user_agent("Tester");
  policy_.mutable_options()->set_concurrency(4);
  *policy_.mutable_options()->mutable_timeout() = base::ToProto(absl::Seconds(30));
}

FetcherRig::~FetcherRig() {
  fetcher_.reset();
  std::filesystem::remove_all(folder_);
}

Fetcher& FetcherRig::fetcher() {
  if (fetcher_ == nullptr) fetcher_ = Fetcher::Start(options_, secret_, *bodies_).value();
  return *fetcher_;
}

internal::FetchRequest FetcherRig::Task(const std::string& url, internal::TaskKind kind) const {
  internal::FetchRequest task;
  task.mutable_lease()->set_site_id(policy_.site_id());
  task.mutable_lease()->set_kind(kind);
  task.mutable_lease()->set_url(url);
  *task.mutable_policy() = policy_;
  return task;
}

std::future<std::vector<runtime::Record>> FetcherRig::Submit(const internal::FetchRequest& task) {
  const auto sent = std::make_shared<std::vector<runtime::Record>>();
  const auto done = std::make_shared<std::promise<std::vector<runtime::Record>>>();
  const absl::Status status = fetcher().Process(
      {.value = task.SerializeAsString()},
      {.send = [sent](runtime::Record record) { sent->push_back(std::move(record)); },
       .done = [sent, done] { done->set_value(*sent); }});
  EXPECT_TRUE(status.ok()) << status;
  return done->get_future();
}

internal::RawResponse FetcherRig::Page(const internal::FetchRequest& task) {
  return OnlyMessage<internal::RawResponse>(Submit(task).get(), runtime::Topic::kRawResponses);
}

std::vector<internal::RawResponse> FetcherRig::Pages(const std::string& url, int at_once) {
  std::vector<std::future<std::vector<runtime::Record>>> pending(at_once);
  for (auto& records : pending) records = Submit(Task(url));
  std::vector<internal::RawResponse> pages;
  pages.reserve(at_once);
  for (auto& records : pending) {
    pages.push_back(
        OnlyMessage<internal::RawResponse>(records.get(), runtime::Topic::kRawResponses));
  }
  return pages;
}

internal::Extracted FetcherRig::Direct(const internal::FetchRequest& task) {
  return OnlyMessage<internal::Extracted>(Submit(task).get(), runtime::Topic::kExtracted);
}

internal::ResourceRequest FetcherRig::ResourceRequest(const std::string& url) const {
  internal::ResourceRequest request;
  *request.mutable_policy() = policy_;
  request.set_url(url);
  request.set_method("GET");
  return request;
}

std::future<internal::ResourceResponse> FetcherRig::Load(const internal::ResourceRequest& request) {
  const auto done = std::make_shared<std::promise<internal::ResourceResponse>>();
  fetcher().Load("", request, {.finished = [done](internal::ResourceResponse response) {
                   done->set_value(std::move(response));
                 }});
  return done->get_future();
}

}  // namespace parallax::fetcher
