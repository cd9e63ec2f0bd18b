#include "client/client.h"

#include <atomic>
#include <fstream>
#include <memory>
#include <string>

#include "absl/strings/str_cat.h"
#include "client/follow.h"
#include "gmock/gmock.h"
#include "grpcpp/security/server_credentials.h"
#include "grpcpp/server_builder.h"
#include "gtest/gtest.h"
#include "parallax/v1/crawl_service.grpc.pb.h"

namespace parallax::client {
namespace {

using ::testing::HasSubstr;

// Its first call meets a moving shard, and its streams break after one message.
class FlakyService final : public v1::CrawlService::Service {
 public:
  grpc::Status GetCrawl(grpc::ServerContext* context, const v1::GetCrawlRequest* request,
                        v1::GetCrawlResponse* response) override {
    if (++calls == 1) return Moving();
    const auto token = context->client_metadata().find("authorization");
    if (token == context->client_metadata().end() || token->second != "Bearer t0ken") {
      return {grpc::UNAUTHENTICATED, "wrong token"};
    }
    response->mutable_crawl()->set_project_id(request->project_id());
    return grpc::Status::OK;
  }

  grpc::Status ListCrawls(grpc::ServerContext*, const v1::ListCrawlsRequest*,
                          grpc::ServerWriter<v1::ListCrawlsResponse>* writer) override {
    if (++calls == 1) return Moving();
    v1::ListCrawlsResponse response;
    response.add_crawls();
    writer->Write(response);
    return Moving();
  }

  grpc::Status WatchCrawl(grpc::ServerContext*, const v1::WatchCrawlRequest*,
                          grpc::ServerWriter<v1::WatchCrawlResponse>* writer) override {
    v1::WatchCrawlResponse response;
    response.mutable_crawl()->set_state(++calls < 3 ? v1::CRAWL_STATE_RUNNING
                                                    : v1::CRAWL_STATE_FINISHED);
    writer->Write(response);
    return Moving();
  }

  std::atomic<int> calls = 0;

 private:
  static grpc::Status Moving() { return {grpc::UNAVAILABLE, "the shard is moving"}; }
};

class ClientTest : public ::testing::Test {
 protected:
  ClientTest() {
    int port = 0;
    server_ = grpc::ServerBuilder()
                  .AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port)
                  .RegisterService(&service_)
                  .BuildAndStart();
    target_ = {.project = "shop",
               .server = absl::StrCat("127.0.0.1:", port),
               .token_file = ::testing::TempDir() + "/token"};
    std::ofstream(target_.token_file) << "t0ken\r\n";
  }

  std::unique_ptr<Client> Open() { return Client::OpenToRead(target_).value(); }

  FlakyService service_;
  std::unique_ptr<grpc::Server> server_;
  Target target_;
};

TEST_F(ClientTest, ACallIsTriedAgainWithItsProjectAndToken) {
  EXPECT_EQ(Open()->GetCrawl("").value().project_id(), "shop");
}

TEST_F(ClientTest, ARefusalIsFinal) {
  target_.token_file.clear();
  EXPECT_TRUE(absl::IsUnauthenticated(Open()->GetCrawl("").status()));
  EXPECT_EQ(service_.calls, 2);
}

TEST_F(ClientTest, AStreamIsTriedAgainOnlyUntilItHasGivenSomething) {
  int received = 0;
  const absl::Status status = Open()->ListCrawls([&](const v1::Crawl&) {
    ++received;
    return absl::OkStatus();
  });
  EXPECT_EQ(received, 1);
  EXPECT_THAT(std::string(status.message()), HasSubstr("incomplete"));
}

TEST_F(ClientTest, FollowingOutlastsBrokenStreams) {
  const FollowResult followed =
      FollowCrawl(*Open(), v1::Crawl(), /*is_remote=*/true, [](const v1::Crawl&, bool) {}).value();
  EXPECT_EQ(followed.crawl.state(), v1::CRAWL_STATE_FINISHED);
}

}  // namespace
}  // namespace parallax::client
