cmake_minimum_required(VERSION 3.25)
project(DivideToMultiply LANGUAGES C CXX)

# An installed copy, such as one in CMAKE_PREFIX_PATH, or else this checkout's build.
find_package(Stairwell REQUIRED PATHS ${CMAKE_CURRENT_SOURCE_DIR}/../../build)
stairwell_add_plugin(divide-to-multiply DivideToMultiply.cpp)
