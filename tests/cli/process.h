/* Runs the graphtool that lies beside the test program. */
#pragma once

#include "io/files.h"

#include <sys/types.h>

#define KARATE "datasets/karate.mtx"
#define IRIS "datasets/iris.csv"
#define NOTICES "datasets/notices.csv"
#define LESMIS "datasets/lesmis.tsv"

#define ARGUMENTS(...) ((const char *const[]){"graphtool", __VA_ARGS__, NULL})
#define GRAPHTOOL(...) tool_finish(tool_start("/dev/null", ARGUMENTS(__VA_ARGS__)))

/* The texts last until scratch_remove. */
typedef struct outcome {
    int code;
    const char *out;
    const char *err;
} outcome;

/* Makes later runs preload tampering.c, which damages the result in the named way. */
void tool_tamper(const char *damage);

/* `input` is the path of its standard input. */
pid_t tool_start(const char *input, const char *const *arguments);
outcome tool_finish(pid_t tool);

/* Asserts the exit code, and that standard error has `words`. */
void assert_outcome(outcome result, int code, const char *words);

/* A number in the one JSON object that a successful run printed. */
double summary_number(outcome result, const char *key);
