"""Run a StableHLO module that ravel exported, on as many XLA devices as it is sharded over.

    python run.py MODULE.mlir ARGUMENTS.npz RESULTS.npz

Arguments and results are named arr_0, arr_1 and so on, as numpy.savez names them.
"""

import re
import sys
from pathlib import Path

import jax
import numpy as np
from jax.extend.backend import get_backend, get_compile_options
from jaxlib.xla_client import DeviceList, GSPMDSharding

jax.config.update("jax_enable_x64", True)


def run(module: str, arguments: list[np.ndarray]) -> list[np.ndarray]:
    count = int(re.findall(r"mhlo\.num_partitions = (\d+)", module)[0])
    devices = jax.devices()[:count]
    if len(devices) < count:
        sys.exit(f"the module needs {count} devices; on a CPU, set XLA_FLAGS=--xla_force_host_platform_device_count={count}")
    options = get_compile_options(num_replicas=1, num_partitions=count, device_assignment=np.array([devices]))
    options.executable_build_options.use_shardy_partitioner = True
    program = get_backend().compile_and_load(module, DeviceList(tuple(devices)), options)
    if count == 1:
        return [np.asarray(result) for result in program.execute([jax.device_put(x) for x in arguments])]
    placed = [jax.device_put(x, GSPMDSharding(devices, s)) for x, s in zip(arguments, program.get_parameter_shardings())]
    shards = program.execute_sharded(placed).disassemble_into_single_device_arrays()
    return [join(parts, GSPMDSharding(devices, s)) for parts, s in zip(shards, program.get_output_shardings())]


def join(parts: list[jax.Array], sharding: jax.sharding.Sharding) -> np.ndarray:
    """Put a result together from each device's part."""
    if sharding.is_fully_replicated:
        return np.asarray(parts[0])
    tiles = sharding._to_xla_hlo_sharding(parts[0].ndim).tile_assignment_dimensions()
    shape = tuple(length * count for length, count in zip(parts[0].shape, tiles))
    return np.asarray(jax.make_array_from_single_device_arrays(shape, sharding, parts))


def main(module: str, arguments: str, results: str) -> None:
    with np.load(arguments) as given:
        np.savez(results, *run(Path(module).read_text(), [given[f"arr_{i}"] for i in range(len(given))]))


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) == 4 else sys.exit(__doc__)
