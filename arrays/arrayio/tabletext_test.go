package arrayio_test

import (
	"strings"
	"testing"

	"github.com/ravel-go/ravel/arrays"
	"github.com/ravel-go/ravel/arrays/arrayio"
)

func TestTableText(t *testing.T) {
	small := &arrayio.Table{
		Names: []string{"area", "price"}, Values: arrays.New([][]float64{{52.5, 151000}, {arrays.NaN, 0.001}}),
		Text: map[string][]string{"town": {"a\tb", "York"}},
	}
	want := `     town  area   price
  0  a\tb  52.5  151000
  1  York   NaN   0.001
Values has shape (2, 2), and Text has town`
	if got := small.String(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}

	big := &arrayio.Table{Names: strings.Split(strings.Repeat("c", 50), ""), Values: arrays.Arange(50_000.0).Reshape(1000, 50)}
	if got := big.String(); strings.Count(got, "\n") != 22 || !strings.Contains(got, "49999\nValues has shape (1000, 50)") {
		t.Errorf("got\n%s", got)
	}
}
