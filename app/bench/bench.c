#include "app/bench/bench.h"

#include "app/bench/subject.h"
#include "app/bench/suite.h"

#include <math.h>

typedef struct
{
  const char *name;
  gboolean (*run) (FscBench *bench, GError **error);
} Suite;

static const Suite suites[] = {
  { "paper", fsc_bench_paper },   { "modes", fsc_bench_modes },   { "effort", fsc_bench_effort },
  { "size", fsc_bench_size },     { "series", fsc_bench_series }, { "cancel", fsc_bench_cancel },
  { "grey", fsc_bench_grey },     { "stack", fsc_bench_stack },   { "texture", fsc_bench_texture },
  { "planes", fsc_bench_planes }, { "view", fsc_bench_view },     { NULL },
};

struct FscBench
{
  FscContext *contexts[3];
  FscCeilings ceilings;
  JsonArray *rows, *left_out;
  /* What is running. */
  const Suite *suite;
  const FscImage *subject;
  const char *subject_name, *path;
  JsonObject *row;
};

FscContext *
fsc_bench_get_cpu (const FscBench *bench)
{
  return bench->contexts[0];
}

FscContext *
fsc_bench_get_cuda (const FscBench *bench)
{
  return bench->contexts[1];
}

FscContext *const *
fsc_bench_get_backends (const FscBench *bench)
{
  return bench->contexts;
}

const FscCeilings *
fsc_bench_get_ceilings (const FscBench *bench)
{
  return &bench->ceilings;
}

const char *
fsc_bench_get_path (const FscBench *bench)
{
  return bench->path;
}

FscImage *
fsc_bench_make_image (const FscBench *bench, int width, int height, int bits, GError **error)
{
  return fsc_subject_fit (bench->subject, width, height, bits, error);
}

void
fsc_bench_add_row (FscBench *bench, FscContext *context, int width, int height, double milliseconds,
                   const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *method = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  bench->row = json_object_new ();
  json_array_add_object_element (bench->rows, bench->row);
  json_object_set_string_member (bench->row, "suite", bench->suite->name);
  json_object_set_string_member (bench->row, "image", bench->subject_name);
  json_object_set_string_member (bench->row, "method", method);
  json_object_set_string_member (bench->row, "backend", context->backend->name);
  json_object_set_int_member (bench->row, "width", width);
  json_object_set_int_member (bench->row, "height", height);
  fsc_bench_add_figure (bench, "milliseconds", milliseconds);
}

void
fsc_bench_add_figure (FscBench *bench, const char *key, double value)
{
  if (isfinite (value))
    json_object_set_double_member (bench->row, key, value);
  else
    json_object_set_null_member (bench->row, key);
}

void
fsc_bench_add_count (FscBench *bench, const char *key, gint64 value)
{
  json_object_set_int_member (bench->row, key, value);
}

void
fsc_bench_add_flag (FscBench *bench, const char *key, gboolean value)
{
  json_object_set_boolean_member (bench->row, key, value);
}

void
fsc_bench_leave_out (FscBench *bench, const char *sentence)
{
  for (guint i = 0; i < json_array_get_length (bench->left_out); i++)
    if (g_str_equal (json_array_get_string_element (bench->left_out, i), sentence))
      return;
  json_array_add_string_element (bench->left_out, sentence);
}

GStrv
fsc_bench_list_suites (void)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  for (const Suite *suite = suites; suite->name; suite++)
    g_strv_builder_add (names, suite->name);
  return g_strv_builder_end (names);
}

static gboolean
describe_machine (FscBench *bench, JsonObject *report, GError **error)
{
  json_object_set_int_member (report, "cores", fsc_count_cores ());
  if (!fsc_bench_get_cuda (bench))
    {
      json_object_set_null_member (report, "device");
      fsc_bench_leave_out (bench, "Every row on the GPU, the papers' kernels among them: "
                                  "the CUDA back end is not in use.");
      return TRUE;
    }
  if (!fsc_cuda_measure_ceilings (fsc_bench_get_cuda (bench), &bench->ceilings, error))
    return FALSE;
  json_object_set_string_member (report, "device",
                                 fsc_cuda_get_device_name (fsc_bench_get_cuda (bench)));
  json_object_set_double_member (report, "copy_gb_per_second",
                                 bench->ceilings.copy_bytes_per_second / 1e9);
  json_object_set_double_member (report, "matrix_tflops", bench->ceilings.matrix_flops / 1e12);
  return TRUE;
}

static gboolean
run_suites (FscBench *bench, const FscBenchOptions *options, const FscImage *subject,
            const char *path, GError **error)
{
  g_autofree char *name = path ? g_filename_display_basename (path) : g_strdup ("generated");

  bench->subject = subject;
  bench->subject_name = name;
  bench->path = path;
  for (bench->suite = suites; bench->suite->name; bench->suite++)
    {
      if (options->suites && *options->suites
          && !g_strv_contains (options->suites, bench->suite->name))
        continue;
      if (options->on_suite)
        options->on_suite (bench->suite->name);
      if (!bench->suite->run (bench, error))
        return FALSE;
    }
  return TRUE;
}

JsonNode *
fsc_bench_run (const FscBenchOptions *options, GError **error)
{
  static const char *const generated[] = { NULL };
  gboolean has_paths = options->paths && *options->paths;
  const char *const *paths = has_paths ? options->paths : generated;
  guint count = has_paths ? g_strv_length ((char **)paths) : 1;
  g_autoptr (GPtrArray) subjects = g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_image_unref);
  g_autoptr (JsonObject) report = json_object_new ();
  g_autoptr (JsonArray) rows = json_array_new ();
  g_autoptr (JsonArray) left_out = json_array_new ();
  g_autoptr (FscContext) cpu = fsc_context_new_cpu ();
  FscBench bench = {
    .contexts = { cpu, options->context->device ? options->context : NULL },
    .rows = rows,
    .left_out = left_out,
  };

  /* Whatever is wrong with the request shows before any time is spent. */
  for (guint i = 0; i < count; i++)
    {
      FscImage *subject = fsc_subject_open (paths[i], error);

      if (!subject)
        return NULL;
      g_ptr_array_add (subjects, subject);
    }

  if (!describe_machine (&bench, report, error))
    return NULL;
  for (guint i = 0; i < count; i++)
    if (!run_suites (&bench, options, subjects->pdata[i], paths[i], error))
      return NULL;
  json_object_set_array_member (report, "rows", g_steal_pointer (&rows));
  json_object_set_array_member (report, "left_out", g_steal_pointer (&left_out));
  return json_node_init_object (json_node_alloc (), report);
}
