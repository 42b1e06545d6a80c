#version 150
/* One triangle that covers the framebuffer; the scissor rectangle cuts the stroke out of it. */

void
main ()
{
  gl_Position = vec4 (gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0);
}
