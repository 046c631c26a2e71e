package arrays_test

import (
	"testing"

	"github.com/ravel-go/ravel/arrays"
)

// A workload is an op whose cost is mostly overhead, with the allocations that it may make.
type workload struct {
	name   string
	allocs float64
	run    func()
}

func floats32(shape ...int) *arrays.Array {
	return arrays.Rand(1).StandardNormal(shape...).AsType(arrays.Float32)
}

func smallWorkloads() []workload {
	x, y, v := floats32(8, 8), floats32(8, 8).T().Copy(), floats32(8)
	i, j := arrays.Arange(64).Mul(7).Mod(8).Reshape(8, 8), arrays.Arange(8).Mul(7).Mod(8)
	return []workload{
		{"gather 1-d", 1, func() { v.Gather(j, 0) }},
		{"gather 0", 1, func() { x.Gather(i, 0) }},
		{"gather 1", 1, func() { x.Gather(i, 1) }},
		{"scatter 1-d", 1, func() { v.Scatter(j, v, 0) }},
		{"scatter 0", 1, func() { x.Scatter(i, y, 0) }},
		{"scatter-add 1", 1, func() { x.ScatterAdd(i, y, 1) }},
		{"take", 1, func() { x.Take(j, 0) }},
		{"cumsum 1-d", 1, func() { v.Cumsum(0) }},
		{"cumsum 0", 1, func() { x.Cumsum(0) }},
		{"cumsum 1", 1, func() { x.Cumsum(1) }},
		{"cumprod 1", 1, func() { x.Cumprod(1) }},
		{"min 0", 1, func() { x.Min(0) }},
		{"max 1", 1, func() { x.Max(1) }},
		{"sum", 1, func() { x.Sum() }},
		{"sum 0", 1, func() { x.Sum(0) }},
		{"mean", 1, func() { x.Mean() }},
		{"std", 2, func() { x.Std() }},
		{"std 1", 2, func() { x.Std(1) }},
		{"argmin", 1, func() { x.Argmin() }},
		{"clip", 1, func() { x.Clip(-0.5, 0.5) }},
		{"less", 1, func() { x.Lt(y) }},
		{"maximum", 1, func() { x.Maximum(y) }},
		{"times a number", 1, func() { x.Mul(2.5) }},
		{"plus a row", 1, func() { x.Add(v) }},
		{"matmul", 1, func() { x.Matmul(y) }},
		{"row", 1, func() { x.Index(3) }},
		{"element", 1, func() { x.Index(3, 4) }},
		{"with", 1, func() { x.With(1, 3, 4) }},
	}
}

func layoutWorkloads() []workload {
	line, cuts, wide := floats32(5000), arrays.Arange(0, 5000, 10), floats32(256, 1024)
	cube, rows, blocks := floats32(16, 16, 16, 16), floats32(1000, 8, 8), floats32(2, 2, 64, 64, 3, 3)
	return []workload{
		{"split at", 6, func() { line.SplitAt(cuts, 0) }},
		{"split sections", 6, func() { wide.Split(64, 1) }},
		{"slice view", 1, func() { cube.Index(":, 1:, 2:") }},
		{"slice copy", 6, func() { cube.Index(":, 1:, 2:").Copy() }},
		{"slice step copy", 2, func() { cube.Index("::-1, ::2, :, ::-3").Copy() }},
		{"hstack one array", 7, func() { arrays.Hstack(rows) }},
		{"stack hard", 30, func() { arrays.Hstack(arrays.Hstack(arrays.Hstack(arrays.Hstack(blocks)))) }},
	}
}

func TestOpsAllocateLittleButTheirResults(t *testing.T) {
	for _, w := range append(smallWorkloads(), layoutWorkloads()...) {
		if got := testing.AllocsPerRun(20, w.run); got > w.allocs {
			t.Errorf("%s makes %v allocations, and should make %v", w.name, got, w.allocs)
		}
	}
}

func BenchmarkSmall(b *testing.B)  { benchmark(b, smallWorkloads()) }
func BenchmarkLayout(b *testing.B) { benchmark(b, layoutWorkloads()) }

func benchmark(b *testing.B, workloads []workload) {
	for _, w := range workloads {
		b.Run(w.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				w.run()
			}
		})
	}
}
