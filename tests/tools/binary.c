/* Prints the first device's binary of the source that is its argument. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    static unsigned char binary[1 << 22];
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    size_t bytes = 0;
    if (argc != 2 || clGetPlatformIDs(1, &platform, NULL) ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
        return 1;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, (const char **)argv + 1, NULL, NULL);
    return clBuildProgram(program, 1, &device, "", NULL, NULL) ||
           clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, NULL) ||
           bytes > sizeof binary ||
           clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(void *), &(void *){binary},
                            NULL) ||
           fwrite(binary, 1, bytes, stdout) != bytes;
}
