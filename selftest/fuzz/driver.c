/* Stands in for libFuzzer, with any compiler: runs each seed of a folder, and the same mutations of it every time. */
#include "fuzz.h"

#include "os.h"

enum { ROUNDS = 2500, MOST_EDITS = 3 };

static uint64_t state;

static size_t random_below(size_t limit)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    return limit ? (size_t)(state >> 33) % limit : 0;
}

static void splice(struct buffer *input, size_t at, size_t removed, const char *bytes, size_t size)
{
    struct buffer changed = { 0 };
    buffer_add(&changed, input->data, at);
    buffer_add(&changed, bytes, size);
    buffer_add(&changed, input->data + at + removed, input->size - at - removed);
    buffer_free(input);
    *input = changed;
}

/* Edits of whole words and lines mostly leave a file well-formed, so they reach what lies behind its syntax. */
static size_t span_at(const struct buffer *input, size_t *at, const char *separators)
{
    *at = random_below(input->size);
    while (*at && !strchr(separators, input->data[*at - 1]))
        --*at;
    return strcspn(input->data + *at, separators);
}

static void mutate(struct buffer *input)
{
    static const char *const words[] = { "",     "0",    "-1",   "4294967296", "9223372036854775807",
                                         "1e99", "null", "true", "[]",         "{}",
                                         "\"\"", "*",    "..",   "\\u001b",    "<&>",
                                         "\xFF", "\r",   "%s%n" };
    static const char *const word_ends = " \t\n,:=[]{}";
    static const char *const separators[] = { word_ends, "\"", "\n" };
    const char *chosen = separators[random_below(ARRAY_COUNT(separators))];
    const char *word = words[random_below(ARRAY_COUNT(words))];
    size_t at;
    size_t from;
    size_t length = span_at(input, &at, chosen);
    size_t other_length = span_at(input, &from, chosen);
    switch (random_below(8)) {
    case 0:
        splice(input, at, 0, (const char *)&(unsigned char){ (unsigned char)random_below(256) }, 1);
        break;
    case 1:
        if (input->size) {
            unsigned char *byte = (unsigned char *)input->data + random_below(input->size);
            *byte ^= (unsigned char)(1U << random_below(8));
        }
        break;
    case 2:
        splice(input, at, random_below(4) ? length : input->size - at, "", 0);
        break;
    case 3:
    case 4:
        splice(input, at, length, word, strlen(word));
        break;
    default:
        splice(input, at, length, input->data + from, other_length);
        break;
    }
}

/* From an allocation of the exact size, so that AddressSanitizer sees a read past its end. */
static void feed(const struct buffer *input)
{
    uint8_t *exact = allocate(input->size);
    memcpy(exact, input->data, input->size);
    LLVMFuzzerTestOneInput(exact, input->size);
    free(exact);
}

static size_t seed_count;

static void run_seed(void *folder, const char *name)
{
    if (name[0] == '.')
        return;
    char *path = format_string("%s/%s", (const char *)folder, name);
    FILE *file = fopen(path, "rb");
    static char seed[1 << 16];
    REQUIRE(file != NULL);
    size_t size = fread(seed, 1, sizeof seed, file);
    fclose(file);

    state = size;
    for (size_t round = 0; round < ROUNDS; round++) {
        struct buffer input = { 0 };
        buffer_add(&input, seed, size);
        for (size_t edits = round ? 1 + random_below(MOST_EDITS) : 0; edits; edits--)
            mutate(&input);
        feed(&input);
        buffer_free(&input);
    }
    seed_count++;
    free(path);
}

int main(int argc, char **argv)
{
    REQUIRE(argc == 2 && os_list_folder(argv[1], run_seed, argv[1]));
    printf("%zu inputs, of which %zu got past the parser\n", seed_count * ROUNDS, accepted_inputs);
    REQUIRE(accepted_inputs > seed_count * ROUNDS / 20);
    return EXIT_SUCCESS;
}
