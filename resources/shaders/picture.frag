#version 150
/* Shows a picture of stored values: through the grey table, or with DIFFERENCE as the colour of
 * its difference from a reference. COLOUR says that pictures have three layers. */

uniform sampler2DArray picture;
uniform mat3x2 picture_to_texel; /* from gl_FragCoord */
uniform vec2 picture_size;       /* in texels; the texture may be larger */
uniform float level;             /* of the mipmap */
uniform float opacity;
uniform vec3 disc; /* the centre and the radius outside which nothing is drawn */

out vec4 result;

vec3
fetch (sampler2DArray planes, mat3x2 to_texel, vec2 size)
{
  vec2 texel = clamp (to_texel * vec3 (gl_FragCoord.xy, 1.0), vec2 (0.5), size - 0.5);
  vec2 place = texel / vec2 (textureSize (planes, 0).xy);
  vec3 values = textureLod (planes, vec3 (place, 0.0), level).rrr;

#if COLOUR
  values.g = textureLod (planes, vec3 (place, 1.0), level).r;
  values.b = textureLod (planes, vec3 (place, 2.0), level).r;
#endif
  return values;
}

#if DIFFERENCE

uniform sampler2DArray reference;
uniform mat3x2 reference_to_texel;
uniform vec2 reference_size;
uniform float range;
uniform vec3 colours[5];

/* In a colour image the channel that differs most speaks for the pixel. */
vec3
show (vec3 values)
{
  vec3 errors = values - fetch (reference, reference_to_texel, reference_size);
  float highest = max (errors.r, max (errors.g, errors.b));
  float lowest = min (errors.r, min (errors.g, errors.b));
  float place = 2.0 + 2.0 * (highest > -lowest ? highest : lowest) / range;
  vec3 colour = colours[0];

  for (int i = 1; i < 5; i++)
    colour = mix (colour, colours[i], clamp (place - float (i - 1), 0.0, 1.0));
  return colour;
}

#else

uniform sampler2D greys; /* 256 entries a row, from the lowest value */
uniform vec2 limits;     /* the lowest and the highest value */

float
look_up (float index)
{
  return texelFetch (greys, ivec2 (int (index) & 255, int (index) >> 8), 0).r;
}

/* Magnified pictures have values between the table's entries. */
float
to_grey (float value)
{
  float index = clamp (value, limits.x, limits.y) - limits.x;

  float grey = mix (look_up (index), look_up (ceil (index)), fract (index));

  /* Drivers differ in how they round a half. */
  return floor (grey * 255.0 + 0.501) / 255.0;
}

vec3
show (vec3 values)
{
#if COLOUR
  return vec3 (to_grey (values.r), to_grey (values.g), to_grey (values.b));
#else
  return vec3 (to_grey (values.r));
#endif
}

#endif

void
main ()
{
  if (distance (gl_FragCoord.xy, disc.xy) > disc.z)
    discard;
  result = vec4 (show (fetch (picture, picture_to_texel, picture_size)), opacity);
}
