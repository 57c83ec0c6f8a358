/* A file in any encoding becomes plain lines, or gets a message. */
#include "fuzz.h"

#include "matching.h"
#include "text_file.h"

/* As Windows would save it. Only ASCII text is tried, which widens byte by byte. */
static void require_same_in_utf16(const char *text)
{
    struct buffer wide = { 0 };
    bool is_ascii = true;
    buffer_add_string(&wide, "\xFF\xFE");
    for (const char *at = text; *at; at++) {
        is_ascii &= (unsigned char)*at < 0x80 && *at != '\x1A';
        buffer_add(&wide, "\r", *at == '\n' ? 2 : 0);
        buffer_add(&wide, (const char[]){ *at, '\0' }, 2);
    }
    struct buffer again = { 0 };
    char *error;
    REQUIRE(!is_ascii ||
            (text_decode("file", wide.data, wide.size, &again, &error) && strings_equal(again.data, text)));
    buffer_free(&again);
    buffer_free(&wide);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct buffer text = { 0 };
    char *error;
    if (text_decode("file", (const char *)data, size, &text, &error)) {
        accepted_inputs++;
        REQUIRE(!error && strlen(text.data) == text.size && !strchr(text.data, '\r') && text.size <= 2 * size);
        require_same_in_utf16(text.data);
        char *rest = text.data;
        for (const char *line; (line = next_line(&rest)) != NULL;)
            REQUIRE(!strchr(line, '\n') && *line != ' ' && rest <= text.data + text.size);
    } else {
        REQUIRE(starts_with(error, "file:"));
        free(error);
    }
    buffer_free(&text);
    return 0;
}
