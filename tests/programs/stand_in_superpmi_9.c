/* The stand-in superpmi, in the form of .NET 9. */
#include "tests/support/stand_in.h"

int main(int argc G_GNUC_UNUSED, char **argv)
{
    return stand_in_main(argv, 9);
}
