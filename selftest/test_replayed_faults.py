#!/usr/bin/env python3
"""Each fault gets the same verdicts live and replayed. By default, those that a capture must record in a way of their
own; the glob '*' takes every fault."""

import fnmatch
import sys
from concurrent.futures import ThreadPoolExecutor

import support
import test_faults
from support import fault_runner, replaying

CALL_RULES = ("query_*", "string_*", "device_ids_*", "platform_ids_*", "*_query_refused", "null_device_refused",
              "extension_function_*", "device_platform_matches", "root_device_answer", "crash", "timeout")
LEGAL = ("whole_buffer_cleared", "outputs_scribbled_after_failure", "bytes_after_names_not_written",
         "invalid_luid_not_written", "clock_frequency_varies", "custom_and_cpu", "has_spirv_queries")


def is_about_calls(fault):
    rules = [support.rule_of(finding) for finding in fault.expect]
    return fault.name in LEGAL or any(fnmatch.filter(rules, pattern) for pattern in CALL_RULES)


def differences(fault):
    settings = dict(fault.setup.environment)
    arguments = fault.setup.arguments
    timeout = arguments[arguments.index("--timeout"):][:2] if "--timeout" in arguments else ()
    live = support.run(*replaying.query_tests(), *timeout, env=settings)
    replayed = replaying.replay(replaying.capture(*timeout, env=settings), *replaying.query_tests())
    if replayed.result is None:
        return [replayed.output]
    return replaying.differences(live, replayed)


def main():
    parser = fault_runner.parser_of(__doc__)
    arguments = parser.parse_args()
    faults = fault_runner.select(list(test_faults.layer_faults()), arguments, parser)
    faults = [fault for fault in faults if arguments.names or is_about_calls(fault)]
    with ThreadPoolExecutor(fault_runner.SIDE_BY_SIDE) as pool:
        wrong = [(fault, problems) for fault, problems in zip(faults, pool.map(differences, faults)) if problems]
    for fault, problems in wrong:
        print("\n    ".join([f"{fault.name}:", *problems[:8], fault.setup.command()]))
    print(f"{len(faults) - len(wrong)} of {len(faults)} faults got the same verdicts live and replayed")
    return 1 if wrong or not faults else 0


if __name__ == "__main__":
    sys.exit(main())
