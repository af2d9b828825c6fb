#include <lockstep/front_ends/commands/commands.hpp>

namespace lockstep::detail {

std::vector<Command> all_commands() {
  return {new_command(),     models_command(), watchers_command(), run_command(),
          runs_command(),    show_command(),   query_command(),    schema_command(),
          export_command(),  report_command(), compare_command(),  replay_command(),
          resume_command(),  verify_command(), audit_command(),    sweep_command(),
          summary_command(), merge_command(),  delete_command(),   complete_command()};
}

}  // namespace lockstep::detail
