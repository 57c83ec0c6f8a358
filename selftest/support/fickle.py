"""Running on the drivers of faults/harness/fickle_drivers.c."""

import support


def told(function, actions, **more):
    """The settings of a driver that does that in this function."""
    return {"CLCONFORM_FAULT_IN": function, "CLCONFORM_FAULT_DOES": actions,
            **{f"CLCONFORM_FAULT_{name.upper()}": value for name, value in more.items()}}


def run(*arguments, fault="does_as_it_is_told", processes="1-", env=None, **options):
    """The run's `processes` is then the number of those that loaded the driver."""
    with support.text_file("") as counter:
        settings = {"CLCONFORM_FAULT_COUNTER": counter, "CLCONFORM_FAULT_PROCESSES": processes, **(env or {})}
        done = support.run(*arguments, faults=("fixed", fault), env=settings, **options)
        done.processes = counter.stat().st_size
    return done


def probe(*arguments, **options):
    return run(*arguments, program=support.PROBE, **options)
