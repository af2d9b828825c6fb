#include <lockstep/program.hpp>

#include "shapes.hpp"

int main(int argc, char** argv) { return lockstep::main(argc, argv, {.models = shapes()}); }
