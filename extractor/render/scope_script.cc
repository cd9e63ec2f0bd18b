#include "extractor/render/scope_script.h"

#include "absl/strings/str_cat.h"
#include "base/ids.h"

namespace parallax::extractor {
namespace {

constexpr char kScopeFunction[] = R"js((workerSeed, binding) => {
  const {Proxy, Reflect, Uint8Array} = self;
  const {imul} = Math;

  // A worker has not started yet, and reading its location would crash the tab. The URL of a blob
  // is itself random.
  const seed = !self.document ? workerSeed
                              : location.protocol === 'blob:' ? location.origin : location.href;
  // Chris Doty-Humphrey's "small fast counter" generator.
  let a = 1, b = 2, c = 3, counter = 0;
  const next = () => {
    const result = a + b + counter++ | 0;
    a = b ^ b >>> 9;
    b = imul(c, 9);
    c = (c << 21 | c >>> 11) + result | 0;
    return result >>> 0;
  };
  for (let i = 0; i < seed.length + 16; i++) {
    a ^= seed.charCodeAt(i);
    next();
  }
  const fill = bytes => {
    for (let i = 0; i < bytes.length; i++) bytes[i] = next();
    return bytes;
  };
  const replace = (owner, name, apply) => {
    if (owner[name]) owner[name] = new Proxy(owner[name], {apply});
  };
  Math.random = () => (next() * 2 ** 21 + (next() >>> 11)) / 2 ** 53;
  replace(Crypto.prototype, 'getRandomValues', (...call) => {
    // The real one checks the argument.
    const array = Reflect.apply(...call);
    fill(new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
    return array;
  });
  replace(Crypto.prototype, 'randomUUID', () => 'xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx'.replace(
      /[xy]/g, digit => (digit === 'x' ? next() & 15 : next() & 3 | 8).toString(16)));

  // A frame of another origin, such as a chat widget, brings the page no text.
  try {
    self.top?.document;
  } catch {
    return;
  }
  for (const name of ['WebSocket', 'WebSocketStream']) {
    if (!self[name]) continue;
    self[name] = self[name].prototype.constructor = new Proxy(self[name], {
      construct(...call) {
        self[binding]?.('');
        return Reflect.construct(...call);
      },
    });
  }
})js";

}  // namespace

std::string ScopeScript(absl::string_view worker_seed) {
  return absl::StrCat("(", kScopeFunction, ")('", base::Sha256Hex(worker_seed), "', '",
                      kWebSocketBinding, "')");
}

}  // namespace parallax::extractor
