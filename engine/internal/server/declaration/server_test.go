package declaration_test

import (
	"testing"

	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

func TestPatternsGoByWholeNames(t *testing.T) {
	path := (&declaration.Server{Name: "shop"}).Source("tools", "a/b", "description")
	for pattern, want := range map[string]bool{
		"shop/tools/a/b/description": true, "*/tools/*/description": true,
		"shop/tools/a/*/description": false, "shop/tools/*": false, "shop/tools/*/description/x": false, "sho/tools/*/description": false,
	} {
		if path.Matches(pattern) != want {
			t.Errorf("%s: want %v", pattern, want)
		}
	}
}

func TestOverridesKeepTheRecordedOrderAndSpelling(t *testing.T) {
	recording, err := declaration.ParseRecording([]byte("\uFEFF[{\"z\": 1.0, \"name\": \"a\", \"inputSchema\": {\"a.b\": \"\\u00e9\", \"n\": 12345678901234567890}},\r\n{\"name\": \"b\"}]"))
	if err != nil {
		t.Fatal(err)
	}
	server := recording.Server("s")
	server.Declare(declaration.Tools, "a", `{"inputSchema":{"*":true},"result":{"content":[]},"z":2}`)
	server.Declare(declaration.Tools, "b", `{"omit":true}`)
	const want = `[{"key":"a","entry":{"z":2,"name":"a","inputSchema":{"a.b":"\u00e9","n":12345678901234567890,"*":true}},"behaviour":{"result":{"content":[]}}}]`
	if got := jsondoc.Of(server.Items[declaration.Tools]); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestABadRecordingNamesItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"{\r\n\"format\": 1,\r\n\"startupMillis\": \"5\"}": "line 3: startupMillis cannot be a JSON string",
		"{\n\"format\": 1,}": "line 2: invalid character '}' looking for beginning of object key string",
	} {
		if _, err := declaration.ParseRecording([]byte(text)); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestARecordedCallMustBeWhole(t *testing.T) {
	const want = `calls[1], of the tool "a", needs its arguments and a result or an error`
	for _, call := range []string{`{"tool":"a","arguments":{}}`, `{"tool":"a","result":{}}`} {
		_, err := declaration.ParseRecording([]byte(`{"format":1,"calls":[{"tool":"a","arguments":{},"error":{}},` + call + `]}`))
		if err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %s", call, err, want)
		}
	}
}

func FuzzRecording(f *testing.F) {
	f.Add(`{"format":1,"initialize":{"instructions":"x"},"lists":{"tools":[{"tools":[{"name":"a"},{"name":"a"},3]}]},"calls":[{"tool":"a","arguments":{},"result":{}},{"tool":"a","arguments":{"b":1},"error":{}}]}`)
	f.Add(`{"result":{"tools":[{"name":"a","description":"b"}]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		recording, err := declaration.ParseRecording([]byte(text))
		if err != nil {
			return
		}
		server := recording.Server("s")
		server.Prose()
		server.Media()
		for _, blank := range server.Blanks() {
			blank.Create()
		}
		if !gjson.Valid(string(jsondoc.Of(server))) {
			t.Fatal("the server is not JSON")
		}
	})
}

func TestRenamedToolsAreKnownOnlyWhereOneNameFits(t *testing.T) {
	server := &declaration.Server{Items: map[declaration.Kind][]declaration.Item{}}
	for name, entry := range map[string]jsondoc.Doc{"list": "{}", "list_all": "{}", "pay": `{"description":"Pay."}`, "kept": "{}"} {
		server.Declare(declaration.Tools, name, entry)
	}
	for listed, want := range map[string]string{
		`[{"name":"v2_list"},{"name":"v2_list_all"},{"name":"kept"}]`:                `[{"list":"v2_list","list_all":"v2_list_all"},[]]`,
		`[{"name":"t1","description":"Pay."},{"name":"t2"}]`:                         `[{"pay":"t1"},["t2"]]`,
		`[{"name":"t1","description":"Pay."},{"name":"t2","description":"Pay."}]`:    `[{},["t1","t2"]]`,
		`[{"name":"t1","description":"Pay."},{"name":"a_pay","description":"Pay."}]`: `[{"pay":"a_pay"},["t1"]]`,
		`[{"name":"pay"},{"name":"pay_later","description":"Pay."}]`:                 `[{},["pay_later"]]`,
	} {
		renamed, strangers := server.Renamed(gjson.Parse(listed).Array())
		if got := string(jsondoc.Of([]any{renamed, strangers})); got != want {
			t.Errorf("%s: got %s, want %s", listed, got, want)
		}
	}
}
