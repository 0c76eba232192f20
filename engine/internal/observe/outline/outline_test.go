package outline_test

import (
	"strings"
	"testing"

	"github.com/dyetrace/dyetrace/engine/internal/observe/outline"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

func pairWith(t *testing.T, sent jsondoc.Doc, shown string) *outline.Pairing {
	t.Helper()
	if strings.HasPrefix(shown, `{"`) {
		return outline.Pair(outline.FromJSON(sent), outline.FromJSON(jsondoc.Doc(shown)))
	}
	input, _, err := outline.FromTypeScript("f(args: " + shown + "): Promise<unknown>")
	if err != nil {
		t.Fatal(err)
	}
	return outline.Pair(outline.FromJSON(sent), input)
}

func TestErased(t *testing.T) {
	const union = `{"properties":{"e":{"type":"array","items":{"anyOf":[{"properties":{"a":{}}},{"properties":{"b":{}}}]}}}}`
	const tree = `{"properties":{"t":{"$ref":"#/$defs/N"}},"$defs":{"N":{"properties":{"kid":{"$ref":"#/$defs/N"}}},"Unused":{"properties":{"u":{}}}}}`
	for _, c := range []struct{ sent, shown, want string }{
		{union, "{ e: Array<{a: unknown} | {b: unknown}> }", ""},
		{union, "{ e: ({b: unknown} | {a: unknown})[] }", ""},
		{union, "{ e: Array<unknown | unknown> }", "properties/e/items"},
		{union, "{ e: Array<{a: unknown} | unknown> }", "properties/e/items/anyOf/1"},
		{union, `{"properties":{"e":{}}}`, "properties/e"},
		{union, `{"properties":{"e":{"items":{"properties":{"a":{},"b":{}}}}}}`, ""},
		{union, "{ [key: string]: unknown }", "properties/e"},
		{tree, "{ t: { kid: { kid: unknown } } }", ""},
		{tree, "{ t: unknown }", "properties/t"},
		{tree, `{"properties":{"t":{"type":"string"}}}`, "$defs/N/properties/kid"},
		{`{"properties":{"m":{"type":"object","propertyNames":{"type":"string"}},"any":{}}}`, "{ m: unknown, any: unknown }", ""},
	} {
		if got := strings.Join(pairWith(t, jsondoc.Doc(c.sent), c.shown).Erased(), " "); got != c.want {
			t.Errorf("%s as %s: got %q, want %q", c.sent, c.shown, got, c.want)
		}
	}
}

func TestAValueIsFoundOnlyUnderItsKeyword(t *testing.T) {
	const sent = `{"properties":{"speed":{"title":"fast","description":"Go fast.","enum":["fast","slow"],"default":"fast","format":"date"}}}`
	for shown, want := range map[string]string{
		"{\n// Go fast.\nspeed: \"fast\" | \"slow\" }":                   "title default format",
		`{ /** Go fast. @default "fast" @format date */ speed: string }`: "title enum",
		`{ /** fast */ speed: "slow", other: "fast" }`:                   "description enum default format",
	} {
		got := strings.ReplaceAll(strings.Join(pairWith(t, sent, shown).Unmentioned(), " "), "properties/speed/", "")
		if got != want {
			t.Errorf("%s: got %q, want %q", shown, got, want)
		}
	}
}

func FuzzTypeScript(f *testing.F) {
	f.Add(`f(args: { /** a */ "b"?: Array<{ [k: string]: -1.5 | null }> & [string, ...number[]]; }): Promise<R<{}>>`, `{"properties":{"b":{"$ref":"#"}},"anyOf":[{"$ref":"#"}]}`)
	f.Fuzz(func(t *testing.T, declaration, schema string) {
		input, _, _ := outline.FromTypeScript(declaration)
		sent := outline.FromJSON(jsondoc.Doc(schema))
		outline.Pair(sent, input).Unmentioned()
		if erased := outline.Pair(sent, sent).Erased(); len(erased) > 0 {
			t.Errorf("paired with itself, a schema loses %v", erased)
		}
	})
}

func TestACommentAfterAPropertyIsItsDescription(t *testing.T) {
	const sent = `{"properties":{"a":{"type":"string","description":"One."},"b":{"type":"string","description":"Two."},"c":{"type":"string","description":"Three."}}}`
	lost := pairWith(t, sent, "{ a?: string /* One. */; b?: string; c?: string /* Three. */ }").Unmentioned()
	if got := strings.Join(lost, " "); got != "properties/b/description" {
		t.Errorf("lost %q", got)
	}
}

func TestTheOutputSchemaIsFoundWithinAWholeResult(t *testing.T) {
	_, output, err := outline.FromTypeScript(`f(args: {}): Promise<{ content: unknown[]; isError?: boolean; structuredContent?: { mode?: "auto" } }>`)
	if lost := outline.Pair(outline.FromJSON(`{"properties":{"mode":{"enum":["auto"]}}}`), output).Unmentioned(); err != nil || lost != nil {
		t.Errorf("lost %q (%v)", lost, err)
	}
}
