#version 150
/* A grey picture has one layer, which then serves all three channels: layers are clamped. */

uniform sampler2DArray picture;
uniform float level; /* of the mipmap */
uniform float white;
uniform float opacity;

in vec2 place;
out vec4 result;

void
main ()
{
  for (int channel = 0; channel < 3; channel++)
    result[channel] = min (textureLod (picture, vec3 (place, channel), level).r / white, 1.0);
  result.a = opacity;
}
