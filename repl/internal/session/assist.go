package session

// Match is one way to complete the code at a cursor.
type Match struct {
	// Text replaces the word that is being typed.
	Text string
	// Kind is function, variable, constant, type, module, field, keyword, magic or path.
	Kind string
	// Detail is a type or a signature on one line, or empty.
	Detail string
}
