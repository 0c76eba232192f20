package jsondoc

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// Compare gives these for a field that the first document lacks, and that the second does.
const (
	Absent  = "absent"
	Nothing = "nothing"
)

// Compare reports each place at which two documents differ in meaning.
func Compare(a, b Doc, differs func(path, inA, inB string)) {
	compare("", a.Parse(), b.Parse(), differs)
}

func compare(path string, a, b Value, differs func(path, inA, inB string)) {
	switch {
	case a.Raw == b.Raw:
	case a.IsObject() && b.IsObject():
		others := b.Map()
		for key, child := range a.ForEach {
			compare(strings.TrimPrefix(path+"."+key.Str, "."), child, others[key.Str], differs)
		}
		own := a.Map()
		for key, child := range b.ForEach {
			if !own[key.Str].Exists() {
				differs(strings.TrimPrefix(path+"."+key.Str, "."), Absent, child.Raw)
			}
		}
	case a.IsArray() && b.IsArray() && len(a.Array()) == len(b.Array()):
		others := b.Array()
		for i, child := range a.Array() {
			compare(path+"."+strconv.Itoa(i), child, others[i], differs)
		}
	case a.Type == gjson.JSON || a.Type != b.Type || a.Value() != b.Value() || !b.Exists():
		differs(path, a.Raw, cmp.Or(b.Raw, Nothing))
	}
}
