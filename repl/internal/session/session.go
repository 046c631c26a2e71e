// Package session owns the state that cells share: names, results, history and magics.
// The terminal, the kernel and the script runner are thin faces of one Session.
package session

// Session runs cells one after another. Interrupt, Count, History and IsComplete may be
// called from any goroutine; the other methods wait for a running cell.
// A process has one Session at a time, as output and interrupts are process-wide.
type Session struct{ options Options }

// New starts a session and makes its frontend the sink of package screen.
func New(options Options) *Session { return &Session{options: options} }

// Run runs one cell. An error is always an *Error. Unless options say otherwise the
// execution count goes up by one first; a blank cell does nothing and is not counted.
func (s *Session) Run(cell string, options RunOptions) error { return nil }

// Evaluate returns the value of one expression without showing or keeping it.
func (s *Session) Evaluate(expression string) (Bundle, error) { return nil, nil }

// RunScript runs cells separated by "// %%" lines, and stops at the first error.
// With echo it prints each input behind its prompt. The script reads its arguments from os.Args.
func (s *Session) RunScript(name, source string, echo bool) error { return nil }

// RunNamed runs one cell as Run does, but errors and findings call it name instead of In[n].
func (s *Session) RunNamed(name, cell string, options RunOptions) error { return nil }

// RunProgram runs a plain Go program, with os.Args set to name and args.
func (s *Session) RunProgram(name, source string, args []string) error { return nil }

// Interrupt stops the running cell, if there is one.
func (s *Session) Interrupt() {}

// IsComplete says whether code can run as it is and, if more is needed, how to indent the next line.
func (s *Session) IsComplete(code string) (state Completeness, indent string) { return Complete, "" }

// Count returns the number of the last counted cell; the next prompt is Count()+1.
func (s *Session) Count() int { return 0 }

// History returns the counted cells, the oldest first.
func (s *Session) History() []Entry { return nil }
