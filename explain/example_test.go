package explain_test

import (
	"fmt"

	"github.com/ravel-go/ravel/arrays"
	"github.com/ravel-go/ravel/explain"
)

func ExampleRun() {
	x := arrays.Ones(100, 3)
	report := explain.Run(func() {
		sum := arrays.Zeros(3)
		for _, row := range x.Rows() {
			sum = sum.Add(row)
		}
	})
	for _, f := range report.Findings {
		fmt.Printf("%s[%s] at line %d: %d of %d ops, %s\n", f.Severity, f.Kind, f.Line, f.Ops, report.Ops, f.Growth)
	}
	// Output: warning[reduction-loop] at line 14: 300 of 301 ops, O(n)
}
