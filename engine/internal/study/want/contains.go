package want

import (
	"fmt"
	"slices"

	"cuelang.org/go/cue"
)

// CUE's list.Contains compares whole elements. In a want it matches on the fields that it names.

// contained is the struct in a call such as list.Contains({tool: "lookup"}).
func contained(value cue.Value) (element cue.Value, isContains bool) {
	op, operands := cue.Dereference(value).Expr()
	if op != cue.CallOp || len(operands) != 2 || fmt.Sprint(operands[0]) != "list.Contains" {
		return element, false
	}
	return operands[1], KindOf(operands[1]) == cue.StructKind
}

// allContain reports whether some operands ask nothing of a list but whether it contains some structs.
func allContain(operands []cue.Value) bool {
	return !slices.ContainsFunc(operands, func(operand cue.Value) bool {
		_, isContains := contained(operand)
		return !isContains && !isAnyList(operand)
	})
}

// isAnyList reports whether a value is a list such as the schema's, whose elements may be anything that is observed.
func isAnyList(value cue.Value) bool {
	elements := Elements(value)
	if !IsLiteral(value) || len(elements) != 1 || !value.LookupPath(cue.MakePath(cue.AnyIndex)).Exists() {
		return false
	}
	required, err := elements[0].Fields()
	return err == nil && !required.Next()
}

// containsFits reports whether each list.Contains that is combined with other constraints names all the fields that those look at.
func containsFits(want cue.Value) bool {
	operands := Operands(want)
	if op, _ := cue.Dereference(want).Expr(); op == cue.OrOp || allContain(operands) {
		return true
	}
	named := map[string]bool{}
	for _, part := range Literals(want) {
		for _, element := range append(Elements(part), part) {
			for fields, err := element.Fields(); err == nil && KindOf(element) == cue.StructKind && fields.Next(); {
				named[fields.Selector().Unquoted()] = true
			}
		}
	}
	return !slices.ContainsFunc(operands, func(operand cue.Value) bool {
		_, isContains := contained(operand)
		return isContains && len(reachOf(operand).rest.fields) < len(named)
	})
}
