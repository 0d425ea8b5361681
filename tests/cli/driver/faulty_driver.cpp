// A Vulkan driver that misbehaves as it is loaded, as files in the working folder tell it to.

#include <cstdio>
#include <cstdlib>

#include <sys/resource.h>
#include <unistd.h>

namespace {

[[gnu::constructor]] void misbehave() {
  std::puts("a driver's chatter");
  std::fflush(stdout);
  if (std::remove("abort-once") == 0) {
    const rlimit noCoreFile{0, 0};
    setrlimit(RLIMIT_CORE, &noCoreFile);
    std::abort();
  }
  if (std::rename("hang-once", "hanging") == 0) {
    for (;;) pause();
  }
}

}  // namespace
