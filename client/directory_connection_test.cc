#include "client/directory_connection.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <memory>
#include <string>

#include "base/testing/test_folder.h"
#include "extractor/extractor.h"
#include "gmock/gmock.h"
#include "grpcpp/grpcpp.h"
#include "gtest/gtest.h"
#include "parallax/v1/crawl_service.grpc.pb.h"
#include "server/data_directory.h"

namespace parallax::client {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

// The crawl stays running, as nothing fetches for it: the nodes that take it have no workers.
std::string Submit(DirectoryConnection& node) {
  v1::SubmitCrawlRequest request;
  request.add_seeds("http://shop.invalid/");
  v1::SubmitCrawlResponse response;
  grpc::ClientContext context;
  const grpc::Status status =
      v1::CrawlService::NewStub(node.channel())->SubmitCrawl(&context, request, &response);
  EXPECT_TRUE(status.ok()) << status.error_message();
  return response.crawl().crawl_id();
}

v1::Crawl Latest(DirectoryConnection& node) {
  v1::GetCrawlResponse response;
  grpc::ClientContext context;
  const grpc::Status status =
      v1::CrawlService::NewStub(node.channel())->GetCrawl(&context, {}, &response);
  EXPECT_TRUE(status.ok()) << status.error_message();
  return response.crawl();
}

std::string Initialised(std::string path) {
  EXPECT_EQ(DirectoryConnection::OpenToCrawl(path, {}).status(), absl::OkStatus());
  return path;
}

// Another process, which holds a directory until it is killed.
class Holder {
 public:
  explicit Holder(const std::string& path) {
    int ready[2];
    EXPECT_EQ(pipe(ready), 0);
    process_ = fork();
    if (process_ == 0) {
      dup2(ready[1], STDOUT_FILENO);
      execl("/proc/self/exe", "holder", "--hold", path.c_str(), nullptr);
      std::_Exit(1);
    }
    close(ready[1]);
    char byte = 0;
    EXPECT_EQ(read(ready[0], &byte, 1), 1);
    close(ready[0]);
  }
  ~Holder() {
    kill(process_, SIGKILL);
    waitpid(process_, nullptr, 0);
  }

  static int Main(const std::string& path) {
    const auto node = DirectoryConnection::OpenToCrawl(path, {});
    return node.ok() && write(STDOUT_FILENO, "!", 1) == 1 ? pause() : 1;
  }

 private:
  pid_t process_;
};

TEST(PublicServices, ACrawlWithWrongAuditSettingsOrSelectorsIsRefused) {
  const auto node = DirectoryConnection::OpenToWrite(Initialised(base::FreshTestFolder())).value();
  const auto refusal = [&](const v1::CrawlOptions& options) {
    v1::SubmitCrawlRequest request;
    request.add_seeds("http://shop.invalid/");
    *request.mutable_options() = options;
    v1::SubmitCrawlResponse response;
    grpc::ClientContext context;
    const grpc::Status status =
        v1::CrawlService::NewStub(node->channel())->SubmitCrawl(&context, request, &response);
    EXPECT_EQ(status.error_code(), grpc::StatusCode::INVALID_ARGUMENT);
    return status.error_message();
  };
  v1::CrawlOptions options;
  options.add_drop_selector("div[[cost");
  EXPECT_THAT(refusal(options), HasSubstr("div[[cost"));
  options.Clear();
  (*options.mutable_audit()->mutable_checks())["render-faild"].set_off(true);
  EXPECT_THAT(refusal(options), HasSubstr("render-failed"));
}

TEST(DirectoryConnection, SaysWhatIsWrongWithTheDirectory) {
  const std::string folder = base::FreshTestFolder();
  EXPECT_TRUE(absl::IsNotFound(DirectoryConnection::OpenToRead(folder + "/missing").status()));
  EXPECT_THAT(DirectoryConnection::OpenToWrite(folder).status().ToString(),
              HasSubstr("there is no crawl"));
  EXPECT_TRUE(fs::is_empty(folder));
  std::ofstream(folder + "/file") << "mine";
  for (const char* name : {"/file", "/file/data"}) {
    EXPECT_THAT(DirectoryConnection::OpenToCrawl(folder + name, {}).status().ToString(),
                HasSubstr(folder + name + ": Not a directory"));
  }
  fs::create_directories(server::DataDirectory{folder + "/blocked"}.lock_file());
  EXPECT_THAT(DirectoryConnection::OpenToCrawl(folder + "/blocked", {}).status().ToString(),
              HasSubstr("is not writable"));
  Initialised(folder);
  EXPECT_EQ(fs::file_size(folder + "/file"), 4);
}

TEST(DirectoryConnection, OtherCommandsReachTheHolderUnderALongPath) {
  const std::string path = Initialised(base::FreshTestFolder() + "/" + std::string(200, 'd'));
  const auto holder = DirectoryConnection::OpenToWrite(path).value();
  const auto visitor = DirectoryConnection::OpenToWrite(path).value();
  const std::string id = Submit(*visitor);
  EXPECT_EQ(Latest(*holder).crawl_id(), id);
  EXPECT_FALSE(visitor->crawling());
  EXPECT_EQ(fs::status(server::DataDirectory{path}.socket_folder()).permissions(),
            fs::perms::owner_all);
}

TEST(DirectoryConnection, ReadersOutliveTheHolderAndBlockNoCrawl) {
  const std::string path = Initialised(base::FreshTestFolder());
  auto holder = DirectoryConnection::OpenToWrite(path).value();
  const std::string id = Submit(*holder);
  const auto first = DirectoryConnection::OpenToRead(path).value();
  holder.reset();
  const auto second = DirectoryConnection::OpenToRead(path).value();
  const auto crawler = DirectoryConnection::OpenToCrawl(path, {}).value();
  EXPECT_EQ(Latest(*first).crawl_id(), id);
  EXPECT_EQ(Latest(*second).crawl_id(), id);
  EXPECT_EQ(Latest(*crawler).state(), v1::CRAWL_STATE_PAUSED);
}

TEST(DirectoryConnection, AKilledHolderLeavesNothingInTheWay) {
  const std::string path = Initialised(base::FreshTestFolder());
  const std::string id = Submit(*DirectoryConnection::OpenToWrite(path).value());
  {
    const Holder holder(path);
    EXPECT_THAT(DirectoryConnection::OpenToCrawl(path, {}).status().ToString(),
                HasSubstr("is in use by another crawl (process "));
    EXPECT_TRUE(DirectoryConnection::OpenToRead(path).value()->crawling());
    EXPECT_EQ(Latest(*DirectoryConnection::OpenToWrite(path).value()).crawl_id(), id);
  }
  EXPECT_FALSE(DirectoryConnection::OpenToRead(path).value()->crawling());
  const auto crawler = DirectoryConnection::OpenToCrawl(path, {}).value();
  EXPECT_EQ(Latest(*DirectoryConnection::OpenToWrite(path).value()).crawl_id(), id);
}

TEST(DirectoryConnection, RunsWithoutASocket) {
  const std::string path = base::FreshTestFolder();
  std::ofstream(server::DataDirectory{path}.socket_folder()) << "in the way";
  const auto node = DirectoryConnection::OpenToWrite(Initialised(path)).value();
  EXPECT_NE(Submit(*node), "");
}

TEST(DirectoryConnection, ClosingEndsOpenStreams) {
  auto node = DirectoryConnection::OpenToWrite(Initialised(base::FreshTestFolder())).value();
  Submit(*node);
  const auto stub = v1::CrawlService::NewStub(node->channel());
  grpc::ClientContext context;
  const auto stream = stub->WatchCrawl(&context, {});
  v1::WatchCrawlResponse update;
  ASSERT_TRUE(stream->Read(&update));
  node.reset();
  while (stream->Read(&update)) update.Clear();
  EXPECT_FALSE(stream->Finish().ok());
}

}  // namespace
}  // namespace parallax::client

int main(int argc, char** argv) {
  parallax::extractor::RunParserIfChild(argc, argv);
  if (argc == 3 && std::string(argv[1]) == "--hold") return parallax::client::Holder::Main(argv[2]);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
