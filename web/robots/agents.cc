#include "web/robots/agents.h"

#include <algorithm>

#include "absl/strings/match.h"

namespace parallax::web {
namespace {

struct BuiltInAgent {
  const char* token;
  v1::AgentPurpose purpose;
  const char* fallback = "";
};

constexpr BuiltInAgent kBuiltInAgents[] = {
    {"Googlebot", v1::AGENT_PURPOSE_SEARCH},
    {"Bingbot", v1::AGENT_PURPOSE_SEARCH},
    {"Applebot", v1::AGENT_PURPOSE_SEARCH, "Googlebot"},
    {"OAI-SearchBot", v1::AGENT_PURPOSE_AI_SEARCH},
    {"Claude-SearchBot", v1::AGENT_PURPOSE_AI_SEARCH},
    {"PerplexityBot", v1::AGENT_PURPOSE_AI_SEARCH},
    {"Meta-WebIndexer", v1::AGENT_PURPOSE_AI_SEARCH},
    {"Amzn-SearchBot", v1::AGENT_PURPOSE_AI_SEARCH},
    {"DuckAssistBot", v1::AGENT_PURPOSE_AI_SEARCH},
    {"GPTBot", v1::AGENT_PURPOSE_TRAINING},
    {"ClaudeBot", v1::AGENT_PURPOSE_TRAINING},
    {"CCBot", v1::AGENT_PURPOSE_TRAINING},
    {"Bytespider", v1::AGENT_PURPOSE_TRAINING},
    {"Amazonbot", v1::AGENT_PURPOSE_TRAINING},
    {"meta-externalagent", v1::AGENT_PURPOSE_TRAINING},
    {"Google-Extended", v1::AGENT_PURPOSE_TRAINING},
    {"Applebot-Extended", v1::AGENT_PURPOSE_TRAINING},
    {"ChatGPT-User", v1::AGENT_PURPOSE_USER},
    {"Claude-User", v1::AGENT_PURPOSE_USER},
    {"Perplexity-User", v1::AGENT_PURPOSE_USER},
    {"MistralAI-User", v1::AGENT_PURPOSE_USER},
};

}  // namespace

std::vector<v1::Agent> TrackedAgents(const google::protobuf::RepeatedPtrField<v1::Agent>& extra) {
  std::vector<v1::Agent> agents;
  for (const BuiltInAgent& built_in : kBuiltInAgents) {
    v1::Agent& agent = agents.emplace_back();
    agent.set_token(built_in.token);
    agent.set_purpose(built_in.purpose);
    agent.set_fallback(built_in.fallback);
  }
  for (const v1::Agent& agent : extra) {
    const auto same = std::find_if(agents.begin(), agents.end(), [&](const v1::Agent& known) {
      return absl::EqualsIgnoreCase(known.token(), agent.token());
    });
    (same == agents.end() ? agents.emplace_back() : *same) = agent;
  }
  return agents;
}

}  // namespace parallax::web
