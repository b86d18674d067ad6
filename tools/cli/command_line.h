/* Finds a program's subcommand, and hands it the rest of the arguments. */
#pragma once

typedef struct subcommand {
    const char *name;
    const char *purpose;
    int (*run)(int argc, char **argv); /* parses its arguments, and returns the exit code */
} subcommand;

typedef struct program {
    const char *name;
    const subcommand *commands; /* ended by one with no name */
    const char *suggestion;     /* a command to suggest to a user who gave none */
    const char *help;           /* argp's `doc` */
} program;

/* Runs the command that the arguments name, and returns the exit code. */
int program_run(const program *tool, int argc, char **argv);
