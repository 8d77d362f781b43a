/* Include base/os.h instead. */
#include "base/os.h"
