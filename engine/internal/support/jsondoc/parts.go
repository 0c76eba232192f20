package jsondoc

import (
	"strconv"
	"strings"
)

// Parts yields the value of each of an object's fields or, if that is a list, each of its elements. The path is the
// field's name and any index, and the value has its offset in the document. Anything but an object is one part.
func (d Doc) Parts(yield func(path []string, part Value) bool) {
	root := d.Parse()
	if !root.IsObject() {
		root.Raw, root.Index = string(d), 0
		yield(nil, root)
		return
	}
	for name, field := range root.ForEach {
		if !field.IsArray() {
			if !yield([]string{name.Str}, field) {
				return
			}
			continue
		}
		for index, element := range field.ForEach {
			if !yield([]string{name.Str, strconv.Itoa(int(index.Num))}, element) {
				return
			}
		}
	}
}

// MapParts replaces each of the Parts by what edit returns for it.
func (d Doc) MapParts(edit func(path []string, part Doc) Doc) Doc {
	var out strings.Builder
	out.Grow(len(d))
	done := 0
	for path, part := range d.Parts {
		out.WriteString(string(d[done:part.Index]))
		out.WriteString(string(edit(path, Doc(part.Raw))))
		done = part.Index + len(part.Raw)
	}
	out.WriteString(string(d[done:]))
	return Doc(out.String())
}
