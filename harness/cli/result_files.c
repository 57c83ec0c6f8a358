#include "commands.h"

#include "escape.h"
#include "merge.h"
#include "outputs.h"
#include "result_file.h"

int with_result_files(const struct options *options, int (*use)(const struct options *options, struct named_run *runs))
{
    size_t count = options->operands.count;
    char *error;
    if (!outputs_probe(options, &error))
        return could_not_run(error);

    struct named_run *inputs = allocate(count * sizeof *inputs);
    bool read = true;
    for (size_t i = 0; i < count && read; i++) {
        inputs[i].name = copy_escaped(options->operands.items[i], SIZE_MAX, ESCAPE_INVALID);
        read = result_file_read(options->operands.items[i], &inputs[i].run, &error);
    }
    int status = read ? use(options, inputs) : could_not_run(error);
    for (size_t i = 0; i < count; i++) {
        free(inputs[i].name);
        run_free(&inputs[i].run);
    }
    free(inputs);
    return status;
}
