// The command line, for any set of models:
//   int main(int argc, char** argv) { return lockstep::main(argc, argv, {.models = {model}}); }
#pragma once

#include <lockstep/experiments/definition/catalog.hpp>
#include <lockstep/kernel.hpp>
#include <lockstep/observers.hpp>

namespace lockstep {

/// Runs the command that the arguments name, and returns its exit code.
int main(int argc, const char* const* argv, Catalog catalog);

}  // namespace lockstep
