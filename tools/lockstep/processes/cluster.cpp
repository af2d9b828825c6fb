#include <dlfcn.h>
#include <fmt/core.h>

#include <cstdlib>
#include <lockstep/core/errors.hpp>
#include <lockstep/processes/cluster.hpp>
#include <thread>

namespace lockstep {

std::unique_ptr<Cluster> Cluster::join() {
  const auto is_several = [](const char* variable) {
    const char* ranks = std::getenv(variable);
    return ranks != nullptr && std::string_view(ranks) != "1";
  };
  if (!is_several("OMPI_COMM_WORLD_SIZE") && !is_several("PMI_SIZE")) return nullptr;
  // Global, because Open MPI's own plug-ins need its symbols.
  void* const module = dlopen("liblockstep_mpi.so", RTLD_NOW | RTLD_GLOBAL);
  void* const entry = module == nullptr ? nullptr : dlsym(module, "lockstep_join_cluster");
  if (entry == nullptr) {
    throw InputError(fmt::format(
        "cannot load MPI: {}\nBuild Lockstep where MPI is installed, or use --shard.", dlerror()));
  }
  return std::unique_ptr<Cluster>(reinterpret_cast<decltype(&lockstep_join_cluster)>(entry)());
}

std::string Cluster::receive(int from) {
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
    if (std::optional<std::string> message = try_receive(from)) return *std::move(message);
  }
}

}  // namespace lockstep
