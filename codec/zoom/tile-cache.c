#include "codec/zoom/tile-cache.h"

/* Enough for a column or a row of the deepest level of the largest image. */
#define PLACE_BITS 24

typedef struct
{
  gint64 key;
  float *values;
  GList link;
} Entry;

struct FscTileCache
{
  FscContext *context;
  GHashTable *entries;
  GQueue by_use; /* the most recent first */
};

static gint64
make_key (int level, int column, int row)
{
  return ((gint64)level << PLACE_BITS | row) << PLACE_BITS | column;
}

FscTileCache *
fsc_tile_cache_new (FscContext *context)
{
  FscTileCache *cache = g_new0 (FscTileCache, 1);

  cache->context = context;
  cache->entries = g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, g_free);
  return cache;
}

void
fsc_tile_cache_free (FscTileCache *cache)
{
  fsc_tile_cache_trim (cache, 0);
  g_hash_table_unref (cache->entries);
  g_free (cache);
}

const float *
fsc_tile_cache_get (FscTileCache *cache, int level, int column, int row)
{
  gint64 key = make_key (level, column, row);
  Entry *entry = g_hash_table_lookup (cache->entries, &key);

  if (!entry)
    return NULL;
  g_queue_unlink (&cache->by_use, &entry->link);
  g_queue_push_head_link (&cache->by_use, &entry->link);
  return entry->values;
}

void
fsc_tile_cache_take (FscTileCache *cache, int level, const FscTile *tile)
{
  Entry *entry = g_new (Entry, 1);

  *entry = (Entry){ make_key (level, tile->column, tile->row), tile->values, { .data = entry } };
  g_hash_table_insert (cache->entries, &entry->key, entry);
  g_queue_push_head_link (&cache->by_use, &entry->link);
}

void
fsc_tile_cache_trim (FscTileCache *cache, gsize most_tiles)
{
  while (cache->by_use.length > most_tiles)
    {
      Entry *entry = g_queue_pop_tail_link (&cache->by_use)->data;

      fsc_context_release (cache->context, entry->values);
      g_hash_table_remove (cache->entries, &entry->key);
    }
}
