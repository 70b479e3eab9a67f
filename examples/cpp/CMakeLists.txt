cmake_minimum_required(VERSION 4.4)
project(fastest CXX)

find_package(clgauge 0.1 REQUIRED)
add_executable(fastest fastest.cpp)
target_compile_features(fastest PRIVATE cxx_std_23)
target_link_libraries(fastest PRIVATE clgauge::clgauge)
