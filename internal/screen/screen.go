// Package screen carries rich output from the libraries to whichever face is showing it.
package screen

import "sync/atomic"

// Output is one thing to show, in as many forms as it has.
type Output struct {
	// Data maps a MIME type to a string, or to []byte for a binary type. It always holds text/plain.
	Data map[string]any
	// ID names a display that can be updated; it is empty for others.
	ID string
	// Update replaces the earlier output with the same ID.
	Update bool
}

// Sink shows outputs. It may be called from any goroutine.
type Sink func(Output)

var sink atomic.Pointer[Sink]

// Use sends all later output to s.
func Use(s Sink) { sink.Store(&s) }

// Show passes out to the sink, and reports whether there is one.
func Show(out Output) bool {
	s := sink.Load()
	if s == nil || *s == nil {
		return false
	}
	(*s)(out)
	return true
}
