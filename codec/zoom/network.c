#include "codec/zoom/network.h"

/* The first doubling starts from measured pixels and the second from its result, so each has a
 * network. The maps alone carry the later ones. */
static const FscNetwork networks[] = {
#include "codec/zoom/weights.inc"
};

const FscNetwork *
fsc_network_for_level (int depth)
{
  return depth < (int)G_N_ELEMENTS (networks) ? &networks[depth] : NULL;
}
