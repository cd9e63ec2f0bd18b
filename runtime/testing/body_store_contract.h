#ifndef PARALLAX_RUNTIME_TESTING_BODY_STORE_CONTRACT_H_
#define PARALLAX_RUNTIME_TESTING_BODY_STORE_CONTRACT_H_

#include <functional>
#include <memory>
#include <string>

#include "gtest/gtest.h"
#include "runtime/blobs/body_store.h"

namespace parallax::runtime {

// An empty store, for the running test.
struct BodyStoreUnderTest {
  std::unique_ptr<BodyStore> store;
  // Replaces the stored form of a blob, behind the store's back.
  std::function<void(const std::string& key, const std::string& bytes)> overwrite;
};

// The tests that every body store must pass. Instantiate it with a function that makes one.
class BodyStoreContract : public testing::TestWithParam<BodyStoreUnderTest (*)()> {
 protected:
  const BodyStoreUnderTest subject_ = GetParam()();
  BodyStore& bodies_ = *subject_.store;
};

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_TESTING_BODY_STORE_CONTRACT_H_
