package want

import (
	"iter"
	"slices"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/format"
	"cuelang.org/go/cue/token"

	"github.com/dyetrace/dyetrace/engine/internal/study/cueschema"
)

// These take a want apart.

// IsLiteral reports whether a struct or list is made of its fields alone, with no validator or disjunction.
func IsLiteral(value cue.Value) bool {
	op, operands := cue.Dereference(value).Expr()
	if op == cue.AndOp {
		return !slices.ContainsFunc(operands, func(operand cue.Value) bool { return !IsLiteral(operand) })
	}
	_, hasDefault := value.Default()
	return op == cue.NoOp && (!hasDefault || value.IncompleteKind() == cue.ListKind)
}

// KindOf is the kind of value that a want allows. CUE gives none for a struct or list with a validator that it cannot decide yet.
func KindOf(value cue.Value) cue.Kind {
	kind := value.IncompleteKind()
	if kind != cue.BottomKind {
		return kind
	}
	if op, operands := cue.Dereference(value).Expr(); op == cue.AndOp {
		kind = cue.TopKind
		for _, operand := range operands {
			kind &= KindOf(operand)
		}
		return kind
	}
	fields, err := value.Fields(cue.Optional(true), cue.Patterns(true))
	switch hasField := err == nil && fields.Next(); {
	case value.LookupPath(cue.MakePath(cue.AnyIndex)).Exists() || hasField && fields.Selector().LabelType() == cue.IndexLabel:
		return cue.ListKind
	case hasField:
		return cue.StructKind
	}
	return kind
}

// Fields yields a struct's regular and optional fields and its patterns.
func Fields(value cue.Value) iter.Seq2[cue.Selector, cue.Value] {
	return func(yield func(cue.Selector, cue.Value) bool) {
		if KindOf(value) == cue.ListKind {
			return
		}
		fields, err := value.Fields(cue.Optional(true), cue.Patterns(true))
		for err == nil && fields.Next() {
			if !yield(fields.Selector(), fields.Value()) {
				return
			}
		}
	}
}

// Elements lists a list's elements, and last what it asks of any further ones.
func Elements(value cue.Value) (all []cue.Value) {
	for elements, err := value.List(); err == nil && elements.Next(); {
		all = append(all, elements.Value())
	}
	if rest := value.LookupPath(cue.MakePath(cue.AnyIndex)); rest.Exists() {
		all = append(all, rest)
	}
	return all
}

// Operands are the values within a disjunction, a conjunction or a validator's call, such as matchN's list.
func Operands(value cue.Value) (values []cue.Value) {
	op, operands := cue.Dereference(value).Expr()
	for i, operand := range operands {
		switch {
		case op == cue.CallOp && i > 0 && operand.IncompleteKind() == cue.ListKind:
			for elements, err := operand.List(); err == nil && elements.Next(); {
				values = append(values, elements.Value())
			}
		case op == cue.AndOp || op == cue.OrOp || op == cue.CallOp && i > 0 && operand.IncompleteKind() == cue.StructKind:
			values = append(values, operand)
		}
	}
	return values
}

// Literals lists the plain structs, lists and values that a want is made of.
func Literals(value cue.Value) (all []cue.Value) {
	if !value.Exists() {
		return nil
	}
	if IsLiteral(value) {
		return []cue.Value{value}
	}
	for _, operand := range Operands(value) {
		all = append(all, Literals(operand)...)
	}
	return all
}

// Matches reports whether a name satisfies a constraint on strings.
func Matches(constraint cue.Value, name string) bool {
	return constraint.Unify(cueschema.Context().Encode(name)).Validate() == nil
}

// Patterns lists the regular expressions that are written in a want.
func Patterns(value cue.Value) (patterns []string) {
	ast.Walk(value.Syntax(cue.InlineImports(true)), nil, func(node ast.Node) {
		if bound, isBound := node.(*ast.UnaryExpr); isBound && (bound.Op == token.MAT || bound.Op == token.NMAT) {
			if pattern, err := cueschema.Context().BuildExpr(bound.X).String(); err == nil {
				patterns = append(patterns, pattern)
			}
		}
	})
	return patterns
}

// Written gives a want as its author wrote it, if that was in one place. Unlike Show, it keeps patterns and references.
func Written(value cue.Value) string {
	node := value.Source()
	if field, isField := node.(*ast.Field); isField {
		node = field.Value
	}
	if node == nil {
		return Show(value)
	}
	source, _ := format.Node(node) // CUE can write what it has read
	return oneLine(string(source))
}

// Identity differs between wants that demand different things. It is Show with the patterns, which Show leaves out.
func Identity(value cue.Value) string { return Show(value) + patternsIn(value) }

func patternsIn(value cue.Value) (text string) {
	for _, literal := range Literals(value) {
		for name, entry := range Fields(literal) {
			if name.ConstraintType() == cue.PatternConstraint {
				text += " with [" + Show(name.Pattern()) + "]: " + Show(entry)
			}
			text += patternsIn(entry)
		}
		for _, element := range Elements(literal) {
			text += patternsIn(element)
		}
	}
	return text
}
