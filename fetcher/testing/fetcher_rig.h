#ifndef PARALLAX_FETCHER_TESTING_FETCHER_RIG_H_
#define PARALLAX_FETCHER_TESTING_FETCHER_RIG_H_

#include <filesystem>
#include <future>
#include <memory>
#include <string>
#include <vector>

#include "fetcher/fetcher.h"
#include "parallax/internal/fetch.pb.h"
#include "runtime/blobs/body_store.h"
#include "runtime/rpc/secret.h"
#include "runtime/stage/record.h"

namespace parallax::fetcher {

// A real fetcher for tests, which starts at its first use and may reach 127.0.0.1.
class FetcherRig {
 protected:
  static constexpr internal::TaskKind kOrigin = internal::TASK_KIND_ORIGIN;
  static constexpr internal::TaskKind kProbe = internal::TASK_KIND_PROBE;

  FetcherRig();
  ~FetcherRig();

  Fetcher& fetcher();

  internal::FetchRequest Task(const std::string& url,
                              internal::TaskKind kind = internal::TASK_KIND_PAGE) const;
  std::future<std::vector<runtime::Record>> Submit(const internal::FetchRequest& task);
  // Each expects one record: on `raw-responses`, or for `Direct` on `extracted`.
  internal::RawResponse Page(const internal::FetchRequest& task);
  internal::RawResponse Page(const std::string& url) { return Page(Task(url)); }
  std::vector<internal::RawResponse> Pages(const std::string& url, int at_once);
  internal::Extracted Direct(const internal::FetchRequest& task);

  internal::ResourceRequest ResourceRequest(const std::string& url) const;
  std::future<internal::ResourceResponse> Load(const internal::ResourceRequest& request);
  internal::ResourceResponse Resource(const std::string& url) {
    return Load(ResourceRequest(url)).get();
  }

  const std::filesystem::path folder_;
  const runtime::Secret secret_ = runtime::Secret::Random();
  FetcherOptions options_ = {.seed_hosts = {"127.0.0.1"}};
  internal::Policy policy_;
  std::unique_ptr<runtime::BodyStore> bodies_;
  std::unique_ptr<Fetcher> fetcher_;
};

}  // namespace parallax::fetcher

#endif  // PARALLAX_FETCHER_TESTING_FETCHER_RIG_H_
