"""The minimum of each limit, as each edition of the specification gives it. The checks have their own table."""

from collections import namedtuple

KIB, MIB, GIB = 1 << 10, 1 << 20, 1 << 30

# Below `value` a device breaks its own edition. Another text allows as little as `floor`: only below that is it sure.
Minimum = namedtuple("Minimum", "value floor")

# For each feature and query: {from this edition on: (full profile, embedded profile)}.
TABLE = {
    None: {
        "MAX_COMPUTE_UNITS": {1.0: (1, 1)},
        "MAX_WORK_ITEM_DIMENSIONS": {1.0: (3, 3)},
        "MAX_WORK_GROUP_SIZE": {1.0: (1, 1)},
        "MAX_PARAMETER_SIZE": {1.0: (256, 256), 1.1: (1024, 256)},
        "MAX_CONSTANT_BUFFER_SIZE": {1.0: (64 * KIB, KIB)},
        "MAX_CONSTANT_ARGS": {1.0: (8, 4)},
        "LOCAL_MEM_SIZE": {1.0: (16 * KIB, KIB), 1.1: (32 * KIB, KIB)},
        "PRINTF_BUFFER_SIZE": {1.2: (MIB, KIB)},
    },
    "images": {
        "MAX_READ_IMAGE_ARGS": {1.0: (128, 8)},
        "MAX_WRITE_IMAGE_ARGS": {1.0: (8, 1), 2.0: (64, 8)},
        "MAX_READ_WRITE_IMAGE_ARGS": {2.0: (64, 8)},
        "MAX_SAMPLERS": {1.0: (16, 8)},
        # Khronos certified OpenCL 1.0 at 4096.
        **dict.fromkeys(["IMAGE2D_MAX_WIDTH", "IMAGE2D_MAX_HEIGHT"],
                        {1.0: (Minimum(8192, 4096), 2048), 1.1: (8192, 2048), 2.0: (16384, 2048)}),
        **dict.fromkeys(["IMAGE3D_MAX_WIDTH", "IMAGE3D_MAX_HEIGHT", "IMAGE3D_MAX_DEPTH"],
                        {1.0: (2048, 0), 2.0: (2048, 2048)}),
        "IMAGE_MAX_BUFFER_SIZE": {1.2: (65536, 2048)},
        "IMAGE_MAX_ARRAY_SIZE": {1.2: (2048, 256)},
    },
    "pipes": {
        "MAX_PIPE_ARGS": {2.0: (16, 16)},
        "PIPE_MAX_ACTIVE_RESERVATIONS": {2.0: (1, 1)},
        "PIPE_MAX_PACKET_SIZE": {2.0: (1024, 1024)},
    },
    "device_enqueue": {
        "QUEUE_ON_DEVICE_PREFERRED_SIZE": {2.0: (16 * KIB, 16 * KIB)},
        "QUEUE_ON_DEVICE_MAX_SIZE": {2.0: (256 * KIB, 64 * KIB)},
        "MAX_ON_DEVICE_QUEUES": {2.0: (1, 1)},
        "MAX_ON_DEVICE_EVENTS": {2.0: (1024, 1024)},
    },
    "program_scope_global_variables": {"MAX_GLOBAL_VARIABLE_SIZE": {2.0: (64 * KIB, 64 * KIB)}},
    "subgroups": {"MAX_NUM_SUB_GROUPS": {2.1: (1, 1)}},
}


def largest_allocation(version, embedded, global_memory):
    today = max(min(GIB, global_memory // 4), 32 * MIB)
    value = today if version >= 2.0 else max(global_memory // 4, MIB if embedded else 128 * MIB)
    # Today's text is for 1.x too, and forgot the embedded profile's 1 MiB.
    return Minimum(value, MIB if embedded else today)


def minimums(version, embedded, features, global_memory):
    """By query, without CL_DEVICE_. The limits of an absent feature are 0."""
    found = {"MAX_MEM_ALLOC_SIZE": largest_allocation(version, embedded, global_memory)}
    for feature, queries in TABLE.items():
        for query, editions in queries.items():
            past = [profiles[embedded] for edition, profiles in editions.items() if edition <= version]
            if past:
                found[query] = past[-1] if feature is None or feature in features else 0
    if version >= 1.1:
        largest_type = 16 * (8 if "int64" in features else 4)
        in_own_edition = not 1.2 <= version < 3.0
        found.update(MEM_BASE_ADDR_ALIGN=8 * largest_type,
                     MIN_DATA_TYPE_ALIGN_SIZE=Minimum(largest_type, largest_type if in_own_edition else 0))
    return {query: value if isinstance(value, Minimum) else Minimum(value, value) for query, value in found.items()}
