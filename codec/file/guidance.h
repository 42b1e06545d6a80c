#pragma once

#include "codec/file/ratio-limits.h"

#define fsc_guidance_warn fsc_ratio_limit_warn
#define fsc_guidance_warn_of_file fsc_ratio_limit_warn_of_file
