// Ravel is a REPL, a Jupyter kernel and a script runner for Go with arrays. Run "ravel help" for its commands.
package main

import "github.com/ravel-go/ravel/repl"

func main() { repl.Main() }
