/* Include symbol/tables/symtab.h instead. */
#include "symbol/tables/symtab.h"
