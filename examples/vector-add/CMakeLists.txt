# Builds against an installed classert:
#   cmake -S examples/vector-add -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.13)
project(vector-add LANGUAGES CXX)

find_package(classert 0.1 REQUIRED)

get_filename_component(kernel ../../kernel/vector-add.cl ABSOLUTE)

add_executable(vector-add vector-add.cpp)
target_compile_features(vector-add PRIVATE cxx_std_11)
target_compile_definitions(vector-add PRIVATE KERNEL_FILE="${kernel}")
target_link_libraries(vector-add PRIVATE classert::classert)
