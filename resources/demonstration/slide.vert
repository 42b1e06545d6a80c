#version 150
/* The four corners of one picture of a slide. */

uniform mat3x2 placement; /* from the unit square to the screen's pixels, counted from the top */
uniform vec2 screen;
uniform vec4 source; /* the corner and the size of the part of the texture that is shown */

out vec2 place;

void
main ()
{
  vec2 corner = vec2 (gl_VertexID & 1, gl_VertexID >> 1);
  vec2 share = placement * vec3 (corner, 1.0) / screen;

  place = source.xy + corner * source.zw;
  gl_Position = vec4 (2.0 * share.x - 1.0, 1.0 - 2.0 * share.y, 0.0, 1.0);
}
