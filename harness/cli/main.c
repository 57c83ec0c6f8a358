#include "commands.h"

#include "catalog.h"
#include "matching.h"
#include "process.h"
#include "worker.h"

static int dispatch(struct options *options)
{
    static int (*const commands[COMMAND_COUNT])(struct options *) = { command_run,     command_devices,  command_info,
                                                                      command_list,    command_report,   command_diff,
                                                                      command_explain, command_reproduce };
    if (options->help) {
        print_help(stdout);
        return EXIT_PASSED;
    }
    if (options->version) {
        puts("clconform " CLCONFORM_VERSION);
        return EXIT_PASSED;
    }
    if (catalog_repeated_name())
        return could_not_run(format_string("two tests or rules are named %s. Rename one", catalog_repeated_name()));
    char *error = NULL;
    if (options->replay_path && !replay_file_read(&options->replay, options->replay_path, &error))
        return could_not_run(error);
    if (options->icd && !options->list_names)
        options->supervisor.icd = use_only_driver(options->icd, &error);
    if (error)
        return could_not_run(error);
    return options->list_names ? command_list_names(options) : commands[options->command](options);
}

int main(int argc, char **argv)
{
    process_init(&argc, &argv);
    if (argc == 2 && strings_equal(argv[1], WORKER_ARGUMENT))
        return worker_main();
    if (argc == 2 && strings_equal(argv[1], PEER_ARGUMENT))
        return peer_main();

    struct options options;
    char *error;
    int status = options_parse(&options, argc, argv, &error) ? dispatch(&options) : could_not_run(error);
    options_free(&options);
    return status_after_output(stdout, status);
}
