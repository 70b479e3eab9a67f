// Runs a kernel on the device that measures fastest.
//
//     cmake -B build && cmake --build build && build/fastest
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <clgauge.h>

#include <algorithm>
#include <functional>
#include <iostream>
#include <print>
#include <ranges>
#include <stdexcept>
#include <vector>

int main()
{
    try {
        void *best = clgauge_best_device("compute.fp32");
        if (!best)
            throw std::runtime_error(clgauge_error());
        const cl::Device device(static_cast<cl_device_id>(best));
        const cl::Context context(device);
        cl::CommandQueue queue(context, device);
        const cl::Program program(
            context,
            "kernel void square(global int *x) { x[get_global_id(0)] *= x[get_global_id(0)]; }",
            true);

        auto numbers = std::views::iota(1, 101) | std::ranges::to<std::vector<cl_int>>();
        const cl::Buffer buffer(queue, numbers.begin(), numbers.end(), false);
        cl::KernelFunctor<cl::Buffer> square(program, "square");
        square(cl::EnqueueArgs(queue, cl::NDRange(numbers.size())), buffer);
        cl::copy(queue, buffer, numbers.begin(), numbers.end());

        std::println("fastest: {}", clgauge_device_info(best, "name"));
        std::println("the squares of 1 to 100 add up to {}",
                     std::ranges::fold_left(numbers, 0, std::plus{}));
    } catch (const std::exception &error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
