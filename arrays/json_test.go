package arrays_test

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/ravel-go/ravel/arrays"
)

func TestJSON(t *testing.T) {
	for want, x := range map[string]*arrays.Array{
		"[[0,3],[1,4],[2,5]]":    arrays.Arange(6).Reshape(2, 3).T(),
		"[0.1,2]":                arrays.New([]float32{0.1, 2}),
		"[1,255]":                arrays.New([]uint8{1, 255}),
		"[18446744073709551615]": arrays.New([]uint64{math.MaxUint64}),
		"[true,false]":           arrays.New([]bool{true, false}),
		"1.5":                    arrays.New(1.5),
		"[[],[]]":                arrays.Zeros(2, 0),
		"[]":                     arrays.Zeros(0, 2),
		"null":                   nil,
	} {
		if got, err := json.Marshal(x); string(got) != want || err != nil {
			t.Errorf("got %s and %v, want %s", got, err, want)
		}
	}
	if got, err := json.Marshal(arrays.New(math.NaN())); err == nil {
		t.Errorf("NaN gave %s", got)
	}
}
