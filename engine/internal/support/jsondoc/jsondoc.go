// Package jsondoc reads and edits JSON text in place, so that key order and
// the spelling of numbers and strings survive.
package jsondoc

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// Doc is one JSON value as text. The empty Doc stands for no value.
type Doc string

// MarshalJSON writes the value as it is.
func (d Doc) MarshalJSON() ([]byte, error) {
	if d == "" {
		return []byte("null"), nil
	}
	return []byte(d), nil
}

// UnmarshalJSON keeps the value as it is.
func (d *Doc) UnmarshalJSON(data []byte) error {
	*d = Doc(data)
	return nil
}

// Of encodes a value that is known to be encodable, without HTML escapes.
func Of(value any) Doc {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return Doc(bytes.TrimSuffix(out.Bytes(), []byte("\n")))
}

// Parse gives the whole value to gjson.
func (d Doc) Parse() gjson.Result { return gjson.Parse(string(d)) }

// Get looks up a gjson path.
func (d Doc) Get(path string) gjson.Result { return gjson.Get(string(d), path) }

// At returns the value at a gjson path, or the empty Doc.
func (d Doc) At(path string) Doc { return Doc(d.Get(path).Raw) }

// Compact removes the white space between tokens.
func (d Doc) Compact() Doc { return d.At("@ugly") }

// With sets the value at a gjson path; a new key goes last. Anything but an
// object is returned unchanged, since studies send invalid shapes on purpose.
func (d Doc) With(path string, value Doc) Doc {
	if d != "" && !d.Parse().IsObject() {
		return d
	}
	out, err := sjson.SetRaw(string(d), path, string(value))
	if err != nil {
		return d
	}
	return Doc(out)
}

// WithDefault is With, unless the path has a value already.
func (d Doc) WithDefault(path string, value Doc) Doc {
	if d.Get(path).Exists() {
		return d
	}
	return d.With(path, value)
}

// Without removes the value at a gjson path.
func (d Doc) Without(path string) Doc {
	out, err := sjson.Delete(string(d), path)
	if err != nil {
		return d
	}
	return Doc(out)
}

// Merge lays over onto d: objects merge key by key, and anything else replaces.
func (d Doc) Merge(over Doc) Doc {
	if over == "" {
		return d
	}
	if !d.Parse().IsObject() || !over.Parse().IsObject() {
		return over
	}
	for key, value := range over.Parse().ForEach {
		path := gjson.Escape(key.Str)
		d = d.With(path, d.At(path).Merge(Doc(value.Raw)))
	}
	return d
}

// Value is a parsed value within a Doc.
type Value = gjson.Result

// Visit is called for a value with its path, which is valid only during the
// call. It reports whether to go on into the value.
type Visit func(path []string, value gjson.Result) bool

// Walk visits a value and everything in it, in document order.
func Walk(value gjson.Result, visit Visit) { walk(value, make([]string, 0, 8), visit) }

func walk(value gjson.Result, path []string, visit Visit) {
	if !visit(path, value) || value.Type != gjson.JSON {
		return
	}
	for key, child := range value.ForEach {
		name := key.Str
		if key.Type == gjson.Number {
			name = strconv.Itoa(int(key.Num))
		}
		walk(child, append(path, name), visit)
	}
}

// MapStrings replaces every string value by what edit returns for it.
func (d Doc) MapStrings(edit func(path []string, text string) string) Doc {
	var out strings.Builder
	done := 0
	Walk(d.Parse(), func(path []string, value gjson.Result) bool {
		if value.Type != gjson.String {
			return true
		}
		if text := edit(path, value.Str); text != value.Str {
			out.WriteString(string(d[done:value.Index]))
			out.WriteString(string(Of(text)))
			done = value.Index + len(value.Raw)
		}
		return true
	})
	if done == 0 {
		return d
	}
	return Doc(out.String()) + d[done:]
}

// MapKeys replaces every key by what edit returns for it.
func (d Doc) MapKeys(edit func(key string) string) Doc {
	var out strings.Builder
	done := 0
	var visit func(value gjson.Result)
	visit = func(value gjson.Result) {
		if value.Type != gjson.JSON {
			return
		}
		for key, child := range value.ForEach {
			if edited := edit(key.Str); edited != key.Str {
				out.WriteString(string(d[done:key.Index] + Of(edited)))
				done = key.Index + len(key.Raw)
			}
			visit(child)
		}
	}
	visit(d.Parse())
	return Doc(out.String()) + d[done:]
}
