/* What the console shows of a finished run's findings. */
#ifndef CLCONFORM_CONSOLE_FINDINGS_H
#define CLCONFORM_CONSOLE_FINDINGS_H

#include "console.h"

/* In full. Without -v: the new ones if they are few, and else one for each of the worst causes. */
void console_findings(struct console *console, const struct run *run);

/* For the summary. */
void console_flaky_findings(struct console *console, const struct run *run);
void console_causes(struct console *console, const struct run *run);

#endif
