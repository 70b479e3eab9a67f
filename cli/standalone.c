/* The main of each clgauge-NAME: `clgauge run` with one program linked in. */
#include "measure/case.h"
#include "run/run.h"

int main(int argc, char **argv)
{
    return cg_main(argc, argv, cg_programs, nullptr);
}
