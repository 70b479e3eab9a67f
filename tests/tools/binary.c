/* Prints the first device's binary of the source that is its argument. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    static unsigned char binary[1 << 22];
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    size_t bytes = 0;
    if (argc != 2 || clGetPlatformIDs(1, &platform, nullptr) ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr))
        return 1;
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    cl_program program =
        clCreateProgramWithSource(context, 1, (const char **)argv + 1, nullptr, nullptr);
    return clBuildProgram(program, 1, &device, "", nullptr, nullptr) ||
           clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, nullptr) ||
           bytes > sizeof binary ||
           clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(void *), &(void *){binary},
                            nullptr) ||
           fwrite(binary, 1, bytes, stdout) != bytes;
}
