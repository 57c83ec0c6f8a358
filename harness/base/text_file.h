/* Reading a file that a person saved, with whatever editor. */
#ifndef CLCONFORM_TEXT_FILE_H
#define CLCONFORM_TEXT_FILE_H

#include "buffer.h"

#include <stdio.h>

/* On failure each of these gives false and a message for the user, which the caller frees. */

/* Reads the file as UTF-8 with "\n" line ends and no byte order mark. It may be UTF-16, with CRLF or CR line ends.
   "-" is standard input. */
bool text_file_read(const char *path, size_t largest_size, struct buffer *text, char **error);

/* The same for bytes in memory. `name` is for the message. */
bool text_decode(const char *name, const char *bytes, size_t size, struct buffer *text, char **error);

/* Cuts the next line off the text, in place, and trims it. NULL at the end. */
char *next_line(char **text);

/* What to keep of the way that a file was saved, when it is written again as UTF-8. */
struct text_style {
    bool byte_order_mark;
    bool crlf;
};
struct text_style text_file_style(const char *path);
void text_write(FILE *stream, const char *text, struct text_style style);

#endif
