#include <lockstep/experiments/processes/model_position.hpp>

namespace lockstep::detail {
namespace {

ModelPosition of_first_process;

}  // namespace

ModelPosition* ModelPosition::current = &of_first_process;

}  // namespace lockstep::detail
