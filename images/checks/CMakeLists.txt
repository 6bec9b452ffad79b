cmake_minimum_required(VERSION 3.25)
project(checks LANGUAGES CXX)

option(WITH_CUDA "Build the GPU program too" OFF)

find_package(Threads REQUIRED)
add_executable(sum sum.cpp)
target_compile_features(sum PRIVATE cxx_std_17)
target_link_libraries(sum PRIVATE Threads::Threads)

if(WITH_CUDA)
  enable_language(CUDA)
  add_executable(matmul matmul.cu)
endif()
