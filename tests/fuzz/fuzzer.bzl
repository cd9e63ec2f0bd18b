"""libFuzzer targets, which tools/fuzz builds and runs."""

load("//tools/bazel:cc.bzl", "cc_binary", "cc_library")

def fuzzer(name, deps):
    """Defines the program NAME from NAME.cc. An ordinary build compiles it, but does not link it.

    Args:
      name: the program to define. It links only under --config=fuzz.
      deps: the libraries that it uses.
    """
    cc_library(
        name = name + "_code",
        testonly = True,
        srcs = [name + ".cc"],
        deps = deps + [":fuzz_target"],
        linkstatic = True,
        alwayslink = True,
    )
    cc_binary(
        name = name,
        testonly = True,
        linkopts = ["-fsanitize=fuzzer"],
        tags = ["manual"],
        deps = [name + "_code"],
    )
