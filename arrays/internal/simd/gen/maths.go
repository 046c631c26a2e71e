package main

import (
	"math"
	"math/big"
)

const (
	ln2    = "0.6931471805599453094172321214581765680755001343602552541206800094"
	halfPi = "1.5707963267948966192313216916397514420985846996875529104874722961"
)

func mathsKernels(m *machine) {
	// Long chains of dependent arithmetic need as many ways as the registers allow.
	ways := m.set.width / 16
	m.sliceKernel("exp", "unary[Exp]", floatsOnly, func() { m.mapping(ways, m.exp) })
	m.sliceKernel("log", "unary[Log]", floatsOnly, func() { m.mapping(ways, m.log) })
	m.sliceKernel("tanh", "unary[Tanh]", floatsOnly, func() { m.mapping(ways, m.tanh) })
	m.sliceKernel("sin", "unary[Sin]", floatsOnly, func() { circular(m, ways, false) })
	m.sliceKernel("cos", "unary[Cos]", floatsOnly, func() { circular(m, ways, true) })
}

// rounder is the number whose addition rounds to an integer and leaves that in the low bits.
func (m *machine) rounder() float64 { return math.Ldexp(1.5, m.mantissaBits()) }

// reduce writes x as k*period + r with a whole k, taking the period in that many pieces.
// The low bits of tagged hold k + offset as an integer.
func (m *machine) reduce(x vec, period string, pieces, offset int) (r, k, tagged vec) {
	rounder := m.number(m.rounder() + float64(offset))
	tagged = m.fma(x, m.number(1/m.wide(f64).pieces(period, 1)[0]), rounder)
	k = m.sub(tagged, rounder)
	r = m.copies(x, len(x))
	for _, piece := range m.pieces(period, pieces) {
		m.addProduct(r, k, m.number(-piece))
	}
	return r, k, tagged
}

// expTail is the polynomial for (exp(r) - 1 - r) / r² where |r| <= ln(2)/2.
func (m *machine) expTail() []float64 {
	return series(func(p int) *big.Rat { return inverseFactorial(p+2, 0) }).fit(bySize(m, 4, 9), -0.3467, 0.3467)
}

func (m *machine) exp(x vec) vec {
	limit := bySize(m, 110.0, 750) // past overflow and past the last denormal
	x = m.lesser(m.number(limit), m.greater(m.number(-limit), x))
	r, k, _ := m.reduce(x, ln2, 2, 0)
	return m.scale(m.horner(r, append([]float64{1, 1}, m.expTail()...)), k)
}

// scale is x * 2**k for a whole k, even where 2**k is out of range.
func (m *machine) scale(x, k vec) vec {
	if m.set == avx512 {
		return m.apply("VSCALEF{ps}", x, k)
	}
	biased := m.number(m.rounder() + float64(m.exponentBias()))
	half := m.fma(k, m.number(0.5), biased)
	rest := m.add(m.sub(k, m.sub(half, biased)), biased)
	return m.mul(m.mul(x, m.shiftLeft(half, m.mantissaBits())), m.shiftLeft(rest, m.mantissaBits()))
}

// tanh is e/(e+2) with e = exp(2|x|) - 1, which is computed so that nothing cancels near zero.
func (m *machine) tanh(x vec) vec {
	size := m.lesser(m.number(bySize(m, 10.0, 20)), m.abs(x)) // from there on the result is 1
	r, _, tagged := m.reduce(m.add(size, size), ln2, 2, m.exponentBias())
	small := m.fma(m.horner(r, m.expTail()), m.mul(r, r), r)
	power := m.shiftLeft(tagged, m.mantissaBits())
	e := m.fma(small, power, m.sub(power, m.number(1)))
	return m.or(m.div(e, m.add(e, m.number(2))), m.and(x, m.pattern(m.signBit())))
}

// log writes x as 2**k * (1+f), and uses log(1+f) = 2 atanh(s) with s = f/(2+f).
// Since 2s = f - s*f, the leading term is the exact f.
func (m *machine) log(x vec) vec {
	f, k := m.splitNearOne(x)
	s := m.div(f, m.add(f, m.number(2)))
	z := m.mul(s, s)
	tail := series(func(p int) *big.Rat { return big.NewRat(2, int64(2*p+3)) }).fit(bySize(m, 2, 6), 0, 0.02944)
	correction := m.sub(m.mul(z, m.horner(z, tail)), f)
	pieces := m.pieces(ln2, 2)
	y := m.add(f, m.fma(s, correction, m.mul(k, m.number(pieces[1]))))
	m.addProduct(y, k, m.number(pieces[0]))

	y = m.choose(m.compare(less, x, m.number(math.Inf(1))), y, x)
	y = m.choose(m.compare(less, x, m.zero()), m.number(math.NaN()), y)
	return m.choose(m.compare(equal, x, m.zero()), m.number(math.Inf(-1)), y)
}

// splitNearOne writes a positive x as 2**k * (1+f), with 1+f between √½ and √2.
func (m *machine) splitNearOne(x vec) (f, k vec) {
	whole := math.Ldexp(1, m.mantissaBits()) // its last bit is worth 1, and it makes any denormal normal
	denormal := m.compare(less, x, m.number(math.Ldexp(1, 1-m.exponentBias())))
	x = m.choose(denormal, m.mul(x, m.number(whole)), x)
	bias := whole + float64(m.exponentBias())
	offset := m.choose(denormal, m.number(bias+float64(m.mantissaBits())), m.number(bias))

	low := m.bitsOf(math.Sqrt2 / 2)
	shifted := m.addBits(x, m.pattern(m.bitsOf(1)-low))
	k = m.sub(m.or(m.shiftRight(shifted, m.mantissaBits()), m.number(whole)), offset)
	near := m.addBits(m.and(shifted, m.pattern(1<<m.mantissaBits()-1)), m.pattern(low))
	return m.sub(near, m.number(1)), k
}

// circular computes sines or cosines. Three pieces of π/2 cannot reduce a huge argument, so it
// copies those to dst unchanged, and stores a number above zero at y to say that there are some.
func circular(m *machine, ways int, cosine bool) {
	missed := m.zero()
	m.mapping(ways, func(x vec) vec {
		y := m.sine(x, cosine)
		huge := m.compare(less, m.number(bySize(m, 0x1p17, 0x1p40)), m.abs(x))
		for i := range huge {
			m.assign(missed, m.choose(huge[i:i+1], m.number(1), missed))
		}
		return m.choose(huge, x, y)
	})
	m.storeFirst(at(m.argument("y"), 0), m.fold(missed, m.or))
}

// sine is the sine or cosine of what is left after whole quarter turns. A cosine is a quarter turn ahead.
func (m *machine) sine(x vec, cosine bool) vec {
	ahead := 0
	if cosine {
		ahead = 1
	}
	r, _, quarters := m.reduce(m.abs(x), halfPi, 3, ahead)
	z := m.mul(r, r)
	const reach = 0.625 // (π/4)², and a little for quarters that are rounded the wrong way
	sinTail := series(func(p int) *big.Rat { return inverseFactorial(2*p+3, p+1) }).fit(bySize(m, 2, 5), 0, reach)
	cosTail := series(func(p int) *big.Rat { return inverseFactorial(2*p+4, p) }).fit(bySize(m, 2, 5), 0, reach)
	sin := m.fma(m.mul(m.horner(z, sinTail), z), r, r)
	cos := m.horner(z, append([]float64{1, -0.5}, cosTail...))

	even := m.of(element{signed, m.size}).compare(equal, m.and(quarters, m.pattern(1)), m.zero())
	y := m.choose(even, sin, cos)
	sign := m.shiftLeft(quarters, 8*m.size-2)
	if !cosine {
		sign = m.xor(sign, x)
	}
	return m.xor(y, m.and(sign, m.pattern(m.signBit())))
}
