#version 150
/* A fragment is one value of the picture, as codec/stack/sampling.h defines it. */

uniform sampler2D source;
uniform ivec4 source_area;
uniform int height; /* of the picture */
uniform ivec4 across, down; /* the origin and the stride, each a whole part and a fraction */
uniform int taps;
uniform int spacing;

out float result;

int
locate_tap (ivec4 axis, int extent, int u, int tap)
{
  int centre = axis.x + u * axis.z + ((axis.y + u * axis.w) >> 15);

  return clamp (centre + (2 * tap + 1 - taps) * spacing, 0, (extent - 1) << 7);
}

int
mix_row (int x, int row)
{
  int s = x & 127;

  return int (texelFetch (source, ivec2 (x >> 7, row), 0).r) * (128 - s)
         + int (texelFetch (source, ivec2 ((x + 127) >> 7, row), 0).r) * s;
}

int
sample_area (int x, int y)
{
  int t = y & 127;

  return (mix_row (x, y >> 7) * (128 - t) + mix_row (x, (y + 127) >> 7) * t + 512) >> 10;
}

void
main ()
{
  ivec2 place = ivec2 (gl_FragCoord.xy);
  int channel = place.y / height;
  int sum = 0;

  for (int j = 0; j < taps; j++)
    for (int i = 0; i < taps; i++)
      sum += sample_area (locate_tap (across, source_area.z, place.x, i),
                          locate_tap (down, source_area.w, place.y - channel * height, j)
                              + (channel * source_area.w << 7));
  result = float (sum) * (taps == 1 ? 0.0625 : taps == 2 ? 0.015625 : 0.00390625);
}
