/* The main of each clgauge-NAME: `clgauge run` with one program linked in. */
#include "measure/case.h"
#include "run/run.h"

static int run_alone(int argc, char **argv)
{
    cg_label command;
    cg_format(command.text, sizeof command.text, "clgauge-%s", cg_programs[0]->name);
    return cg_run_main(command.text, argc, argv);
}

int main(int argc, char **argv)
{
    return cg_main(argc, argv, run_alone);
}
