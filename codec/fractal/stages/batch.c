#include "codec/fractal/stages/batch.h"

#include "codec/image/colour.h"

FscBatch
fsc_batch_make (const FscGroupHeader *header, const FscBuffer *tables)
{
  return (FscBatch){
    .tables = fsc_buffer_get (tables, FscTables),
    .width = header->width,
    .height = header->height,
    .columns = header->columns,
    .rows = header->rows,
    .tile = header->tile,
    .detail = header->form == FSC_FORM_DETAIL,
    .lone = header->count == 1,
    .sampling = 1,
  };
}

FscPlane
fsc_plane_make (const FscGroupHeader *header, int index, const FscBuffer *restored)
{
  int channels = header->shape.channels, channel = index % channels;
  gsize area = fsc_group_header_get_canvas_area (header);
  gint32 *canvases = fsc_buffer_get (restored, gint32);
  FscPlane plane = {
    .restored = canvases + index * area,
    .step = header->planes[index].step,
    .low = channel ? 0 : header->low,
    .high = channel ? FSC_WORK_MAX : header->high,
    .maps = header->planes[index].maps,
  };

  for (int side = 0; side < 2; side++)
    {
      int slice = fsc_group_header_get_reference (header, index / channels, side);

      plane.references[side] = slice < 0 ? NULL : canvases + (slice * channels + channel) * area;
    }
  return plane;
}

gboolean
fsc_tables_load (FscBuffer *tables, FscContext *context, GError **error)
{
  return fsc_buffer_init (tables, context, FscTables, 1, error)
         && fsc_buffer_upload (tables, 0, 1, fsc_tables_get (), error);
}
