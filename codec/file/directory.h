/* The directory at the end of an .fsc file: what the file holds, and the index of its chunks.
 * docs/file-format.md specifies it. */
#pragma once

#include "codec/file/codecs.h"

G_BEGIN_DECLS

/* A file opens with the signature and a byte for the version. */
#define FSC_SIGNATURE "\211FSC"
#define FSC_SIGNATURE_BYTES 4
#define FSC_FORMAT_VERSION 2
#define FSC_OPENING_BYTES (FSC_SIGNATURE_BYTES + 1)

/* A reader may pass over a chunk whose type is a small letter. */
typedef enum
{
  FSC_CHUNK_GROUP = 'G',
  FSC_CHUNK_METADATA = 'M',
  FSC_CHUNK_METADATA_COPY = 'm',
  FSC_CHUNK_NOTES = 'n',
  FSC_CHUNK_SOURCES = 's',

  /* Of an exact archive. */
  FSC_CHUNK_SERIES = 'A',
  FSC_CHUNK_BLOCK = 'B',
  FSC_CHUNK_CONTENTS = 'C',
  FSC_CHUNK_CONTENTS_COPY = 'c',
} FscChunkType;

typedef struct
{
  guint8 type;
  guint32 checksum;
  guint64 offset, size;
  int first, frames; /* of a group */
} FscChunk;

/* What a file holds: a series, in groups that decode without each other, or else files. */
typedef struct
{
  int version;
  const FscCodecOps *codec; /* NULL for an exact archive, which has none of the rest */
  FscShape shape;
  int frames;
  int group_frames;          /* in the longest group */
  int largest_error;         /* that the encoder measured */
  FscEncodeOptions settings; /* version 1 records only the codec */
  guint32 stamp;             /* by which a batch of release 1 knew its own work; 0 for none */
} FscHeader;

/* Pixels in all frames, and the bytes that their stored bits fill. */
double fsc_header_get_pixels (const FscHeader *header);
double fsc_header_get_raw_bytes (const FscHeader *header);

/* 2 where the file has several parts that would outlive damage to its directory, and else 1. */
int fsc_header_count_copies (const FscHeader *header);

/* What follows the last chunk: every copy of the directory, each with its size and checksum.
 * `chunks` is an array of FscChunk, which lie back to back in the file. */
GByteArray *fsc_directory_format (const FscHeader *header, const GArray *chunks);

/* The checksum of a directory of this version. */
guint32 fsc_directory_checksum (int version, const void *data, gsize size);

/* Gives the chunks, with their offsets and frames. Safe on any bytes. */
GArray *fsc_directory_parse (GBytes *bytes, int version, FscHeader *header, GError **error);

/* The bytes of a file that sizes and ratios do not count: metadata, sources and notes. */
guint64 fsc_directory_count_metadata (const FscHeader *header, const GArray *chunks);

G_END_DECLS
