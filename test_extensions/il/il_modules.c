/* A small SPIR-V module loads and runs in each version that the device names. */
#include "harness.h"

#include <string.h>

RULE(il_module_runs, .level = MUST, .spec = "env#required-capabilities",
     .text =
         "A valid module that declares only required capabilities loads, builds and runs, in each version of SPIR-V "
         "that the device names.");

enum { NEWEST_SPIRV_MINOR = 6, MOST_WORDS = 128, WORK_ITEMS = 4 };

/* The numbers of the SPIR-V specification. */
enum opcode {
    OP_MEMORY_MODEL = 14,
    OP_ENTRY_POINT = 15,
    OP_CAPABILITY = 17,
    OP_TYPE_VOID = 19,
    OP_TYPE_INT = 21,
    OP_TYPE_VECTOR = 23,
    OP_TYPE_POINTER = 32,
    OP_TYPE_FUNCTION = 33,
    OP_FUNCTION = 54,
    OP_FUNCTION_PARAMETER = 55,
    OP_FUNCTION_END = 56,
    OP_VARIABLE = 59,
    OP_LOAD = 61,
    OP_STORE = 62,
    OP_IN_BOUNDS_PTR_ACCESS_CHAIN = 70,
    OP_DECORATE = 71,
    OP_COMPOSITE_EXTRACT = 81,
    OP_NOT = 200,
    OP_LABEL = 248,
    OP_RETURN = 253,
};
enum { CAPABILITY_ADDRESSES = 4, CAPABILITY_KERNEL = 6, CAPABILITY_INT64 = 11 };
enum { PHYSICAL_32 = 1, PHYSICAL_64 = 2, MEMORY_MODEL_OPENCL = 2, EXECUTION_MODEL_KERNEL = 6 };
enum { STORAGE_INPUT = 1, STORAGE_CROSS_WORKGROUP = 5 };
enum { DECORATION_BUILT_IN = 11, DECORATION_CONSTANT = 22, GLOBAL_INVOCATION_ID = 28 };
#define SPIRV_MAGIC 0x07230203U

enum id {
    ID_UINT = 1,
    ID_ULONG,
    ID_VOID,
    ID_IDS_TYPE,
    ID_IDS_POINTER,
    ID_WORD_POINTER,
    ID_KERNEL_TYPE,
    ID_GLOBAL_IDS,
    ID_KERNEL,
    ID_WORDS,
    ID_START,
    ID_IDS,
    ID_INDEX,
    ID_ADDRESS,
    ID_OLD,
    ID_NEW,
    ID_BOUND,
};

struct module {
    cl_uint words[MOST_WORDS];
    size_t count;
};

static void add_instruction(struct module *module, const cl_uint *words, size_t count)
{
    memcpy(module->words + module->count, words, count * sizeof *words);
    module->words[module->count] |= (cl_uint)count << 16;
    module->count += count;
}

#define ADD(...) \
    add_instruction(&module, (const cl_uint[]){ __VA_ARGS__ }, ARRAY_COUNT(((const cl_uint[]){ __VA_ARGS__ })))

/* kernel void inv(global uint *words) { words[get_global_id(0)] = ~words[get_global_id(0)]; } */
#define KERNEL_NAME "inv"
static struct module assemble(cl_version version, bool wide)
{
    const cl_uint name = 'i' | 'n' << 8 | 'v' << 16;
    const cl_uint size_type = wide ? ID_ULONG : ID_UINT;
    struct module module = {
        { SPIRV_MAGIC, CL_VERSION_MAJOR(version) << 16 | CL_VERSION_MINOR(version) << 8, 0, ID_BOUND, 0 }, 5
    };

    ADD(OP_CAPABILITY, CAPABILITY_ADDRESSES);
    ADD(OP_CAPABILITY, CAPABILITY_KERNEL);
    if (wide)
        ADD(OP_CAPABILITY, CAPABILITY_INT64);
    ADD(OP_MEMORY_MODEL, wide ? PHYSICAL_64 : PHYSICAL_32, MEMORY_MODEL_OPENCL);
    ADD(OP_ENTRY_POINT, EXECUTION_MODEL_KERNEL, ID_KERNEL, name, ID_GLOBAL_IDS);
    ADD(OP_DECORATE, ID_GLOBAL_IDS, DECORATION_BUILT_IN, GLOBAL_INVOCATION_ID);
    ADD(OP_DECORATE, ID_GLOBAL_IDS, DECORATION_CONSTANT);

    ADD(OP_TYPE_INT, ID_UINT, 32, 0);
    if (wide)
        ADD(OP_TYPE_INT, ID_ULONG, 64, 0);
    ADD(OP_TYPE_VOID, ID_VOID);
    ADD(OP_TYPE_VECTOR, ID_IDS_TYPE, size_type, 3);
    ADD(OP_TYPE_POINTER, ID_IDS_POINTER, STORAGE_INPUT, ID_IDS_TYPE);
    ADD(OP_TYPE_POINTER, ID_WORD_POINTER, STORAGE_CROSS_WORKGROUP, ID_UINT);
    ADD(OP_TYPE_FUNCTION, ID_KERNEL_TYPE, ID_VOID, ID_WORD_POINTER);
    ADD(OP_VARIABLE, ID_IDS_POINTER, ID_GLOBAL_IDS, STORAGE_INPUT);

    ADD(OP_FUNCTION, ID_VOID, ID_KERNEL, 0, ID_KERNEL_TYPE);
    ADD(OP_FUNCTION_PARAMETER, ID_WORD_POINTER, ID_WORDS);
    ADD(OP_LABEL, ID_START);
    ADD(OP_LOAD, ID_IDS_TYPE, ID_IDS, ID_GLOBAL_IDS);
    ADD(OP_COMPOSITE_EXTRACT, size_type, ID_INDEX, ID_IDS, 0);
    ADD(OP_IN_BOUNDS_PTR_ACCESS_CHAIN, ID_WORD_POINTER, ID_ADDRESS, ID_WORDS, ID_INDEX);
    ADD(OP_LOAD, ID_UINT, ID_OLD, ID_ADDRESS);
    ADD(OP_NOT, ID_UINT, ID_NEW, ID_OLD);
    ADD(OP_STORE, ID_ADDRESS, ID_NEW);
    ADD(OP_RETURN);
    ADD(OP_FUNCTION_END);
    return module;
}

typedef cl_program(CL_API_CALL *il_loader)(cl_context context, const void *il, size_t length, cl_int *error);

struct attempt {
    cl_int error;
    const char *failure; /* NULL if all went well */
};

static struct attempt failed_with(cl_int error)
{
    return (struct attempt){ error, text("%s from %s", error_text(error), call_that_gave(error)) };
}

static struct attempt run_program(cl_device_id device, cl_context context, cl_command_queue queue, cl_program program)
{
    struct build build = build_program(program, device, NULL);
    if (build.error != CL_SUCCESS)
        return (struct attempt){ build.error, build_failure_text(build) };
    cl_int error = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(program, KERNEL_NAME, &error);
    if (error != CL_SUCCESS)
        return failed_with(error);

    cl_uint words[WORK_ITEMS];
    for (cl_uint i = 0; i < WORK_ITEMS; i++)
        words[i] = i;
    error = run_kernel(context, queue, kernel,
                       (struct launch){ &DATA_ARGUMENT(words, sizeof words), 1, 1, .global = { WORK_ITEMS } });
    if (error != CL_SUCCESS)
        return (struct attempt){ error, text("%s when it is run", error_text(error)) };
    for (cl_uint i = 0; i < WORK_ITEMS; i++) {
        if (words[i] != ~i)
            return (struct attempt){ CL_SUCCESS, text("it made 0x%X of 0x%X", words[i], i) };
    }
    return (struct attempt){ CL_SUCCESS, NULL };
}

/* With `load`, the program comes from the extension's function, else from the core one. */
static bool check_module(cl_device_id device, cl_context context, cl_command_queue queue, const char *subject,
                         cl_version version, il_loader load)
{
    struct module module = assemble(version, device_fact(device, CL_DEVICE_ADDRESS_BITS) == 64);
    size_t size = module.count * sizeof *module.words;
    if (!step_begin(subject, "loading and running a module"))
        return false;

    cl_int error = CL_SUCCESS;
    cl_program program = NULL;
    if (load) {
        call_enter("clCreateProgramWithILKHR");
        program = load(context, module.words, size, &error);
        call_leave();
        own_program(program);
    } else {
        program = clCreateProgramWithIL(context, module.words, size, &error);
    }
    struct attempt attempt = error != CL_SUCCESS ? failed_with(error) : run_program(device, context, queue, program);
    step_end();
    return attempt.error != CL_BLOCKED &&
           check_rule(rule_after_error(&rule_il_module_runs, attempt.error), subject, !attempt.failure,
                      "a kernel that inverts each word of a buffer runs", attempt.failure);
}

static void add_il_extension(struct name_set *extensions)
{
    name_set_split(extensions, "cl_khr_il_program", " ");
}

TEST(il_modules, .needs = "CL_VERSION_2_1,cl_khr_il_program", .cost = 3, .exercises = add_il_extension,
     .summary = "A small SPIR-V module loads and runs in each version that the device names")
{
    if (!device_fact(device, CL_DEVICE_COMPILER_AVAILABLE))
        return skip_test("the device has no compiler");
    if (device_type(device) & CL_DEVICE_TYPE_CUSTOM)
        return skip_test("a custom device may lack the required capabilities");
    any_function extension = NULL;
    if (device_has_extension(device, "cl_khr_il_program"))
        extension_function(device_platform(device), "clCreateProgramWithILKHR", &extension);
    bool has_core = device_version(device) >= OPENCL_VERSION(2, 1);
    if (!has_core && !extension)
        return skip_test("the driver gives no clCreateProgramWithILKHR");

    const struct name_set *languages = device_il_versions(device);
    size_t tried = 0;
    cl_version working = 0;
    for (const struct listed_name *il = languages->items; il && il < languages->items + languages->count; il++) {
        const char *subject = text("%s_%u.%u", il->name, CL_VERSION_MAJOR(il->version), CL_VERSION_MINOR(il->version));
        if (strcmp(il->name, "SPIR-V") != 0 || CL_VERSION_MAJOR(il->version) != 1 ||
            CL_VERSION_MINOR(il->version) > NEWEST_SPIRV_MINOR) {
            log_info("%s is unknown to the suite", quoted(subject));
            continue;
        }
        tried++;
        if (check_module(device, context, queue, subject, il->version, has_core ? NULL : (il_loader)extension))
            working = il->version;
    }
    if (working && has_core && extension)
        check_module(device, context, queue, "cl_khr_il_program", working, (il_loader)extension);
    if (working && extension)
        note_exercised("cl_khr_il_program");
    return tried > 0 ? TEST_PASS : skip_test("the device names no version of SPIR-V that the suite knows");
}
