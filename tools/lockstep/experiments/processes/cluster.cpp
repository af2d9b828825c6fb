#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <lockstep/core/errors.hpp>
#include <lockstep/experiments/processes/cluster.hpp>
#include <lockstep/experiments/processes/loaded_code.hpp>
#include <thread>

namespace lockstep::detail {

namespace {

std::optional<int> variable_as_number(const char* name) {
  const char* const text = std::getenv(name);
  return text == nullptr ? std::nullopt
                         : std::optional(static_cast<int>(std::strtol(text, nullptr, 10)));
}

// How many copies of this command a launcher has started. It may be only a lower bound.
int launched_tasks() {
  for (const char* size : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const std::optional<int> tasks = variable_as_number(size)) return *tasks;
  }
  // A batch script has SLURM_NTASKS and a SLURM_PROCID of 0 too, and is only one process.
  const int slurm_rank = variable_as_number("SLURM_PROCID").value_or(0);
  const std::optional<int> pmix_rank = variable_as_number("PMIX_RANK");
  const std::optional<int> rank = pmix_rank ? pmix_rank : variable_as_number("PMI_RANK");
  if (!rank && slurm_rank == 0) return 1;
  return std::max(variable_as_number("SLURM_NTASKS").value_or(1), rank.value_or(slurm_rank) + 1);
}

std::unique_ptr<Cluster> load_mpi() {
  // Global, because Open MPI's own plug-ins need its symbols.
  void* const module = dlopen("liblockstep_mpi.so", RTLD_NOW | RTLD_GLOBAL);
  void* const entry = module == nullptr ? nullptr : dlsym(module, "lockstep_join_cluster");
  if (entry == nullptr) {
    throw InputError(fmt::format(
        "cannot load MPI: {}\nBuild Lockstep where MPI is installed, or use --shard.", dlerror()));
  }
  return std::unique_ptr<Cluster>(reinterpret_cast<decltype(&lockstep_join_cluster)>(entry)());
}

}  // namespace

std::unique_ptr<Cluster> Cluster::join(bool has_own_share) {
  const int tasks = launched_tasks();
  if (tasks < 2) return nullptr;
  constexpr std::array servers{"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "PMIX_NAMESPACE"};
  const auto is_set = [](const char* name) { return std::getenv(name) != nullptr; };
  if (has_own_share && !is_set(servers[0]) && !is_set(servers[1])) return nullptr;
  if (std::ranges::any_of(servers, is_set)) {
    std::unique_ptr<Cluster> cluster = load_mpi();
    disown_loaded_files();
    if (cluster->size() > 1) return cluster;
  }
  if (has_own_share) return nullptr;
  throw InputError(fmt::format(
      "this is one of {} tasks that MPI does not connect, and each would do the whole sweep.\n"
      "Use the mpirun of the MPI that Lockstep was built with, or give each task a share:\n"
      "  srun sh -c 'PROGRAM sweep FILE --shard $((SLURM_PROCID + 1))/$SLURM_NTASKS "
      "--db shard-$SLURM_PROCID.db'",
      tasks));
}

std::string Cluster::receive(int from) {
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
    if (std::optional<std::string> message = try_receive(from)) return *std::move(message);
  }
}

}  // namespace lockstep::detail
