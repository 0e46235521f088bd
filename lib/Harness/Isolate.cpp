//===- Isolate.cpp - Work that may crash or hang --------------------------===//

#include "TileDialect/Harness/Isolate.h"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace tile;
using namespace tile::harness;

Result<std::shared_ptr<void>> harness::shareBytes(size_t bytes) {
  void *memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED)
    return Error("cannot share memory with another process");
  return std::shared_ptr<void>(
      memory, [bytes](void *address) { munmap(address, bytes); });
}

Error harness::isolate(const std::function<Error()> &body) {
  struct Reply {
    bool hasReturned;
    std::array<char, 2048> message;
  };
  Result<std::shared_ptr<Reply>> shared = share<Reply>();
  if (!shared)
    return shared.getError();
  Reply &reply = **shared;

  // Otherwise both processes would write what is buffered.
  std::fflush(nullptr);
  pid_t child = fork();
  if (child < 0)
    return Error(std::string("cannot start a process: ") +
                 std::strerror(errno));
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    body().getMessage().copy(reply.message.data(), reply.message.size() - 1);
    reply.hasReturned = true;
    std::fflush(nullptr);
    _exit(0);
  }

  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR)
    ;
  if (reply.hasReturned)
    return Error(reply.message.data());
  if (!WIFSIGNALED(status))
    return Error("it ended the process");
  if (WTERMSIG(status) == SIGALRM)
    return Error("it did not finish in time");
  return Error(std::string("it crashed: ") + strsignal(WTERMSIG(status)));
}
