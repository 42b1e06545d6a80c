/* The directory at the end of an .fsc file: what the file holds, and the index of its chunks.
 * docs/file-format.md specifies it. */
#pragma once

#include "codec/file/codecs.h"

G_BEGIN_DECLS

/* A file opens with the signature and a byte for the version, and closes with the directory's size
 * and checksum. */
#define FSC_SIGNATURE "\211FSC"
#define FSC_SIGNATURE_BYTES 4
#define FSC_FORMAT_VERSION 1
#define FSC_OPENING_BYTES (FSC_SIGNATURE_BYTES + 1)
#define FSC_CLOSING_BYTES 8

/* A reader may pass over a chunk whose type is a small letter. */
typedef enum
{
  FSC_CHUNK_GROUP = 'G',
  FSC_CHUNK_METADATA = 'M',
  FSC_CHUNK_NOTES = 'n',
} FscChunkType;

typedef struct
{
  guint8 type;
  guint32 checksum;
  guint64 offset, size;
} FscChunk;

/* What a file holds. Its frames are coded in groups that decode without each other. */
typedef struct
{
  const FscCodecOps *codec;
  FscShape shape;
  int frames;
  int group_frames;  /* in each group but the last */
  int largest_error; /* that the encoder measured */
  guint32 stamp;     /* by which a batch knows its own work again; 0 for none */
} FscHeader;

int fsc_header_get_n_groups (const FscHeader *header);
int fsc_header_find_group (const FscHeader *header, int frame);
int fsc_header_get_group_start (const FscHeader *header, int group);
int fsc_header_get_group_length (const FscHeader *header, int group);

/* Pixels in all frames, and the bytes that their stored bits fill. */
double fsc_header_get_pixels (const FscHeader *header);
double fsc_header_get_raw_bytes (const FscHeader *header);

/* `chunks` is an array of FscChunk, which lie back to back in the file. */
GByteArray *fsc_directory_format (const FscHeader *header, const GArray *chunks);

/* Gives the chunks, with their offsets. Safe on any bytes. */
GArray *fsc_directory_parse (GBytes *bytes, FscHeader *header, GError **error);

G_END_DECLS
