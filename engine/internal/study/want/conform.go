package want

import (
	"fmt"
	"strings"

	"cuelang.org/go/cue"

	"github.com/dyetrace/dyetrace/engine/internal/study/cueschema"
	"github.com/dyetrace/dyetrace/engine/internal/support/suggest"
)

// Conform reports where a want names a field that is never observed, or asks for
// a value that the field cannot have. Unifying the two will not do: a validator
// such as list.Contains would be put to the schema's empty list.
func Conform(want, schema cue.Value, report func(at cue.Value, message string)) {
	if !schema.Exists() || schema.IncompleteKind() == cue.TopKind {
		return
	}
	kind := KindOf(want)
	composite := kind == cue.StructKind || kind == cue.ListKind
	switch {
	case kind != cue.BottomKind && kind&schema.IncompleteKind() == 0:
		report(want, fmt.Sprintf("%s is of type %v, and this is observed as %v", Show(want), kind, schema.IncompleteKind()))
	case !IsLiteral(want) && (composite || kind == cue.TopKind):
		if op, _ := cue.Dereference(want).Expr(); op == cue.CallOp && !sameFields(Operands(want)) {
			report(want, `these are closed, as definitions are, and name different fields, so not all can match; end each with "..."`)
		}
		if !containsFits(want) {
			report(want, "list.Contains matches on the fields that it names, so beside other constraints it must name all of theirs; or use list.MatchN")
		}
		for _, operand := range Operands(want) {
			if KindOf(operand) == cue.StructKind && schema.IncompleteKind()&^cue.NullKind == cue.ListKind {
				Conform(operand, Child(schema, ""), report)
			} else if KindOf(operand)&schema.IncompleteKind() != 0 {
				Conform(operand, schema, report)
			}
		}
	case kind == cue.StructKind:
		conformFields(want, schema, report)
	case kind == cue.ListKind:
		for _, element := range Elements(want) {
			Conform(element, Child(schema, ""), report)
		}
	case want.Unify(schema).Validate() != nil:
		report(want, fmt.Sprintf("%s can never be observed here, where the value is %s", Show(want), Show(schema)))
	}
}

// sameFields reports whether each closed struct among a validator's operands names all the fields that any operand does.
func sameFields(operands []cue.Value) bool {
	for _, closed := range operands {
		for _, other := range operands {
			for name := range Fields(other) {
				if name.ConstraintType() != cue.PatternConstraint && KindOf(closed) == cue.StructKind && !closed.Allows(cue.Str(name.Unquoted())) {
					return false
				}
			}
		}
	}
	return true
}

func conformFields(want, schema cue.Value, report func(cue.Value, string)) {
	for fields, err := want.Fields(cue.Optional(true), cue.Patterns(true)); err == nil && fields.Next(); {
		if fields.Selector().ConstraintType() == cue.PatternConstraint {
			Conform(fields.Value(), schema.LookupPath(cue.MakePath(cue.AnyString)), report)
			continue
		}
		name := fields.Selector().Unquoted()
		if declared := Child(schema, name); declared.Exists() {
			Conform(fields.Value(), declared, report)
		} else if names := Names(schema); len(names) > 0 {
			report(fields.Value(), "unknown field"+suggest.Hint(name, names))
		}
	}
}

// nonNull is the struct or list in a schema's "null | {...}" or "null | [...]".
func nonNull(schema cue.Value) cue.Value {
	if kind := schema.IncompleteKind(); kind == cue.NullKind|cue.StructKind || kind == cue.NullKind|cue.ListKind {
		_, alternatives := schema.Expr()
		return alternatives[len(alternatives)-1]
	}
	return schema
}

// Child is what a schema declares for a field of a struct, or for the elements of a list.
func Child(schema cue.Value, name string) (child cue.Value) {
	for _, selector := range []cue.Selector{cue.Str(name).Optional(), cue.AnyString, cue.AnyIndex} {
		child = nonNull(schema).LookupPath(cue.MakePath(selector))
		if child.Exists() {
			break
		}
	}
	return child
}

// Names lists the fields that a schema declares.
func Names(schema cue.Value) (names []string) {
	for fields, err := nonNull(schema).Fields(cue.Optional(true)); err == nil && fields.Next(); {
		names = append(names, fields.Selector().Unquoted())
	}
	return names
}

// Constrains reports whether a want rules out anything that the schema allows.
func Constrains(want, schema cue.Value) bool {
	kind := KindOf(want)
	// A validator, such as matchN, rules something out.
	if op, _ := cue.Dereference(want).Expr(); op == cue.CallOp {
		return true
	}
	if kind != cue.StructKind && kind != cue.ListKind {
		// A reference to another field of the want relates the two.
		if _, path := want.ReferencePath(); strings.Contains(path.String(), ".want.") {
			return true
		}
		if !schema.Exists() {
			return kind != cue.TopKind
		}
		return !allowsAll(want, schema)
	}
	if !IsLiteral(want) {
		return true
	}
	if kind == cue.ListKind {
		rest, schema := cue.MakePath(cue.AnyIndex), nonNull(schema)
		elements, err := want.List()
		if err != nil || elements.Next() {
			return Show(want) != Show(schema)
		}
		return !want.LookupPath(rest).Exists() || Constrains(want.LookupPath(rest), schema.LookupPath(rest))
	}
	fields, err := want.Fields(cue.Optional(true), cue.Patterns(true))
	if err != nil {
		return true
	}
	for fields.Next() {
		selector := cue.AnyString
		if fields.Selector().ConstraintType() != cue.PatternConstraint {
			selector = cue.Str(fields.Selector().Unquoted()).Optional()
		}
		if Constrains(fields.Value(), schema.LookupPath(cue.MakePath(selector))) {
			return true
		}
	}
	return false
}

// allowsAll reports whether a constraint on one value allows all that the schema does.
func allowsAll(want, schema cue.Value) bool {
	// Most wants are one value, which cannot allow several.
	if want.IsConcrete() && !schema.IsConcrete() {
		return false
	}
	if want.IncompleteKind() == cue.TopKind && IsLiteral(want) || Show(want) == Show(schema) {
		return true
	}
	// CUE does not see that true | false is bool, nor through a field's being optional.
	all := cueschema.Context().CompileString(strings.ReplaceAll(Show(schema), "bool", "true | false"))
	return all.Err() == nil && want.Subsume(all) == nil
}
