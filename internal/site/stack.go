package site

import (
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
)

const module = "github.com/ravel-go/ravel/"

// stack holds the return addresses of the innermost calls.
type stack [32]uintptr

// stackLocator finds sites in compiled programs.
type stackLocator struct {
	mu     sync.Mutex
	ids    map[stack]ID
	stacks []stack
	recent [1024]atomic.Pointer[known] // by fingerprint
}

type known struct {
	fingerprint uint64
	id          ID
}

var compiled = stackLocator{ids: map[stack]ID{}}

func (l *stackLocator) Here(chain bool) ID {
	if !chain {
		return 0 // walking the stack costs more than a small op
	}
	mark := fingerprint()
	recent := &l.recent[mark%uint64(len(l.recent))]
	if k := recent.Load(); k != nil && k.fingerprint == mark && mark != 0 {
		return k.id
	}
	var s stack
	runtime.Callers(3, s[:])
	id := l.intern(s)
	recent.Store(&known{mark, id})
	return id
}

func (l *stackLocator) intern(s stack) ID {
	l.mu.Lock()
	defer l.mu.Unlock()
	id, ok := l.ids[s]
	if !ok {
		l.stacks = append(l.stacks, s)
		id = ID(len(l.stacks))
		l.ids[s] = id
	}
	return id
}

func (l *stackLocator) Frames(id ID) []Frame {
	l.mu.Lock()
	s := l.stacks[id-1]
	l.mu.Unlock()
	var found []Frame
	for frames, more := runtime.CallersFrames(s[:]), true; more; {
		var f runtime.Frame
		if f, more = frames.Next(); isUsers(f) {
			name := f.Function[strings.LastIndex(f.Function, "/")+1:]
			if at := strings.LastIndex(name, "-range"); at >= 0 && !strings.Contains(name[at:], ".") {
				name, _, _ = strings.Cut(name, "-range") // the body of a range over a function
			}
			found = append(found, Frame{File: f.File, Line: f.Line, Function: name})
		}
	}
	return found
}

// isUsers leaves out ravel's own frames and those that start a program or a test.
func isUsers(f runtime.Frame) bool {
	if strings.HasPrefix(f.Function, module) {
		return strings.HasSuffix(f.File, "_test.go")
	}
	pkg, _, _ := strings.Cut(f.Function, ".")
	return pkg != "" && pkg != "runtime" && pkg != "testing" && pkg != "reflect"
}
