/* What fg_profile_new makes. */
#ifndef FG_API_PROFILE_H
#define FG_API_PROFILE_H

#include "stack/input.h"
#include "stack/profile.h"

/* A profile, and what it borrows. */
struct fg_owned_profile {
	struct fg_profile profile;
	struct fg_intern names;
	struct fg_input_facts facts;
};

#endif
