package sugar

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"github.com/ravel-go/ravel/internal/lang/expression"
	"github.com/ravel-go/ravel/internal/lang/front/objects"
	"github.com/ravel-go/ravel/internal/lang/front/source"
	"github.com/ravel-go/ravel/internal/lang/front/trees"
)

// operator is what one of Go's operators calls on arrays.
type operator struct {
	method string
	// mirror is the method that serves with the operands swapped, where a number stands on
	// the left. Without one, package arrays has a function of the method's name.
	mirror string
	code   byte // its token in package expression, or 0
}

var (
	matmul       = operator{"Matmul", "", '@'}
	sparseMatmul = operator{"Matmul", "", 0}
)

var binaryOperators = map[token.Token]operator{
	token.ADD: {"Add", "Add", '+'},
	token.SUB: {"Sub", "", '-'},
	token.MUL: {"Mul", "Mul", '*'},
	token.QUO: {"Div", "", '/'},
	token.REM: {"Mod", "", '%'},
	token.AND: {"And", "And", '&'},
	token.OR:  {"Or", "Or", '|'},
	token.XOR: {"Xor", "Xor", '^'},
	token.SHL: {"LeftShift", "", 0},
	token.SHR: {"RightShift", "", 0},
	token.LSS: {"Lt", "Gt", '<'},
	token.GTR: {"Gt", "Lt", '>'},
	token.LEQ: {"Le", "Ge", expression.LessEqual},
	token.GEQ: {"Ge", "Le", expression.GreaterEqual},
	token.EQL: {"Eq", "Eq", expression.Equal},
	token.NEQ: {"Ne", "Ne", expression.NotEqual},
}

var unaryOperators = map[token.Token]operator{
	token.SUB: {"Neg", "", expression.Negate},
	token.NOT: {"Not", "", expression.Not},
	token.XOR: {"Not", "", expression.Not},
}

// operatorCalling returns the binary operator that calls a method.
func operatorCalling(method string) (token.Token, operator) {
	for tok, op := range binaryOperators {
		if op.method == method {
			return tok, op
		}
	}
	return token.ILLEGAL, operator{}
}

func (d *Draft) binaryOperator(n ast.Node) ast.Node {
	e, ok := n.(*ast.BinaryExpr)
	if !ok {
		return n
	}
	op, ok := binaryOperators[e.Op]
	left, right := d.IsArray(e.X), d.IsArray(e.Y)
	if !ok || !left && !right || trees.IsName(ast.Unparen(e.X), "nil") || trees.IsName(ast.Unparen(e.Y), "nil") || IsPower(e) {
		return n
	}
	if d.isSparseFactor(e.X, e.OpPos) || d.isSparseFactor(e.Y, e.OpPos) {
		return d.madeOperator(trees.MethodCall(e.OpPos, primary(e.X), sparseMatmul.method, ast.Unparen(e.Y)), e, sparseMatmul)
	}
	if d.TypeOf(e.X) == nil || d.TypeOf(e.Y) == nil || !d.isOperand(e.X, e) || !d.isOperand(e.Y, e) || d.isChain(e) {
		return n
	}
	if d.Typed(e.OpPos) == '@' {
		if op = matmul; !left || !right {
			return n
		}
	}
	if !left {
		return d.numberOnLeft(e, op)
	}
	return d.madeOperator(trees.MethodCall(e.OpPos, primary(e.X), op.method, ast.Unparen(e.Y)), e, op)
}

// isSparseFactor reports whether e is a sparse matrix, and the operator beside it an @.
func (d *Draft) isSparseFactor(e ast.Expr, operator token.Pos) bool {
	return d.Typed(operator) == '@' && objects.IsSparse(d.TypeOf(e)) && !d.Info.Types[e].IsType()
}

// numberOnLeft keeps the number a Go number, as an array made of it would widen a float32 result.
func (d *Draft) numberOnLeft(e *ast.BinaryExpr, op operator) ast.Expr {
	number, array, pos := ast.Unparen(e.X), e.Y, e.OpPos
	if op.code == 0 {
		shifted := trees.Call(pos, trees.ArraysName(e.Pos(), "New"), number)
		return d.madeOperator(trees.MethodCall(pos, shifted, op.method, ast.Unparen(array)), e, op)
	}
	if op.mirror == "" {
		return d.madeOperator(trees.Call(pos, trees.ArraysName(e.Pos(), op.method), number, ast.Unparen(array)), e, op)
	}
	_, mirror := operatorCalling(op.mirror)
	if !d.hasEffects(number) || !d.hasEffects(array) {
		return d.madeOperator(trees.MethodCall(pos, primary(array), mirror.method, number), e, mirror)
	}
	// The number is computed first, as an argument.
	first := d.temporary(e.Pos(), "number")
	function := &ast.FuncLit{Type: trees.EmptySignature(e.Pos()), Body: trees.Block(pos, &ast.ReturnStmt{Return: pos,
		Results: []ast.Expr{d.madeOperator(trees.MethodCall(pos, primary(array), mirror.method, trees.Clone(first, nil)), e, mirror)}})}
	function.Type.Params.List = []*ast.Field{{Names: []*ast.Ident{first}, Type: trees.AnyType(e.Pos())}}
	function.Type.Results = &ast.FieldList{List: []*ast.Field{{Type: &ast.StarExpr{Star: pos, X: trees.ArraysName(pos, "Array")}}}}
	return d.madeArray(trees.Call(pos, function, number), e, source.OtherForm)
}

func (d *Draft) unaryOperator(n ast.Node) ast.Node {
	e, ok := n.(*ast.UnaryExpr)
	if !ok || !d.IsArray(e.X) {
		return n
	}
	if e.Op == token.ADD {
		return Made(d, &ast.ParenExpr{Lparen: e.OpPos, X: e.X, Rparen: e.OpPos}, e, source.OtherForm)
	}
	if op, ok := unaryOperators[e.Op]; ok {
		return d.madeOperator(trees.MethodCall(e.OpPos, primary(e.X), op.method), e, op)
	}
	return n
}

func (d *Draft) madeOperator(c *ast.CallExpr, original ast.Expr, op operator) ast.Expr {
	known := d.Sugars[d.madeArray(c, original, source.OperatorForm)]
	known.Code = op.code
	d.Sugars[c] = known
	return c
}

// primary returns e in a form that a selector can follow.
func primary(e ast.Expr) ast.Expr {
	switch bare := ast.Unparen(e).(type) {
	case *ast.UnaryExpr, *ast.StarExpr, *ast.BinaryExpr:
		return &ast.ParenExpr{Lparen: bare.Pos(), X: bare, Rparen: bare.Pos()}
	default:
		return bare
	}
}

// isOperand reports whether e may stand beside an array. The methods take any value, so the checker would not object.
func (d *Draft) isOperand(e ast.Expr, within *ast.BinaryExpr) bool {
	t := d.TypeOf(e)
	basic, _ := t.Underlying().(*types.Basic)
	const number = types.IsNumeric | types.IsBoolean
	if objects.IsArray(t) || types.IsInterface(t) || basic != nil && basic.Info()&number != 0 {
		return true
	}
	hint := ""
	switch t.Underlying().(type) {
	case *types.Basic:
		hint = d.textColumnHint(e, within)
	case *types.Signature:
		hint = fmt.Sprintf("call it: %s()", d.Text(e))
	case *types.Slice, *types.Array:
		hint = fmt.Sprintf("make it an array: arrays.New(%s)", d.Text(e))
	}
	symbol := string(d.Typed(within.OpPos))
	if isComparison(within.Op) {
		symbol = within.Op.String()
	}
	d.Fault(e, fmt.Sprintf("%s needs arrays or numbers, but %s has type %s", symbol, d.Text(e), objects.TypeName(types.Default(t))), hint)
	return false
}

// isChain catches 0 < x < 5 and x > 0 & x < 5, which would compare the result of a comparison.
func (d *Draft) isChain(e *ast.BinaryExpr) bool {
	inner, ok := e.X.(*ast.CallExpr)
	if !ok || !isComparison(e.Op) || d.Sugars[inner].Form != source.OperatorForm {
		return false
	}
	if tok, _ := operatorCalling(inner.Fun.(*ast.SelectorExpr).Sel.Name); !isComparison(tok) {
		return false
	}
	d.FaultAt(e.OpPos, "comparisons of arrays do not chain", "put each in parentheses, as in (0 < x) & (x < 5), since & and | bind tighter")
	return true
}

func isComparison(op token.Token) bool { return op.Precedence() == token.EQL.Precedence() }

// IsPower recognizes a ** b, which Go reads as a * (*b).
func IsPower(e *ast.BinaryExpr) bool {
	star, ok := e.Y.(*ast.StarExpr)
	return ok && e.Op == token.MUL && star.Star == e.OpPos+1
}

// length turns len(x) into x.Len().
func (d *Draft) length(n ast.Node) ast.Node {
	c, ok := n.(*ast.CallExpr)
	if !ok || len(c.Args) != 1 || !trees.IsName(c.Fun, "len") || !d.IsArray(c.Args[0]) && !d.IsTable(c.Args[0]) {
		return n
	}
	if _, builtin := d.Info.Uses[c.Fun.(*ast.Ident)].(*types.Builtin); !builtin {
		return n
	}
	return Made(d, trees.MethodCall(c.Pos(), primary(c.Args[0]), "Len"), c, source.OtherForm)
}

// rangeOverRows ranges over x.Rows(), or over x.Len() where no row is wanted.
func (d *Draft) rangeOverRows(n ast.Node) ast.Node {
	loop, ok := n.(*ast.RangeStmt)
	if !ok || !d.IsArray(loop.X) {
		return n
	}
	method := "Rows"
	if loop.Value == nil {
		method = "Len"
	}
	from, _ := d.Sugars.Extent(loop.X)
	loop.X = Made(d, trees.MethodCall(from, primary(loop.X), method), loop.X, source.RangeForm)
	return n
}

// condition reads an array as a truth value where Go wants one. As in NumPy, it must then hold one element.
func (d *Draft) condition(n ast.Node) ast.Node {
	truth := func(e *ast.Expr) {
		if *e != nil && d.IsArray(*e) {
			from, _ := d.Sugars.Extent(*e)
			*e = Made(d, trees.MethodCall(from, primary(*e), "Bool"), *e, source.OtherForm)
		}
	}
	switch n := n.(type) {
	case *ast.IfStmt:
		truth(&n.Cond)
	case *ast.ForStmt:
		truth(&n.Cond)
	case *ast.SwitchStmt:
		for _, clause := range n.Body.List {
			for i := 0; n.Tag == nil && i < len(clause.(*ast.CaseClause).List); i++ {
				truth(&clause.(*ast.CaseClause).List[i])
			}
		}
	case *ast.BinaryExpr:
		if n.Op == token.LAND || n.Op == token.LOR {
			truth(&n.X)
			truth(&n.Y)
		}
	}
	return n
}
