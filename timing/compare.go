package timing

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"time"
)

// Case is one row of a comparison: a statement, or a before and after pair.
type Case struct {
	Name  string
	Loop  Loop
	After Loop // nil unless the row is a pair
}

// Samples are the seconds that a turn took in each round, ascending.
type Samples []float64

// Quantile returns the time that the share q of the rounds stayed within; 0.5 gives the median.
func (s Samples) Quantile(q float64) float64 {
	at := min(max(q, 0), 1) * float64(len(s)-1)
	below := int(at)
	return s[below] + (at-float64(below))*(s[min(below+1, len(s)-1)]-s[below])
}

// Row is what one Case measured.
type Row struct {
	Name  string
	Times Samples
	After Samples // nil unless the row is a pair
}

// Comparison is what %%compare measured; %%compare -o returns it.
type Comparison struct {
	Rows []Row

	precision int
}

// Compare times the cases with the default Options.
func Compare(cases ...Case) *Comparison { return Options{}.Compare(cases...) }

// entrant is one statement of a comparison.
type entrant struct {
	loop    Loop
	turns   int
	samples *Samples
}

// Compare times the cases in rounds, after three warm-up passes. Each round has
// a new order, so that a change in the machine's load falls on all of them alike.
func (o Options) Compare(cases ...Case) *Comparison {
	const warmUps = 3
	c := &Comparison{Rows: make([]Row, len(cases)), precision: o.Precision}
	var entrants []*entrant
	for i, given := range cases {
		c.Rows[i].Name = given.Name
		entrants = append(entrants, &entrant{given.Loop, max(o.Loops, 1), &c.Rows[i].Times})
		if given.After != nil {
			entrants = append(entrants, &entrant{given.After, max(o.Loops, 1), &c.Rows[i].After})
		}
	}
	rounds := warmUps + cmp.Or(max(o.Repeat, 0), 15)
	for round := range rounds {
		rand.Shuffle(len(entrants), func(i, j int) { entrants[i], entrants[j] = entrants[j], entrants[i] })
		for _, e := range entrants {
			seconds := e.loop.measure(e.turns).total.Seconds() / float64(e.turns)
			if round >= warmUps {
				*e.samples = append(*e.samples, seconds)
			} else if o.Loops <= 0 {
				e.turns = turnsForSample(seconds)
			}
		}
		o.report(round+1, rounds)
	}
	for _, e := range entrants {
		slices.Sort(*e.samples)
	}
	return c
}

// turnsForSample returns enough turns to dwarf the clock's own cost and resolution.
func turnsForSample(seconds float64) int {
	const sample = 5 * time.Millisecond
	return int(sample.Seconds()/max(seconds, 10e-9)) + 1
}
