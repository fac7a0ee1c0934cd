/* The metadata tables of a .NET assembly (ECMA-335, II.22 and II.24). Rows count from 1. The file
 * may be damaged: whatever lies outside it reads as 0 or as an empty text. */
#pragma once

#include <stdint.h>

#include "base/text.h"

#define TABLE_COUNT 64
#define TABLE_MAX_COLUMNS 9

enum assembly_table {
    TABLE_MODULE = 0x00,
    TABLE_TYPE_REF = 0x01,
    TABLE_TYPE_DEF = 0x02,
    TABLE_METHOD_DEF = 0x06,
    TABLE_ASSEMBLY = 0x20,
    TABLE_ASSEMBLY_REF = 0x23,
    TABLE_EXPORTED_TYPE = 0x27,
    TABLE_NESTED_CLASS = 0x29,
};

#define COLUMN_OF(table, position) ((table) << 8 | (position))

enum assembly_column {
    TYPE_REF_SCOPE = COLUMN_OF(TABLE_TYPE_REF, 0),
    TYPE_REF_NAME = COLUMN_OF(TABLE_TYPE_REF, 1),
    TYPE_REF_NAMESPACE = COLUMN_OF(TABLE_TYPE_REF, 2),
    TYPE_DEF_NAME = COLUMN_OF(TABLE_TYPE_DEF, 1),
    TYPE_DEF_NAMESPACE = COLUMN_OF(TABLE_TYPE_DEF, 2),
    TYPE_DEF_FIRST_METHOD = COLUMN_OF(TABLE_TYPE_DEF, 5),
    METHOD_DEF_BODY = COLUMN_OF(TABLE_METHOD_DEF, 0), /* 0 if it has none */
    METHOD_DEF_NAME = COLUMN_OF(TABLE_METHOD_DEF, 3),
    ASSEMBLY_MAJOR_VERSION = COLUMN_OF(TABLE_ASSEMBLY, 1),
    ASSEMBLY_NAME = COLUMN_OF(TABLE_ASSEMBLY, 7),
    ASSEMBLY_REF_NAME = COLUMN_OF(TABLE_ASSEMBLY_REF, 6),
    EXPORTED_TYPE_NAME = COLUMN_OF(TABLE_EXPORTED_TYPE, 2),
    EXPORTED_TYPE_NAMESPACE = COLUMN_OF(TABLE_EXPORTED_TYPE, 3),
    EXPORTED_TYPE_PLACE = COLUMN_OF(TABLE_EXPORTED_TYPE, 4),
    NESTED_CLASS_INNER = COLUMN_OF(TABLE_NESTED_CLASS, 0),
    NESTED_CLASS_OUTER = COLUMN_OF(TABLE_NESTED_CLASS, 1),
};

struct table_layout {
    uint32_t rows;
    uint64_t start;                               /* of its first row, in `metadata` */
    uint8_t column_starts[TABLE_MAX_COLUMNS + 1]; /* within a row */
    uint8_t row_bytes;
};

/* It points into the file, and owns nothing. */
struct assembly_tables {
    struct text metadata;
    struct text names;
    struct text literals;
    struct table_layout layouts[TABLE_COUNT];
};

/* False if the metadata cannot be read; every table is then empty. */
bool assembly_tables_read(struct assembly_tables *tables, struct text file);

uint32_t assembly_tables_rows(const struct assembly_tables *tables, enum assembly_table table);
uint32_t assembly_tables_number(const struct assembly_tables *tables, enum assembly_column column,
                                uint32_t row);
/* For a column that holds a name. */
struct text assembly_tables_name(const struct assembly_tables *tables, enum assembly_column column,
                                 uint32_t row);
/* For TYPE_REF_SCOPE and EXPORTED_TYPE_PLACE: the name of the other assembly that the row points
 * to. Empty if it points elsewhere, as a nested type does. */
struct text assembly_tables_other_assembly(const struct assembly_tables *tables,
                                           enum assembly_column column, uint32_t row);
/* The string literal with this token, in UTF-16. False if there is none. */
bool assembly_tables_literal(const struct assembly_tables *tables, uint32_t token,
                             struct text *utf16);

/* Whether the file can be read and defines no method, like one that only forwards types. */
bool assembly_is_facade(struct text file);
