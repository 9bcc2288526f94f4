// Compiled once per instruction set, with HELIXGRAD_LEVEL naming its namespace and Eigen renamed to match.
// Nothing here may use a container, a static initialiser or a shared inline function: the linker could keep this
// level's copy for everyone, and an older CPU would then meet an instruction that it lacks.
#include <helixgrad/engine/kernels/elementwise.hpp>
#include <helixgrad/engine/kernels/normalize.hpp>
#include <helixgrad/engine/kernels/product.hpp>
#include <helixgrad/engine/kernels/radial.hpp>
#include <helixgrad/engine/kernels/recurrent.hpp>
#include <helixgrad/engine/kernels/reduce.hpp>
#include <helixgrad/engine/kernels/softmax.hpp>
#include <helixgrad/engine/kernels/update.hpp>

namespace helixgrad::HELIXGRAD_LEVEL {

extern constinit const Kernels kTable{
    .name = HELIXGRAD_LEVEL_NAME,
    .lanes = kLanes,
    .panel = kPanel,
    .product = product,
    .transpose = transpose,
    .map = map,
    .map_gradient = map_gradient,
    .zip = zip,
    .dropout = dropout,
    .gather = gather,
    .scatter_add = scatter_add,
    .reduce = reduce,
    .max_gradient = max_gradient,
    .argmax = argmax,
    .dot = dot,
    .pool = pool,
    .pool_gradient = pool_gradient,
    .softmax = softmax,
    .softmax_gradient = softmax_gradient,
    .column_moments = column_moments,
    .column_affine = column_affine,
    .column_affine_sums = column_affine_sums,
    .batch_norm_gradient = batch_norm_gradient,
    .standardize_rows = standardize_rows,
    .standardize_rows_gradient = standardize_rows_gradient,
    .gru_state = gru_state,
    .gru_state_gradient = gru_state_gradient,
    .gru_reset_gradient = gru_reset_gradient,
    .radial_activate = radial_activate,
    .radial_pull = radial_pull,
    .sgd = sgd,
    .adam = adam,
};

}  // namespace helixgrad::HELIXGRAD_LEVEL
