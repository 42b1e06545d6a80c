/* A thread makes one value of the lattice, and a row of blocks one row of its grid. */
#include "gpu/search/band.cuh"

namespace
{
constexpr int THREADS = 128;

__global__ void
shrink (FscLattice lattice, const gint32 *canvas, int stride)
{
  int x = blockIdx.y * THREADS + threadIdx.x;
  gsize y = blockIdx.x;

  if (x < lattice.columns)
    lattice.values[y * lattice.row_stride + x % lattice.phases * lattice.pitch + x / lattice.phases]
        = fsc_shrink_pixel (canvas + (y * stride + x) * lattice.grain, stride, lattice.shrink);
}
}

bool
fsc_band_shrink (FscSearchBand &band, const gint32 *domains, FscDeviceArray<float> &values,
                 GError **error)
{
  FscLattice &lattice = band.lattice;
  dim3 grid (lattice.rows, fsc_divide_up (lattice.columns, THREADS));

  if (!values.allocate (fsc_lattice_get_length (&lattice), error))
    return false;
  lattice.values = values.data;
  shrink<<<grid, THREADS, 0, fsc_cuda_stream ()>>> (lattice, domains, band.plan.x.extent);
  return true;
}
