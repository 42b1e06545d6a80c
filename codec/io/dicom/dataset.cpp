/* The elements of a data set. */
#include "codec/io/dicom/dcmtk.h"

#include <dcmtk/dcmdata/dcpixel.h>
#include <dcmtk/dcmdata/dcpixseq.h>
#include <dcmtk/dcmdata/dcpxitem.h>
#include <dcmtk/dcmdata/dcsequen.h>

using namespace fsc;

namespace
{

constexpr Uint32 LONGEST_LISTED_BYTES = 1024;

DcmElement *
find_element (FscDataset *dataset, guint32 tag)
{
  DcmElement *element = nullptr;

  if (dataset)
    unwrap (dataset)->findAndGetElement (to_key (tag), element);
  return element;
}

DcmSequenceOfItems *
find_sequence (FscDataset *dataset, guint32 tag)
{
  return dynamic_cast<DcmSequenceOfItems *> (find_element (dataset, tag));
}

OFString
describe_value (DcmObject *object)
{
  auto *element = dynamic_cast<DcmElement *> (object);
  OFString value;

  if (!element || !element->isLeaf () || element->getLength () == 0)
    return value;

  DcmEVR vr = element->getVR ();

  if (element->isaString ()
      || (element->getLength () <= LONGEST_LISTED_BYTES && vr != EVR_OB && vr != EVR_OW
          && vr != EVR_UN))
    element->getOFStringArray (value);
  else
    {
      g_autofree char *size = g_strdup_printf ("%u bytes", element->getLength ());

      value = size;
    }
  return value;
}

void
list_children (DcmObject *parent, int depth, FscElementFunc func, gpointer data)
{
  for (DcmObject *child = nullptr; (child = parent->nextInContainer (child));)
    {
      DcmTag tag = child->getTag ();

      func (depth, get_tag (child), tag.getTagName (), describe_value (child).c_str (), data);
      if (!child->isLeaf ())
        list_children (child, depth + 1, func, data);
    }
}

} // namespace

gboolean
fsc_dataset_has (FscDataset *dataset, guint32 tag)
{
  return find_element (dataset, tag) != nullptr;
}

char *
fsc_dataset_get_string (FscDataset *dataset, guint32 tag)
{
  DcmElement *element = find_element (dataset, tag);
  OFString value;

  /* A private element of an implicit file has no known type. */
  if (element && element->isLeaf () && DcmVR (element->getVR ()).getValidEVR () == EVR_UN)
    {
      g_autoptr (GBytes) raw = fsc_dataset_get_words (dataset, tag);

      return raw ? g_strchomp (
                 g_strndup (static_cast<const char *> (g_bytes_get_data (raw, nullptr)),
                            g_bytes_get_size (raw)))
                 : nullptr;
    }
  if (!element || element->getOFStringArray (value).bad () || value.empty ())
    return nullptr;
  return g_strdup (value.c_str ());
}

GBytes *
fsc_dataset_get_words (FscDataset *dataset, guint32 tag)
{
  DcmElement *element = find_element (dataset, tag);
  Uint32 size = element && element->isLeaf () ? element->getLength () & ~1U : 0;
  g_autofree void *words = g_try_malloc (size);

  if (!words || element->getPartialValue (words, 0, size).bad ())
    return nullptr;
  return g_bytes_new_take (g_steal_pointer (&words), size);
}

FscDataset **
fsc_dataset_get_items (FscDataset *dataset, guint32 tag)
{
  DcmSequenceOfItems *sequence = find_sequence (dataset, tag);
  FscDataset **items = g_new0 (FscDataset *, (sequence ? sequence->card () : 0) + 1);
  FscDataset **next = items;

  for (DcmObject *item = nullptr; sequence && (item = sequence->nextInContainer (item));)
    *next++ = wrap (dynamic_cast<DcmItem *> (item));
  return items;
}

FscDataset *
fsc_dataset_get_item (FscDataset *dataset, guint32 tag)
{
  DcmSequenceOfItems *sequence = find_sequence (dataset, tag);

  return sequence ? wrap (sequence->getItem (0)) : nullptr;
}

void
fsc_dataset_list (FscDataset *dataset, FscElementFunc func, gpointer data)
{
  list_children (unwrap (dataset), 0, func, data);
}

void
fsc_dataset_set_string (FscDataset *dataset, guint32 tag, const char *text)
{
  if (text)
    unwrap (dataset)->putAndInsertString (to_key (tag), text);
  else
    unwrap (dataset)->insertEmptyElement (to_key (tag));
}

void
fsc_dataset_set_words (FscDataset *dataset, guint32 tag, const char *vr, const guint16 *words,
                       gsize count)
{
  DcmTag typed (to_key (tag), DcmVR (vr));

  if (typed.getEVR () == EVR_SS)
    unwrap (dataset)->putAndInsertSint16Array (typed, reinterpret_cast<const Sint16 *> (words),
                                               count);
  else
    unwrap (dataset)->putAndInsertUint16Array (typed, words, count);
}

FscDataset *
fsc_dataset_add_item (FscDataset *dataset, guint32 tag)
{
  constexpr int NEW_LAST_ITEM = -2;
  DcmItem *item = nullptr;

  if (!find_sequence (dataset, tag))
    unwrap (dataset)->findAndDeleteElement (to_key (tag));
  unwrap (dataset)->findOrCreateSequenceItem (to_key (tag), item, NEW_LAST_ITEM);
  return wrap (item);
}

void
fsc_dataset_keep_items (FscDataset *dataset, guint32 tag, const gboolean *keep, int count)
{
  DcmSequenceOfItems *sequence = find_sequence (dataset, tag);

  for (int i = sequence ? int (sequence->card ()) - 1 : -1; i >= 0; i--)
    if (i >= count || !keep[i])
      delete sequence->remove (i);
}

void
fsc_dataset_remove_range (FscDataset *dataset, guint32 first, guint32 last)
{
  DcmItem *item = unwrap (dataset);

  for (DcmObject *element = item->nextInContainer (nullptr), *next; element; element = next)
    {
      next = item->nextInContainer (element);
      if (get_tag (element) >= first && get_tag (element) <= last)
        delete item->remove (element);
    }
}

FscPixelItems
fsc_dataset_get_pixels (FscDataset *dataset, guint32 tag)
{
  DcmElement *element = find_element (dataset, tag);
  FscPixelItems pixels = { FALSE, g_ptr_array_new () };
  DcmPixelSequence *fragments = nullptr;

  if (auto *data = dynamic_cast<DcmPixelData *> (element))
    {
      E_TransferSyntax syntax;
      const DcmRepresentationParameter *parameters;

      data->getOriginalRepresentationKey (syntax, parameters);
      data->getEncapsulatedRepresentation (syntax, parameters, fragments);
    }
  pixels.is_encapsulated = fragments != nullptr;
  if (element && !fragments)
    g_ptr_array_add (pixels.items, element);
  for (DcmObject *item = nullptr; fragments && (item = fragments->nextInContainer (item));)
    g_ptr_array_add (pixels.items, static_cast<DcmElement *> (item));
  return pixels;
}

guint32
fsc_pixel_item_get_size (gpointer item)
{
  return static_cast<DcmElement *> (item)->getLengthField ();
}

gboolean
fsc_pixel_item_read (gpointer item, guint32 offset, void *data, guint32 size, GError **error)
{
  return size == 0
         || check (static_cast<DcmElement *> (item)->getPartialValue (data, offset, size),
                   "read the pixels", error);
}
