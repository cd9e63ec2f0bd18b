#ifndef PARALLAX_RUNTIME_TESTING_MEMORY_STORE_H_
#define PARALLAX_RUNTIME_TESTING_MEMORY_STORE_H_

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "runtime/stage/stage.h"
#include "runtime/store/store.h"

namespace parallax::runtime {

// A shard's store in memory, for tests of stages.
class MemoryStore : public StoreReader {
 public:
  using Entries = std::map<std::string, std::string, std::less<>>;

  std::optional<std::string> Get(absl::string_view key) override;
  std::vector<Entry> Scan(const KeyRange& range) override;

  // Applies the step's writes. Its outputs are left for the caller.
  void Commit(Step& step);

  const Entries& entries() const { return entries_; }

 private:
  Entries entries_;
};

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_TESTING_MEMORY_STORE_H_
