/* Tells printable text from other bytes, whatever the locale. */
#ifndef GRAPH_TOOLS_CLI_UTF8_H
#define GRAPH_TOOLS_CLI_UTF8_H

/* The bytes of the printable UTF-8 character that `text` starts with, or 0. */
int character_length(const char *text);

#endif
