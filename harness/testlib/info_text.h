/* The answers of objects as a finding writes them. No text holds an address, which would differ between runs. */
#ifndef CLCONFORM_INFO_TEXT_H
#define CLCONFORM_INFO_TEXT_H

#include "clconform/info.h"

const char *expected_info_text(const struct info_row *row);
const char *actual_info_text(const struct info_row *row, struct answer answer);

#endif
