/* Context numbers as superpmi's -c takes them: "5,10-99", or the name of an .mcl file. */
#pragma once

#include <stdint.h>

#include "base/error.h"

struct context_list;

/* Any order will do. An empty list is an error, because to superpmi it means every context. */
struct context_list *context_list_parse(const char *spec, GError **error);
void context_list_free(struct context_list *list);

bool context_list_has(const struct context_list *list, uint32_t number);
uint32_t context_list_highest(const struct context_list *list);
/* In ascending order, with ranges joined: equal lists give equal texts. */
char *context_list_format(const struct context_list *list);
