/* The file that crossgen2 writes under --mapcsv, which says what lies at each address of its image.
 * Code reaches other methods, types and strings through import cells: slots that the runtime fills
 * in. The map describes each cell. */
#pragma once

#include <stdint.h>

#include "base/text.h"

struct map_method {
    uint32_t address;
    uint32_t bytes;
};

struct image_map;

/* It points into `csv`. Lines that it does not understand are passed over. */
struct image_map *image_map_read(struct text csv);
void image_map_free(struct image_map *map);

/* Of struct map_method. */
const GArray *image_map_methods(const struct image_map *map);
/* The index among those of the method with this symbol. False if there is none. */
bool image_map_find_method(const struct image_map *map, const char *symbol, unsigned *index);
/* The description of the import cell at this address; empty if there is none. */
struct text image_map_cell(const struct image_map *map, uint32_t address);
/* The size of the constant data, such as an array's initial values, at this address; or 0. */
uint32_t image_map_data_bytes(const struct image_map *map, uint32_t address);
