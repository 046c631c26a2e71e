package front

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// misuses find code that Go accepts, or rejects obscurely, where a NumPy user means something else.
// Each sees every node of the desugared tree, with the nodes around it, the outermost first.
var misuses = []func(u *unit, n ast.Node, around []ast.Node){
	(*unit).power,
	(*unit).matmulOfNumbers,
	(*unit).subscriptOfOther,
	(*unit).truncatedFraction,
	(*unit).discardedResult,
	(*unit).deadWrite,
	(*unit).printedAddress,
	(*unit).missingBody,
}

func (u *unit) findMisuses() {
	for _, p := range u.pieces {
		u.current = p
		ast.PreorderStack(p.holder, nil, func(n ast.Node, around []ast.Node) bool {
			for _, find := range misuses {
				find(u, n, around)
			}
			return true
		})
	}
}

func (u *unit) power(n ast.Node, _ []ast.Node) {
	e, ok := n.(*ast.BinaryExpr)
	if !ok || !isPower(e) {
		return
	}
	base, exponent := e.X, e.Y.(*ast.StarExpr).X
	if t := u.typeOf(exponent); t == nil || indirect(t) != t && !IsArray(t) {
		return // a product with a dereference
	}
	// ** binds tighter than * and /.
	if product, ok := base.(*ast.BinaryExpr); ok {
		base = product.Y
	} else if c, ok := base.(*ast.CallExpr); ok && u.sugars[c].form == operatorForm {
		operands := append([]ast.Expr{c.Fun.(*ast.SelectorExpr).X}, c.Args...)
		base = slices.MaxFunc(operands, func(a, b ast.Expr) int { return int(a.Pos() - b.Pos()) })
	}
	hint := fmt.Sprintf("write math.Pow(%s, %s)", u.text(base), u.text(exponent))
	if u.isArray(base) {
		hint = fmt.Sprintf("write %s.Pow(%s)", u.text(base), u.text(exponent))
	} else if u.isArray(exponent) {
		hint = fmt.Sprintf("write arrays.Pow(%s, %s)", u.text(base), u.text(exponent))
	}
	u.faultAt(e.OpPos, "Go has no ** operator", hint)
}

func (u *unit) matmulOfNumbers(n ast.Node, _ []ast.Node) {
	var (
		pos      token.Pos
		operands []ast.Expr
	)
	switch n := n.(type) {
	case *ast.BinaryExpr:
		pos, operands = n.OpPos, []ast.Expr{n.X, n.Y}
	case *ast.AssignStmt:
		if n.Tok != token.MUL_ASSIGN {
			return
		}
		pos, operands = n.TokPos, slices.Concat(n.Lhs, n.Rhs)
	case *ast.StarExpr:
		if u.typed(n.Star) == '@' {
			u.faultAt(n.Star, "@ needs an array on each side", "")
		}
	}
	for _, operand := range operands {
		if t := u.typeOf(operand); t != nil && !IsArray(t) && u.typed(pos) == '@' {
			u.faultAt(pos, fmt.Sprintf("@ multiplies two arrays, but %s has type %s", u.text(operand), TypeName(types.Default(t))), "")
			return
		}
	}
}

func (u *unit) subscriptOfOther(n ast.Node, _ []ast.Node) {
	e, ok := n.(*ast.IndexListExpr)
	if !ok || u.info.Types[e.X].IsType() {
		return
	}
	if t := u.typeOf(e.X); t != nil && !isFunction(t) {
		u.faultAt(e.Lbrack, fmt.Sprintf("only arrays take this subscript, and %s has type %s", u.text(e.X), TypeName(t)),
			fmt.Sprintf("arrays.New(%s) makes an array of a slice of numbers", u.text(e.X)))
	}
}

func isFunction(t types.Type) bool {
	_, ok := t.Underlying().(*types.Signature)
	return ok
}

// arrayMethod returns the name of the array's method that c calls, or "".
func (u *unit) arrayMethod(c *ast.CallExpr) string {
	if selector, ok := c.Fun.(*ast.SelectorExpr); ok && u.isArray(selector.X) {
		return selector.Sel.Name
	}
	return ""
}

// truncatedFraction catches x * (1/2), where Go divides the two integers and gets 0.
func (u *unit) truncatedFraction(n ast.Node, _ []ast.Node) {
	c, ok := n.(*ast.CallExpr)
	if !ok || len(c.Args) == 0 {
		return
	}
	if !slices.Contains([]string{"Add", "Sub", "Mul", "Div", "Pow", "Lt", "Le", "Gt", "Ge"}, u.arrayMethod(c)+calledFromArrays(u.info, c)) {
		return
	}
	ast.Inspect(c.Args[0], func(n ast.Node) bool {
		e, ok := n.(*ast.BinaryExpr)
		if ok && e.Op == token.QUO && u.info.Types[e].Value != nil {
			above, isAbove := spellInteger(e.X)
			below, isBelow := spellInteger(e.Y)
			if isAbove && isBelow && constant.Sign(constant.BinaryOp(integer(above), token.REM, integer(below))) != 0 {
				u.faultAt(e.OpPos, fmt.Sprintf("%s is %s in Go, which divides integers without a fraction", u.text(e), u.info.Types[e].Value),
					fmt.Sprintf("write %s.0/%s", above, below))
			}
		}
		_, isCall := n.(*ast.CallExpr)
		return !isCall
	})
}

func integer(text string) constant.Value { return constant.MakeFromLiteral(text, token.INT, 0) }

// inPlaceInNumPy holds the methods whose namesakes change their array in NumPy or PyTorch.
var inPlaceInNumPy = []string{"With", "Scatter", "ScatterAdd", "Sort"}

func (u *unit) discardedResult(n ast.Node, around []ast.Node) {
	statement, ok := n.(*ast.ExprStmt)
	if !ok || len(around) == 1 && u.current.value != unwanted || slices.ContainsFunc(around, u.isTry) {
		return
	}
	c, ok := ast.Unparen(statement.X).(*ast.CallExpr)
	if !ok {
		return
	}
	if _, generated := u.sugars[c]; generated && len(around) > 1 {
		u.fault(c, u.text(c)+" is not used", "")
	} else if method := u.arrayMethod(c); slices.Contains(inPlaceInNumPy, method) && !u.current.item.quiet {
		selector := c.Fun.(*ast.SelectorExpr)
		u.faultAt(selector.Sel.Pos(), fmt.Sprintf("the result of %s is thrown away: arrays never change, so it returns a new one", method),
			fmt.Sprintf("write %s = %s", u.text(selector.X), u.text(c)))
	}
}

func (u *unit) printedAddress(n ast.Node, _ []ast.Node) {
	c, ok := n.(*ast.CallExpr)
	if !ok || !isName(c.Fun, "print") && !isName(c.Fun, "println") || !u.info.Types[c.Fun].IsBuiltin() {
		return
	}
	if slices.ContainsFunc(c.Args, u.isArray) {
		u.fault(c, fmt.Sprintf("Go's %s writes only an array's address", c.Fun), "write fmt.Println"+strings.TrimPrefix(u.text(c), u.text(c.Fun)))
	}
}

func (u *unit) missingBody(n ast.Node, _ []ast.Node) {
	if function, ok := n.(*ast.FuncDecl); ok && function.Body == nil {
		u.faultAt(function.Name.Pos(), "missing function body", "its { must stand on the same line")
	}
}

// isTry recognizes a call of arrays.Try, whose function runs only to see whether it fails.
func (u *unit) isTry(n ast.Node) bool {
	c, ok := n.(*ast.CallExpr)
	return ok && calledFromArrays(u.info, c) == "Try"
}

// calledFromArrays returns the name of the function of package arrays that c calls, or "".
func calledFromArrays(info *types.Info, c *ast.CallExpr) string {
	if f := calleeOf(info, c); f != nil && f.Pkg() != nil && f.Pkg().Path() == ArraysPath && f.Signature().Recv() == nil {
		return f.Name()
	}
	return ""
}

// calleeOf returns the function or method that c names, or nil.
func calleeOf(info *types.Info, c *ast.CallExpr) *types.Func {
	id, _ := ast.Unparen(c.Fun).(*ast.Ident)
	if selector, ok := ast.Unparen(c.Fun).(*ast.SelectorExpr); ok {
		id = selector.Sel
	}
	f, _ := info.Uses[id].(*types.Func)
	return f
}
