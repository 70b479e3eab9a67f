/* The commands of the front end, one file each. They return the exit status. */
#ifndef CG_COMMANDS_H
#define CG_COMMANDS_H

int cg_command_devices(int argc, char **argv);
int cg_command_list(int argc, char **argv);
int cg_command_plot(int argc, char **argv);
int cg_command_compare(int argc, char **argv);
int cg_command_report(int argc, char **argv);
int cg_command_export(int argc, char **argv);
int cg_command_doctor(int argc, char **argv);
int cg_command_best(int argc, char **argv);
int cg_command_kernel(int argc, char **argv);

/* A worker of `clgauge kernel`, which gets that command's arguments. */
int cg_serve_kernel(const char *library, int argc, char **argv);

#endif
