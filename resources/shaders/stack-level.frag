#version 150
/* A fragment is one working value of one level, as codec/stack/pixel.h defines it. Every texture of
 * the decoder holds an area of a level, with its channels stacked. Floats hold these integers
 * exactly. */

uniform usamplerBuffer words;
uniform isamplerBuffer vectors;
uniform sampler2D source; /* the level before */
uniform ivec4 source_area;
uniform ivec4 area;
uniform int level;
uniform int channels;
uniform int slices;
uniform int slice;
uniform int chain_length;
uniform int chain[6];
uniform int first_word;
uniform ivec2 grid; /* the columns and rows of this level's words */

out float result;

int
saturate16 (int value)
{
  return clamp (value, -32768, 32767);
}

int
fetch_word (int plane, ivec2 place)
{
  return int (texelFetch (words, first_word + (plane * grid.y + place.y) * grid.x + place.x).r);
}

int
interpolate_ends (int word)
{
  int depth = slice * 256 / max (slices - 1, 1);

  return ((word << 16 >> 16) * (256 - depth) + (word >> 16) * depth + 128) >> 8;
}

ivec4
get_weights (int t)
{
  int u = 32 - t;
  int head = (t * u * u + 256) >> 9, tail = (t * t * u + 256) >> 9;

  return ivec4 (-head, 4 * u + 2 * head - tail, 4 * t + 2 * tail - head, -tail);
}

int
expand (int channel, ivec2 pixel)
{
  ivec2 centre = ((2 * pixel + 1) * 16 >> (level == 1 ? 4 : 2)) - 16;
  ivec2 first = (centre >> 5) - 1 - source_area.xy;
  ivec4 across = get_weights (centre.x & 31), down = get_weights (centre.y & 31);
  int sum = 0;

  for (int j = 0; j < 4; j++)
    for (int i = 0; i < 4; i++)
      {
        ivec2 tap = clamp (first + ivec2 (i, j), ivec2 (0), source_area.zw - 1);

        tap.y += channel * source_area.w;
        sum += down[j] * across[i] * int (texelFetch (source, tap, 0).r);
      }
  return (sum + 8192) >> 14;
}

int
get_difference (int channel, ivec2 pixel)
{
  int within = (pixel.y & 3) * 4 + (pixel.x & 3);
  int before = 0, after = 0;

  for (int layer = 0; layer < chain_length; layer++)
    {
      int word = fetch_word (chain[layer] * channels + channel, pixel >> 2);
      ivec2 weights = ivec2 (0x07262034, 0x70622034) >> 4 * (word & 7) & 15;
      int value = saturate16 (((weights.x * before + weights.y * after + 4) >> 3)
                              + texelFetch (vectors, (word >> 3) * 16 + within).r);

      if (chain[layer] < slice)
        before = value;
      else
        after = value;
    }
  return after;
}

void
main ()
{
  ivec2 place = ivec2 (gl_FragCoord.xy);
  int channel = place.y / area.w;
  ivec2 pixel = area.xy + ivec2 (place.x, place.y - channel * area.w);

  if (level == 0)
    result = interpolate_ends (fetch_word (channel, pixel));
  else
    result = saturate16 (expand (channel, pixel) + get_difference (channel, pixel));
}
