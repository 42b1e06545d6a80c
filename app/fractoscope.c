#include "app/application.h"

int
main (int argc, char **argv)
{
  g_autoptr (GApplication) application = fsc_application_new ();

  return g_application_run (application, argc, argv);
}
