#version 150
/* A fragment turns working values into one stored value, as fsc_stack_finish_pixel () does. */

uniform usamplerBuffer words;
uniform isamplerBuffer vectors;
uniform sampler2D source;
uniform ivec4 area;
uniform int channels;
uniform ivec2 range; /* the lowest and highest samples */
uniform int precision_bits;
uniform bool padded;
uniform ivec2 padding;   /* its lowest and highest values */
uniform int first_word;  /* of this slice's padding */
uniform int shift;       /* of the level */
uniform ivec2 frame;

out float result;

int
fetch (ivec2 place, int channel)
{
  return int (texelFetch (source, ivec2 (place.x, place.y + channel * area.w), 0).r);
}

int
mix_colour (int channel, int luma, int orange, int green)
{
  return channel == 1 ? luma + green : luma - green + (channel == 0 ? orange : -orange);
}

int
apply_padding (ivec2 pixel, int value)
{
  ivec2 centre = min ((2 * pixel + 1) << shift >> 1, frame - 1);
  int block = (centre.y >> 2) * ((frame.x + 3) >> 2) + (centre.x >> 2);
  int word = int (texelFetch (words, first_word + block).r);
  int mark = texelFetch (vectors, word * 16 + (centre.y & 3) * 4 + (centre.x & 3)).r & 0xffff;

  if (mark > 0)
    return padding.x + mark - 1;
  if (value < padding.x || value > padding.y)
    return value;
  if (padding.x <= range.x)
    return min (padding.y + 1, range.y);
  return padding.y >= range.y || value - padding.x < padding.y - value ? padding.x - 1
                                                                       : padding.y + 1;
}

void
main ()
{
  ivec2 place = ivec2 (gl_FragCoord.xy);
  int channel = place.y / area.w;

  place.y -= channel * area.w;

  int value = fetch (place, 0);

  if (channels == 3)
    value = mix_colour (channel, value, fetch (place, 1), fetch (place, 2));
  value = (2 * value + (1 << precision_bits >> 1)) >> precision_bits;
  value = clamp (range.x + value, range.x, range.y);
  result = padded ? apply_padding (area.xy + place, value) : value;
}
