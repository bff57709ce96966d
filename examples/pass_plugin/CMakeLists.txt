# Configure it with -DCMAKE_PREFIX_PATH=FOLDER if Stairwell is not installed system-wide.
cmake_minimum_required(VERSION 3.25)
project(DivideToMultiply LANGUAGES C CXX)

find_package(Stairwell REQUIRED)
stairwell_add_plugin(divide-to-multiply DivideToMultiply.cpp)
