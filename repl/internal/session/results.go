package session

import "go/types"

// Limits on Out. The newest value is kept whatever its size.
const (
	maxResults     = 1000
	maxResultBytes = 128 << 20
)

// results lists what Out holds, the oldest first.
type results struct {
	kept  []result
	bytes int
}

type result struct {
	count    int
	variable *types.Var
	bytes    int
}

// keep makes a value Out[count], and drops older ones to make room. With a count of 0 it lets the value go.
func (s *Session) keep(count int, v value) {
	if count == 0 {
		s.engine.Release(v.variable)
		return
	}
	s.names.Lock()
	defer s.names.Unlock()
	s.scope.KeepResult(count, v.variable)
	r := &s.results
	r.kept = append(r.kept, result{count, v.variable, 0})
	for len(r.kept) > maxResults || len(r.kept) > 1 && r.bytes > maxResultBytes {
		oldest := r.kept[0]
		if s.scope.ForgetResult(oldest.count) {
			s.engine.Release(oldest.variable)
		}
		r.kept, r.bytes = r.kept[1:], r.bytes-oldest.bytes
	}
}
