/* For a build without libFuzzer: gives the target each file that is named, as libFuzzer would. */
#include "fuzz.h"

int main(int argc, char **argv)
{
    REQUIRE(argc > 1);
    for (int i = 1; i < argc; i++) {
        static uint8_t seed[1 << 16];
        FILE *file = fopen(argv[i], "rb");
        REQUIRE(file != NULL);
        size_t size = fread(seed, 1, sizeof seed, file);
        REQUIRE(feof(file));
        fclose(file);
        LLVMFuzzerTestOneInput(seed, size);
    }
    /* A seed that the parser refuses leads the fuzzer nowhere. */
    REQUIRE(accepted_inputs > 0);
    return EXIT_SUCCESS;
}
