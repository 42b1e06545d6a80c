#include "codec/fractal/models.h"
const guint8 fsc_priors[2][FSC_N_MODELS] = { { [0 ... FSC_N_MODELS - 1] = 127 }, { [0 ... FSC_N_MODELS - 1] = 127 } };
