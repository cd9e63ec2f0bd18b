#include "server/serve_plan.h"

#include <unistd.h>

#include <array>
#include <climits>

namespace parallax::server {

namespace {

std::string MachineName() {
  std::array<char, HOST_NAME_MAX + 1> name = {};
  return gethostname(name.data(), HOST_NAME_MAX) == 0 ? name.data() : "localhost";
}

}  // namespace

std::string ServePlan::AdvertisedAddress(const Endpoint& listening) const {
  Endpoint address = advertise.value_or(listening);
  if (address.IsWildcard()) address.host = MachineName();
  if (address.port == 0) address.port = listening.port;
  return address.ToString();
}

}  // namespace parallax::server
