package exec

import (
	"slices"

	"github.com/ravel-go/ravel/arrays/internal/native"
)

// maxChain is the most ops in one routine of machine code; more would run out of registers.
const maxChain = 24

// chainInstruction gathers pointwise instructions whose results are alike.
func (s *schedule) chainInstruction(ops []instruction) instruction {
	chain := instruction{chain: ops}
	for _, op := range ops {
		for _, x := range op.in {
			if !slices.Contains(chain.in, x) && !slices.Contains(chain.out, x) {
				chain.in = append(chain.in, x)
			}
		}
		chain.out = append(chain.out, op.out[0])
	}
	chain.uniform = s.isUniform(chain.out[0], chain.in)
	return chain
}

// compileChains gives each chain its routine, or else puts its ops back as they were.
func (s *schedule) compileChains() {
	last := s.lastReads()
	var code []instruction
	for i, next := range s.code {
		isPrivate := func(r int) bool { return r >= s.operands && last[r] <= i }
		if next.chain == nil || s.compileChain(&next, isPrivate) {
			code = append(code, next)
		} else {
			code = append(code, next.chain...)
		}
	}
	s.code = code
}

func (s *schedule) compileChain(chain *instruction, isPrivate func(register int) bool) bool {
	values := slices.Concat(chain.in, chain.out)
	source := native.Chain{DType: s.registers[chain.out[0]].dtype}
	for _, x := range chain.in {
		source.Varies = append(source.Varies, s.registers[x].byWidth)
	}
	for _, op := range chain.chain {
		source.Ops = append(source.Ops, native.Op{Prim: op.prim, X: slices.Index(values, op.in[0]), Y: slices.Index(values, op.in[len(op.in)-1])})
	}
	chain.out = slices.DeleteFunc(chain.out, isPrivate)
	for _, r := range chain.out {
		source.Results = append(source.Results, slices.Index(values, r))
	}
	routine, places := native.Compile(source), slices.Concat(chain.in, chain.out)
	chain.run = func(f *frame, chain *instruction) {
		for i, r := range places {
			f.native.Place(i, f.slots[r].first, f.slots[r].pitch)
		}
		lines, width := f.extentOf(chain)
		routine.Run(&f.native, lines, width)
	}
	return routine != nil && len(chain.out) > 0
}
