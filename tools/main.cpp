// The `lockstep` program: the command line with the bundled models.
#include <lockstep/program.hpp>
#include <models.hpp>

int main(int argc, char** argv) {
  return lockstep::main(argc, argv, {.models = lockstep::models::all()});
}
