package jsondoc_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// odd has what a decoder would change: its keys' order, its numbers' spelling and an escape.
const odd jsondoc.Doc = `{"z": 1.0, "big": 9007199254740993, "a": ["\u00e9", {"b": "x"}]}`

func TestAnEditLeavesTheRestAsItWasWritten(t *testing.T) {
	upper := func(path []string, text string) string { return strings.ReplaceAll(text, "x", strings.Join(path, "<")) }
	for got, want := range map[jsondoc.Doc]jsondoc.Doc{
		odd.With("z", "2"):                `{"z": 2, "big": 9007199254740993, "a": ["\u00e9", {"b": "x"}]}`,
		odd.WithDefault("z", "2"):         odd,
		odd.Without("a"):                  `{"z": 1.0, "big": 9007199254740993}`,
		odd.MapStrings(upper):             `{"z": 1.0, "big": 9007199254740993, "a": ["\u00e9", {"b": "a<1<b"}]}`,
		odd.MapKeys(strings.ToUpper):      `{"Z": 1.0, "BIG": 9007199254740993, "A": ["\u00e9", {"B": "x"}]}`,
		jsondoc.Doc(`[1]`).With("a", "2"): `[1]`,

		jsondoc.Doc(`{"a.b":{"x":1},"c":[1]}`).Merge(`{"a.b":{"y":2},"c":[2]}`):                                     `{"a.b":{"x":1,"y":2},"c":[2]}`,
		odd.MapParts(func(path []string, _ jsondoc.Doc) jsondoc.Doc { return jsondoc.Of(strings.Join(path, "/")) }): `{"z": "z", "big": "big", "a": ["a/0", "a/1"]}`,
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestCompareGoesByMeaning(t *testing.T) {
	for _, c := range [][3]jsondoc.Doc{
		{`{"a": 1.0, "b": "\u00e9"}`, `{"b":"é","a":1}`, ""},
		{`{"a":[1,{"b":2}]}`, `{"a":[1,{"b":"2"}]}`, `a.1.b 2 "2";`},
		{`{"a":null}`, `{"b":null}`, "a null nothing;b absent null;"},
		{`{"a":[1]}`, `{"a":[1,1]}`, "a [1] [1,1];"},
	} {
		var got string
		jsondoc.Compare(c[0], c[1], func(path, inA, inB string) { got += fmt.Sprintf("%s %s %s;", path, inA, inB) })
		if got != string(c[2]) {
			t.Errorf("%s and %s: got %q", c[0], c[1], got)
		}
	}
}

func TestAFileIsReadOrItsFaultIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"\uFEFF{\"format\": 2,\r\n\"n\": 1}": "<nil>",
		"{\"format\": 1,\n\"n\": ,}":         "f is damaged: line 2: invalid character",
		"{\"format\": 1,\n\n\"n\": \"1\"}":   "f is damaged: line 3: n cannot be a JSON string",
		`{"format": 3, "n": "other"}`:        "f: this list has format 3, and this dyetrace reads up to 2",
		`{"n": 1}`:                           "f: not a dyetrace list",
	} {
		var value struct {
			N int `json:"n"`
		}
		if err := jsondoc.DecodeFile("f", []byte(text), "list", 2, &value); !strings.HasPrefix(fmt.Sprint(err), want) || err == nil && value.N != 1 {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestAStrictReadNamesTheUnknownField(t *testing.T) {
	path := filepath.Join(t.TempDir(), "f.json")
	if err := os.WriteFile(path, []byte("{\n\"N\": 1,\n\"m\": 2}"), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := jsondoc.ReadStrictly(path, &struct{ N int }{}); fmt.Sprint(err) != path+`: line 3: unknown field "m"` {
		t.Errorf("got %v", err)
	}
}

func TestReviewableTextHidesNothingAndMeansTheSame(t *testing.T) {
	const text = "a\u202Eb\u009Bc\U000E0041 é<"
	written := jsondoc.Reviewable(text)
	var read string
	if err := json.Unmarshal(written, &read); err != nil || read != text || string(written) != `"a\u202eb\u009bc\udb40\udc41 é<"`+"\n" {
		t.Errorf("wrote %s, and read %q, %v", written, read, err)
	}
}
