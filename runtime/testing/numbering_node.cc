// Runs the numbering stage on PARALLAX_BROKERS until it is killed, or its parent ends.
//   numbering_node TOPIC_PREFIX SHARDS FOLDER

#include <sys/prctl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>

#include "absl/strings/numbers.h"
#include "runtime/kafka/kafka_bus.h"
#include "runtime/store/database.h"
#include "runtime/testing/fake_roles.h"

int main(int argc, char** argv) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const char* const brokers = std::getenv("PARALLAX_BROKERS");
  int shards = 0;
  if (argc != 4 || brokers == nullptr || !absl::SimpleAtoi(argv[2], &shards)) return 2;
  std::atomic<int> starts = 0;
  const auto database = parallax::runtime::Database::Open(argv[3]);
  const auto bus = parallax::runtime::KafkaBus::Connect({.brokers = brokers,
                                                         .properties = {"session.timeout.ms=6000"},
                                                         .topic_prefix = argv[1],
                                                         .shards = shards});
  if (!database.ok() || !bus.ok()) return 1;
  (*bus)->RunStage(parallax::runtime::NumberingStage::Spec(starts), **database, "child");
  while (true) pause();
}
