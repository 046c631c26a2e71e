package arrays_test

import (
	"errors"
	"fmt"

	"github.com/ravel-go/ravel/arrays"
)

func Example() {
	x := arrays.Arange(6).Reshape(2, 3)
	fmt.Println(x.Mul(2).Add(0.5))
	fmt.Println(x.Sum(0), x.Mean(), x.Index(x.Gt(3)))
	// Output:
	// [[ 0.5  2.5  4.5]
	//  [ 6.5  8.5 10.5]]
	// [3 5 7] 2.5 [4 5]
}

func ExampleHstack() {
	fmt.Println(arrays.Hstack(arrays.Arange(12).Reshape(3, 2, 2)))
	// Output:
	// [[ 0  1  4  5  8  9]
	//  [ 2  3  6  7 10 11]]
}

func ExampleArray_Index() {
	x := arrays.Arange(12).Reshape(3, 4)
	fmt.Println(x.Index(-1))
	fmt.Println(x.Index("1:, ::-2"))
	fmt.Println(x.Index([]int{0, 2}, []int{1, 3}))
	// Output:
	// [ 8  9 10 11]
	// [[ 7  5]
	//  [11  9]]
	// [ 1 11]
}

func ExampleArray_With() {
	x := arrays.Zeros(2, 3)
	fmt.Println(x.With(7, ":, 1"))
	fmt.Println(x.Sum())
	// Output:
	// [[0. 7. 0.]
	//  [0. 7. 0.]]
	// 0.0
}

func ExampleArray_SplitAt() {
	fmt.Println(arrays.Arange(7).SplitAt([]int{2, 5}, 0))
	// Output: [[0 1] [2 3 4] [5 6]]
}

func ExampleArray_Format() {
	fmt.Printf("%.2f\n", arrays.Linspace(0, 1, 4))
	fmt.Printf("%+v\n", arrays.Arange(3))
	// Output:
	// [0.00 0.33 0.67 1.00]
	// int64 (3,)
	// [0 1 2]
}

func ExampleReducer() {
	x := arrays.New([][]float64{{1, 3}, {2, 6}})
	fmt.Println(x.Div(x.KeepDims().Sum(1)))
	fmt.Println(x.Ddof(1).Var(0))
	// Output:
	// [[0.25 0.75]
	//  [0.25 0.75]]
	// [0.5 4.5]
}

func ExampleEinsum() {
	x := arrays.Arange(4).Reshape(2, 2)
	fmt.Println(arrays.Einsum("ij,jk->ik", x, x))
	fmt.Println(arrays.Einsum("ii", x))
	// Output:
	// [[ 2  3]
	//  [ 6 11]]
	// 3
}

func ExampleTry() {
	err := arrays.Try(func() { arrays.Ones(3, 4).Add(arrays.Ones(3)) })
	fmt.Println(err)
	fmt.Println(errors.Is(err, arrays.ErrShape))
	// Output:
	// Add: shapes (3, 4) and (3,) do not broadcast
	//   to line (3,) up with the leading axes, give it ExpandDims(1), or reduce with KeepDims
	// true
}
