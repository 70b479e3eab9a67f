cmake_minimum_required(VERSION 3.16)
project(fastest CXX)

find_package(clgauge 0.1 REQUIRED)
add_executable(fastest fastest.cpp)
target_compile_features(fastest PRIVATE cxx_std_17)
target_link_libraries(fastest PRIVATE clgauge::clgauge)
