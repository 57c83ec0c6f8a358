#include "text_file.h"

#include "allocate.h"
#include "escape.h"
#include "matching.h"
#include "os.h"

#include <errno.h>
#include <string.h>

enum encoding { UTF8, UTF16_LITTLE, UTF16_BIG };

/* Without a byte order mark, UTF-16 shows in the zero half of its first character, which is ASCII in these files. */
static enum encoding guess_encoding(const unsigned char *bytes, size_t size)
{
    if (size < 2)
        return UTF8;
    if ((bytes[0] == 0xFF && bytes[1] == 0xFE) || (bytes[0] && !bytes[1]))
        return UTF16_LITTLE;
    if ((bytes[0] == 0xFE && bytes[1] == 0xFF) || (!bytes[0] && bytes[1]))
        return UTF16_BIG;
    return UTF8;
}

static uint32_t utf16_unit(const unsigned char *bytes, enum encoding encoding)
{
    return encoding == UTF16_BIG ? (uint32_t)bytes[0] << 8 | bytes[1] : (uint32_t)bytes[1] << 8 | bytes[0];
}

/* Not iconv(): MinGW has none, and glibc's needs modules that a program copied to another machine may not find. */
static bool convert_utf16(const unsigned char *bytes, size_t size, enum encoding encoding, struct buffer *out)
{
    for (size_t at = 0; at + 1 < size; at += 2) {
        uint32_t unit = utf16_unit(bytes + at, encoding);
        if (unit >= 0xD800 && unit <= 0xDFFF) {
            at += 2;
            uint32_t low = at + 1 < size ? utf16_unit(bytes + at, encoding) : 0;
            if (unit >= 0xDC00 || low < 0xDC00 || low > 0xDFFF)
                return false;
            unit = 0x10000 + ((unit - 0xD800) << 10) + (low - 0xDC00);
        }
        add_utf8(out, unit);
    }
    return size % 2 == 0;
}

/* Stops at a NUL, and gives the number of the line that it reached. */
static size_t add_with_plain_line_ends(const char *bytes, struct buffer *text)
{
    size_t line = 1;
    for (bool at_line_start = true; *bytes;) {
        /* Files that were joined have a byte order mark at each seam, and `copy` on Windows ends them with Ctrl-Z. */
        if (at_line_start && starts_with(bytes, "\xEF\xBB\xBF"))
            bytes += 3;
        size_t length = strcspn(bytes, "\r\n");
        bool ends_in_control_z = length && !bytes[length] && bytes[length - 1] == '\x1A';
        buffer_add(text, bytes, length - ends_in_control_z);
        bytes += length;
        at_line_start = *bytes != '\0';
        if (at_line_start) {
            size_t returns = strspn(bytes, "\r");
            bytes += returns <= 2 && bytes[returns] == '\n' ? returns + 1 : 1;
            buffer_add_char(text, '\n');
            line++;
        }
    }
    return line;
}

bool text_decode(const char *name, const char *bytes, size_t size, struct buffer *text, char **error)
{
    struct buffer utf8 = { 0 };
    enum encoding encoding = guess_encoding((const unsigned char *)bytes, size);
    bool converted = encoding == UTF8 || convert_utf16((const unsigned char *)bytes, size, encoding, &utf8);
    buffer_add(&utf8, bytes, encoding == UTF8 ? size : 0);
    buffer_add(text, "", 0);
    size_t line = add_with_plain_line_ends(utf8.data, text);

    *error = NULL;
    if (strlen(utf8.data) != utf8.size)
        *error = format_string("%s:%zu: a NUL byte, so this is not a text file, or it mixes encodings", name, line);
    else if (!converted)
        *error = format_string("%s:%zu: broken UTF-16; save the file again, as UTF-8", name, line);
    buffer_free(&utf8);
    return !*error;
}

bool text_file_read(const char *path, size_t largest_size, struct buffer *text, char **error)
{
    FILE *file = strings_equal(path, "-") ? stdin : os_open_file(path, "rb");
    struct buffer raw = { 0 };
    char chunk[16384];
    for (size_t got = 1; file && got && raw.size <= largest_size;) {
        got = fread(chunk, 1, sizeof chunk, file);
        buffer_add(&raw, chunk, got);
    }

    bool read = false;
    if (!file || ferror(file))
        *error = format_string("cannot read %s: %s", path, strerror(errno));
    else if (raw.size > largest_size)
        *error = format_string("%s is larger than the limit of %zu MiB", path, largest_size >> 20);
    else
        read = text_decode(path, buffer_string(&raw), raw.size, text, error);
    if (file && file != stdin)
        fclose(file);
    buffer_free(&raw);
    return read;
}

/* Text pasted from a web page or a chat has no-break spaces where spaces were meant. */
static void replace_no_break_spaces(char *line)
{
    char *to = strchr(line, '\xC2');
    if (!to)
        return;
    for (const char *from = to; *from; from++) {
        bool no_break = from[0] == '\xC2' && from[1] == '\xA0';
        from += no_break;
        *to++ = *from;
        if (no_break)
            to[-1] = ' ';
    }
    *to = '\0';
}

char *next_line(char **text)
{
    char *line = *text;
    if (!*line)
        return NULL;
    *text += strcspn(line, "\n");
    if (**text)
        *(*text)++ = '\0';
    replace_no_break_spaces(line);
    return trim(line);
}

struct text_style text_file_style(const char *path)
{
    char start[16384] = "";
    FILE *file = os_open_file(path, "rb");
    size_t size = file ? fread(start, 1, sizeof start - 1, file) : 0;
    if (file)
        fclose(file);
    bool is_utf16 = guess_encoding((const unsigned char *)start, size) != UTF8;
    return (struct text_style){ .byte_order_mark = is_utf16 || starts_with(start, "\xEF\xBB\xBF"),
                                .crlf = memchr(start, '\r', size) != NULL };
}

void text_write(FILE *stream, const char *text, struct text_style style)
{
    fputs(style.byte_order_mark ? "\xEF\xBB\xBF" : "", stream);
    for (; *text; text++) {
        if (*text == '\n' && style.crlf)
            fputc('\r', stream);
        fputc(*text, stream);
    }
}
