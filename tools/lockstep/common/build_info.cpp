// What a program says of itself if it links the library without lockstep_add_executable. The linker
// takes this file only if nothing else defines the function.
#include <lockstep/common/build_info.hpp>

lockstep::detail::BuildInfo lockstep::detail::build_info() { return {"", false, "", ""}; }
