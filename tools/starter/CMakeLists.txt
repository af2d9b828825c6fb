cmake_minimum_required(VERSION 3.22)
project(starter CXX)

# CMake finds Lockstep if its program is on the PATH, or under -DCMAKE_PREFIX_PATH=FOLDER.
find_package(lockstep REQUIRED)
lockstep_add_executable(starter model.cpp)

enable_testing()
lockstep_verify(starter experiments)
