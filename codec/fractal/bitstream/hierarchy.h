/* Which slices of a group take maps from which. The middle slice takes none. Then each run of
 * slices that is left has its middle one take them from the two slices that bound the run. */
#pragma once

#include "codec/base/portable.h"

#define FSC_GROUP_MAX_SLICES 16

/* Of a full group's hierarchy. */
#define FSC_GROUP_DEPTHS 5

typedef struct
{
  int depth;
  int references[2]; /* the slices before and after it, or -1 */
  int parent;        /* the deeper of those, or -1 */
} FscHierarchyNode;

static inline FscHierarchyNode
fsc_hierarchy_find (int count, int slice)
{
  FscHierarchyNode node = { 0, { -1, -1 }, -1 };

  for (int first = 0, end = count, middle; (middle = (first + end) / 2) != slice; node.depth++)
    {
      node.parent = node.references[slice < middle] = middle;
      if (slice < middle)
        end = middle;
      else
        first = middle + 1;
    }
  return node;
}
