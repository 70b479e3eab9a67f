/* `clgauge run`, which is also the whole of each stand-alone program. */
#ifndef CG_RUN_H
#define CG_RUN_H

/* Returns the exit status. `command` is how the user calls it. */
int cg_run_main(const char *command, int argc, char **argv);

/* The frame of every executable: serves as a worker if asked to, and otherwise calls `body` and
 * makes sure that what it printed has arrived. */
int cg_main(int argc, char **argv, int (*body)(int argc, char **argv));

#endif
